package dev.tidemark.jsonschema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidemark.export.Warning;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the documents here, a single quote stands for a double one. */
class JsonSchemaImportTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true                                                              | $ []
            {'type':['string','null','integer'],'minLength':3}                | $ [null, long, string]
            {'type':'string','nullable':true}                                 | $ [null, string]
            {'enum':[1,3000000000,'a',null]}                                  | $ [null, integer, long, string]
            {'type':'string','enum':['a',1]}                                  | $ [string]
            {'const':2.5}                                                     | $ [double]
            {'allOf':[{'type':['number','string']},{'type':'integer'}]}       | $ [long]
            {'anyOf':[{'const':1},{'type':'integer'}]}                        | $ [integer, long]
            {'anyOf':[{'type':'string'},{}]}                                  | $ []
            {'properties':{'a':{},'b':false},'required':['c']}                | $ [struct]; $.a? []; $.c []
            {'type':'string','properties':{'a':{}}}                           | $ [string]
            {'type':'object','additionalProperties':false}                    | $ [struct]
            {'type':'object','additionalProperties':true}                     | $ [map]
            {'patternProperties':{'a':{'type':'null'},'b':{'type':'string'}}} | $ [map]; $.* [null, string]
            {'prefixItems':[{'type':'string'},{'type':'boolean'}],'items':false} | $ [array]; $[*] [boolean, string]
            {'items':[{'type':'string'}],'additionalItems':{'type':'null'}}   | $ [array]; $[*] [null, string]
            {'type':'string','x-tidemark-kinds':['integer']}                  | $ [string]
            {'$ref':'#/$defs/a~1b%20c/anyOf/0','$defs':{'a/b c':{'anyOf':[{'type':'null'}]}}} | $ [null]
            {'$ref':'#it','$defs':{'enum':{'$anchor':'it','type':'null'}}}    | $ [null]
            {'$id':'https://a.test/x','$ref':'y#/$defs/z','$defs':{'y':{'$id':'y','$defs':{'z':{'type':'null'}}}}} | $ [null]
            """)
    void keywordsBecomeKinds(String document, String expected) {
        assertThat(paths(read(document))).isEqualTo(expected);
    }

    @Test
    void allOfRequiresWhatAnotherPartDeclares() {
        assertThat(paths(read("""
                {'allOf':[{'$ref':'#/definitions/base'},{'properties':{'b':{'type':'string'}},'required':['a']}],
                 'definitions':{'base':{'type':'object','properties':{'a':{'type':'boolean'}}}}}"""))).isEqualTo("$ [struct]; $.a [boolean]; $.b? [string]");
    }

    @Test
    void aFieldIsRequiredOnlyIfEveryObjectOfAChoiceRequiresIt() {
        assertThat(paths(read("""
                {'oneOf':[{'type':'null'},
                          {'properties':{'k':{'const':'a'},'x':{'type':'number'}},'required':['k','x']},
                          {'properties':{'k':{'const':true}},'required':['k']}]}"""))).isEqualTo("$ [null, struct]; $.k [boolean, string]; $.x? [double]");
    }

    @Test
    void whatIsNotKeptIsNamed() {
        JsonSchemaImport read = read("""
                {'properties':{'next':{'$ref':'#'},'v':{'not':{'type':'null'}}},'additionalProperties':{'type':'string'}}""");
        assertThat(paths(read)).isEqualTo("$ [struct]; $.next? []; $.v? []");
        assertThat(read.warnings())
                .map(Warning::toString)
                .containsExactlyInAnyOrder(
                        "$.next: a $ref leads back to a schema that contains it, so this may hold anything",
                        "$.v: the keyword not is not read",
                        "$: has properties, so it is a struct, and what its other keys hold is not kept");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'$ref':'https://a.test/other.json'} | is in another document, which is never fetched
            {'$ref':'other.json#/a'}             | is in another document
            {'$ref':'#/$defs/gone'}              | points to nothing
            {'$dynamicRef':'#a'}                 | $dynamicRef is not supported
            {'type':'text'}                      | available: [null, boolean
            {'required':true}                    | required must be of type array
            {'properties':{'a':1}}               | must be an object or a boolean
            {'type':'null','type':'null'}        | Duplicate field
            {'type':                             | not JSON
            {} {}                                | more follows
            false                                | allows no value
            """)
    void aBadDocumentIsRefusedByName(String document, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("\n" + document))
                .withMessageContaining("line 2")
                .withMessageContaining(reason);
    }

    @Test
    void anUnclosedDocumentIsPlacedInWords() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("{'properties':\n{'a':{}"))
                .withMessageEndingWith("(start marker at line 2, column 1)");
    }

    @Test
    void anIdNeedNotBeAUri() {
        assertThat(read("{'id':'An Order','$ref':'#/$defs/a','$defs':{'a':{'type':'string'}}}")
                        .schema())
                .isEqualTo(read("{'type':'string'}").schema());
    }

    @Test
    void referencesThatMultiplyAreRefused() {
        StringBuilder document = new StringBuilder("{'$ref':'#/$defs/0','$defs':{'40':true");
        for (int i = 0; i < 40; i++) {
            String next = "{'$ref':'#/$defs/" + (i + 1) + "'}";
            document.append(",'" + i + "':{'anyOf':[" + next + "," + next + "]}");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(document + "}}"))
                .withMessageContaining("more than 1000000 parts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'items':  | }
            {'anyOf':[ | ]}
            """)
    void endlessNestingIsRefused(String open, String close) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(open.repeat(50_000) + "{}" + close.repeat(50_000)))
                .withMessageContaining("levels deep");
    }

    private static JsonSchemaImport read(String document) {
        return JsonSchemaImport.read(document.replace('\'', '"'));
    }

    private static String paths(JsonSchemaImport read) {
        List<String> lines = new ArrayList<>();
        read.schema()
                .walk((path, schema, field) ->
                        lines.add(path + (field == null || field.required() ? " " : "? ") + schema.kinds()));
        return String.join("; ", lines);
    }
}
