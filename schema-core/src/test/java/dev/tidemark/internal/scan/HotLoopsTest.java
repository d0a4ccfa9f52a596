package dev.tidemark.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HotLoopsTest {
    /** HotSpot's {@code FreqInlineSize}, in bytes of bytecode. */
    private static final int LONGEST_INLINED = 325;

    /** One loop inside another spills its registers, which slows the scan of nested records by a tenth. */
    @ParameterizedTest
    @ValueSource(strings = {"followLayouts", "followFields", "array"})
    void eachIsTooLongToBeInlinedIntoAnother(String method) {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        String classFile = String.valueOf(RecordScanner.class.getResource("RecordScanner.class"));

        ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", classFile);

        String code = listing.toString().split("int " + method + "\\(", 2)[1].split("\\R\\R", 2)[0];
        assertThat(Pattern.compile("(\\d+): [a-z]")
                        .matcher(code)
                        .results()
                        .mapToInt(instruction -> Integer.parseInt(instruction.group(1)))
                        .max()
                        .orElseThrow())
                .isGreaterThan(LONGEST_INLINED);
    }
}
