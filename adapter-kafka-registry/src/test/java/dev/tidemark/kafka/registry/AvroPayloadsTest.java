package dev.tidemark.kafka.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroPayloadsTest {
    private static String record(String type) {
        return ("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}").replace('\'', '"');
    }

    /** Has Avro's own library write a value that is given in Avro's JSON encoding. */
    private static byte[] written(String type, String value) throws IOException {
        Schema schema = new Schema.Parser().parse(record(type));
        Object datum = new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, ("{'v':" + value + "}").replace('\'', '"')));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    private static String read(String type, byte[] payload) throws IOException {
        return Payloads.json(AvroPayloads.of(record(type), Map.of()), payload);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'long'                                                 | -9223372036854775808 | -9223372036854775808
            'float'                                                | 0.1                  | 0.1
            'double'                                               | 3                    | 3.0
            'double'                                               | 'NaN'                | NaN
            'string'                                               | 'é\\n🌊'             | 'é\\n🌊'
            'bytes'                                                | 'ÿab'                | '/2Fi'
            ['null','int']                                         | {'int':4}            | 4
            ['null','int']                                         | null                 | null
            {'type':'enum','name':'E','symbols':['A','B']}         | 'B'                  | 'B'
            {'type':'array','items':'null'}                        | [null,null]          | [null,null]
            {'type':'map','values':'boolean'}                      | {'é':true}           | {'é':true}
            {'type':'int','logicalType':'date'}                    | -1                   | '1969-12-31'
            {'type':'int','logicalType':'time-millis'}             | 3600000              | '01:00:00.000'
            {'type':'long','logicalType':'time-micros'}            | 1                    | '00:00:00.000001'
            {'type':'long','logicalType':'timestamp-millis'}       | -1                   | '1969-12-31T23:59:59.999Z'
            {'type':'long','logicalType':'timestamp-micros'}       | 1000000              | '1970-01-01T00:00:01.000000Z'
            {'type':'long','logicalType':'timestamp-nanos'}        | 1                    | '1970-01-01T00:00:00.000000001Z'
            {'type':'long','logicalType':'local-timestamp-millis'} | 0                    | '1970-01-01T00:00:00.000'
            {'type':'long','logicalType':'furlongs'}               | 7                    | 7
            {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | 'ÿ8'       | -2.00
            {'type':'fixed','name':'U','size':16,'logicalType':'uuid'} | '0123456789abcdef' | '30313233-3435-3637-3839-616263646566'
            [{'type':'record','name':'A','fields':[]},{'type':'record','name':'B','fields':[]}] | {'B':{}} | {'@type':'B'}
            """)
    void aValueIsWhatAJsonProducerWouldSend(String type, String value, String expected) throws IOException {
        assertThat(read(type, written(type, value))).isEqualTo("{'v':" + expected + "}");
    }

    @Test
    void aBlockThatGivesItsSizeIsRead() throws IOException {
        assertThat(read("{'type':'array','items':'int'}", HexFormat.of().parseHex("030402040206" + "00")))
                .isEqualTo("{'v':[1,2,3]}");
    }

    @Test
    void hostilePayloadsAreRefusedWithoutTakingMemory() {
        byte[] twoBillion = HexFormat.of().parseHex("80d0acf30e");
        byte[] nested = new byte[1 << 20];
        Arrays.fill(nested, (byte) 2);

        assertThatThrownBy(() -> read("'string'", twoBillion)).isInstanceOf(EOFException.class);
        assertThatThrownBy(() -> read("{'type':'fixed','name':'F','size':2000000000}", twoBillion))
                .isInstanceOf(EOFException.class);
        assertThatThrownBy(() -> read("{'type':'array','items':'null'}", twoBillion))
                .isInstanceOf(JsonOutput.TooLargeException.class);
        assertThatThrownBy(() -> read("['null','R']", nested)).isInstanceOf(StreamConstraintsException.class);
        assertThatThrownBy(() -> read("'R'", new byte[0])).isInstanceOf(StreamConstraintsException.class);
        assertThatThrownBy(() -> read("'int'", new byte[2])).hasMessageContaining("bytes are left");
    }

    @Test
    void damageIsRefusedAndNothingElseIsThrown() throws IOException {
        String type = "{'type':'array','items':['null','string','double',{'type':'map','values':'R'},"
                + "{'type':'enum','name':'E','symbols':['A']},{'type':'int','logicalType':'time-millis'},"
                + "{'type':'long','logicalType':'timestamp-millis'},"
                + "{'type':'bytes','logicalType':'decimal','precision':4,'scale':2}]}";
        String value = "[null,{'string':'text'},{'double':1},{'map':{'k':{'v':[{'E':'A'}]}}},{'int':5000000},"
                + "{'long':1767607200000},{'bytes':'ab'}]";

        Payloads.assertSurvivesDamage(AvroPayloads.of(record(type), Map.of()), written(type, value));
    }
}
