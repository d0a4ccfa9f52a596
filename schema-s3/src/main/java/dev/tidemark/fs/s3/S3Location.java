package dev.tidemark.fs.s3;

import java.io.IOException;

/**
 * A bucket and a key, which is taken as it is spelled: nothing in it is an escape, and {@code ..} is a name.
 *
 * @param key empty for the bucket itself
 */
record S3Location(String scheme, String bucket, String key) {
    static S3Location parse(String location) throws IOException {
        int colon = location.indexOf(':');
        String[] parts = location.substring(colon + 1).split("/", 4);
        if (parts.length < 3 || !parts[1].isEmpty() || !parts[2].matches("[A-Za-z0-9._-]+")) {
            throw new IOException("it names no bucket; write s3://BUCKET/PREFIX, and a server in AWS_ENDPOINT_URL");
        }
        return new S3Location(location.substring(0, colon), parts[2], parts.length > 3 ? parts[3] : "");
    }

    /** Returns how the keys in this folder start. */
    String prefix() {
        return key.isEmpty() || key.endsWith("/") ? key : key + "/";
    }

    /** Returns whether the bucket is one of S3 Express's, which AWS calls directory buckets. */
    boolean isInDirectoryBucket() {
        return bucket.endsWith("--x-s3");
    }

    /** Returns the last name of the key, or else that of the bucket. */
    String name() {
        return key.isEmpty() ? bucket : key.substring(key.lastIndexOf('/') + 1);
    }

    @Override
    public String toString() {
        return scheme + "://" + bucket + "/" + key;
    }
}
