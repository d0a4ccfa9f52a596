package dev.tidemark.registry;

import dev.tidemark.text.JsonText;

/** Names one version of a subject. */
record VersionKey(String subject, int version) implements Comparable<VersionKey> {
    @Override
    public int compareTo(VersionKey other) {
        int bySubject = subject.compareTo(other.subject);
        return bySubject != 0 ? bySubject : Integer.compare(version, other.version);
    }

    @Override
    public String toString() {
        return "version " + version + " of subject " + JsonText.quote(subject);
    }
}
