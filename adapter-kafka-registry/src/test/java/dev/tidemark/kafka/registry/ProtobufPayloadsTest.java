package dev.tidemark.kafka.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TextFormat;
import dev.tidemark.protobuf.ProtobufDocument;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufPayloadsTest {
    private static String schema(String fields) {
        return """
                syntax = "proto3";
                import "google/protobuf/any.proto";
                import "google/protobuf/duration.proto";
                import "google/protobuf/struct.proto";
                import "google/protobuf/timestamp.proto";
                import "google/protobuf/wrappers.proto";
                import "google/type/date.proto";
                import "confluent/type/decimal.proto";
                message M { %s }
                enum Color { NONE = 0; RED = 1; }
                """.formatted(fields);
    }

    /** Has Protobuf's own library write a message that is given in its text format. */
    private static byte[] written(String fields, String message) throws IOException {
        DynamicMessage.Builder builder = DynamicMessage.newBuilder(
                ProtobufDocument.parse(schema(fields), Map.of()).descriptor().findMessageTypeByName("M"));
        TextFormat.merge(message, builder);
        return builder.build().toByteArray();
    }

    private static String read(String fields, byte[] payload) throws IOException {
        return Payloads.json(ProtobufPayloads.of(schema(fields), Map.of()), payload);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sint64 order_id = 1;                        | order_id: -9007199254740993  | {'order_id':-9007199254740993}
            uint64 a = 1; fixed32 b = 2;                | a: 18446744073709551615 b: 4294967295 | {'a':18446744073709551615,'b':4294967295}
            int32 a = 1; string b = 2; Color c = 3; double d = 4; | ``                 | {'a':0,'b':'','c':'NONE','d':0.0}
            repeated int32 a = 1; map<string, M> b = 2; | ``                           | {'a':[],'b':{}}
            optional int32 a = 1; optional int32 b = 2; M c = 3; | a: 0                | {'a':0}
            oneof pay { string card = 1; bool cash = 2; } | cash: false                | {'cash':false}
            float a = 1; double b = 2; bytes c = 3;     | a: 0.1 b: nan c: '\\377ab'   | {'a':0.1,'b':NaN,'c':'/2Fi'}
            repeated Color a = 1;                       | a: [RED, 7]                  | {'a':['RED','7']}
            map<uint32, string> a = 1;                  | a {key: 4294967295}          | {'a':{'4294967295':''}}
            google.protobuf.Timestamp a = 1;            | a {seconds: -1 nanos: 5}     | {'a':'1969-12-31T23:59:59.000000005Z'}
            google.protobuf.Duration a = 1;             | a {seconds: -1 nanos: -500000000} | {'a':-1.500000000}
            google.protobuf.Int64Value a = 1; google.protobuf.BoolValue b = 2; | a {}  | {'a':0}
            google.type.Date a = 1;                     | a {year: 2026 month: 1 day: 5} | {'a':'2026-01-05'}
            confluent.type.Decimal a = 1;               | a {value: '\\3778' scale: 2} | {'a':-2.00}
            google.protobuf.Any a = 1;                  | a {type_url: 'x/Y' value: 'abc'} | {'a':{'type_url':'x/Y','value':'YWJj'}}
            google.protobuf.Struct a = 1; | a {fields {key: 'k' value {list_value {values {number_value: 2} values {null_value: NULL_VALUE}}}}} | {'a':{'k':[2,null]}}
            """)
    void aMessageHasOneTypeAtEachPath(String fields, String message, String expected) throws IOException {
        assertThat(read(fields, written(fields, message))).isEqualTo(expected);
    }

    @Test
    void fieldsThatTheSchemaLacksAreKept() throws IOException {
        assertThat(read("int32 a = 1;", written("int32 a = 1; int32 b = 2;", "a: 1 b: 2")))
                .isEqualTo("{'a':1,'@unknown':'EAI='}");
    }

    @Test
    void aMissingRequiredFieldLeavesTheRest() throws IOException {
        PayloadFormat format = ProtobufPayloads.of(
                "syntax = \"proto2\"; message M { required int32 a = 1; optional int32 b = 2; optional int32 c = 3 [default = 9]; }",
                Map.of());

        assertThat(Payloads.json(format, new byte[] {0x10, 2})).isEqualTo("{'b':2}");
    }

    @Test
    void hostilePayloadsAreRefusedWithoutTakingMemory() {
        byte[] groups = new byte[1 << 20];
        Arrays.fill(groups, (byte) 0x13);

        assertThatThrownBy(() -> read("bytes a = 1;", HexFormat.of().parseHex("0a80a8d6b907")))
                .isInstanceOf(InvalidProtocolBufferException.class);
        assertThatThrownBy(() -> read("bytes a = 1;", groups)).hasMessageContaining("too many levels");
        assertThatThrownBy(() -> read("M a = 1;", nested(1000))).hasMessageContaining("too many levels");
        assertThatThrownBy(() -> read(
                        "confluent.type.Decimal a = 1;",
                        written("confluent.type.Decimal a = 1;", "a {value: 'a' scale: -2000000000}")))
                .hasMessageContaining("impossible length");
    }

    private static byte[] nested(int depth) {
        ByteString payload = ByteString.copyFrom(new byte[] {0x0a, 0});
        for (int i = 0; i < depth; i++) {
            payload = BytesValue.of(payload).toByteString();
        }
        return payload.toByteArray();
    }

    @Test
    void damageIsRefusedAndNothingElseIsThrown() throws IOException {
        String fields = "string a = 1; repeated M b = 2; map<int32, Color> c = 3; google.protobuf.Timestamp d = 4;"
                + " google.protobuf.Value e = 5; repeated double f = 6; confluent.type.Decimal g = 7;";
        String message = "a: 'text' b {a: 'x'} c {key: 1 value: RED} d {seconds: 1767607200 nanos: 1}"
                + " e {struct_value {fields {key: 'k' value {bool_value: true}}}} f: [1, 2] g {value: 'ab' scale: 2}";

        Payloads.assertSurvivesDamage(ProtobufPayloads.of(schema(fields), Map.of()), written(fields, message));
    }
}
