package dev.tidemark.fs.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.fs.Draft;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

class ObjectDraftTest {
    private final Prefix prefix = new Prefix();

    private Draft draft(int bytes) throws IOException {
        try (Draft draft = prefix.volume().draft(prefix.uri("a"))) {
            draft.write(new byte[bytes]);
            return draft;
        }
    }

    @Test
    void anObjectAppearsOnlyWhenPublishedAndIsNeverReplaced() throws IOException {
        int twoParts = 9 << 20;
        Draft first = draft(twoParts);
        Draft second = draft(0);
        assertThatThrownBy(() -> prefix.volume().status(prefix.uri("a"))).isInstanceOf(NoSuchFileException.class);

        first.publish();
        assertThatThrownBy(second::publish).isInstanceOf(FileAlreadyExistsException.class);
        second.discard();
        assertThat(prefix.head("a").contentLength()).isEqualTo(twoParts);

        first.discard();
        assertThatThrownBy(() -> prefix.volume().status(prefix.uri("a"))).isInstanceOf(NoSuchFileException.class);
    }

    /** A bucket with Object Lock refuses any other. The server checks the digests. */
    @Test
    void everyUploadHasItsDigest() throws IOException {
        draft(5).publish();
        prefix.volume().append(prefix.uri("b")).close();

        assertThat(Traffic.sent(UploadPartRequest.class))
                .extracting(UploadPartRequest::contentMD5)
                .containsExactly("ypxJGsZrLGJQCILpPzcZqA==");
        assertThat(Traffic.sent(PutObjectRequest.class))
                .extracting(PutObjectRequest::contentMD5)
                .containsExactly("1B2M2Y8AsgTpgAmY7PhCfg==");
    }
}
