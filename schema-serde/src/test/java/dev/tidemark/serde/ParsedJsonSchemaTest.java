package dev.tidemark.serde;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedJsonSchemaTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "http://json-schema.org/draft-04/schema#",
                "http://json-schema.org/draft-06/schema",
                "http://json-schema.org/draft-07/schema#",
                "https://json-schema.org/draft-07/schema",
                "https://json-schema.org/draft/2019-09/schema",
                "https://json-schema.org/draft/2020-12/schema",
                "https://json-schema.org/draft/2020-12/schema#"
            })
    void uniqueItemsHoldsForArraysAloneInEveryDraft(String draft) {
        ParsedJsonSchema schema = ParsedJsonSchema.of(
                "{" + (draft.isEmpty() ? "" : "\"$schema\":\"" + draft + "\",") + "\"uniqueItems\":true}");

        assertThatCode(() -> schema.validate(JsonMappers.tree("{\"a\":1,\"b\":1}"), "it"))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> schema.validate(JsonMappers.tree("[1,1]"), "it"))
                .hasMessageContaining("unique");
    }
}
