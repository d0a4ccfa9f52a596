package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static dev.tidemark.serde.LiveRegistry.order;
import static dev.tidemark.serde.LiveRegistry.record;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.upcast.Chain;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;

/** Three versions of an order, registered for a topic with the chain that covers them, and a message of each. */
final class OrderVersions {
    record Address(String city) {}

    record Three(long id, Address address, boolean gift) {}

    record Two(long id, String city) {}

    static final List<Three> AS_THREE = List.of(
            new Three(1, new Address("Oslo"), false),
            new Three(2, new Address("Lima"), false),
            new Three(3, new Address("Pune"), true));
    static final List<Two> AS_TWO = List.of(new Two(1, "Oslo"), new Two(2, "Lima"), new Two(3, "Pune"));

    static final String FIELDS_OF_THREE = "{'name':'id','type':'long'},{'name':'address','type':{'type':'record',"
            + "'name':'Address','fields':[{'name':'city','type':'string'}]}},{'name':'gift','type':'boolean'}";
    static final List<Schema> AVRO = List.of(
            order("{'name':'id','type':'long'},{'name':'fax','type':'string'},{'name':'city','type':'string'}"),
            order("{'name':'id','type':'long'},{'name':'city','type':'string'}"),
            order(FIELDS_OF_THREE));

    private static final String OBJECT =
            "{'type':'object','additionalProperties':false,'required':[%s],'properties':{%s}}";
    private static final List<String> JSON = List.of(
            OBJECT.formatted(
                    "'id','fax','city'", "'id':{'type':'integer'},'fax':{'type':'string'},'city':{'type':'string'}"),
            OBJECT.formatted("'id','city'", "'id':{'type':'integer'},'city':{'type':'string'}"),
            OBJECT.formatted(
                    "'id','address','gift'",
                    "'id':{'type':'integer'},'gift':{'type':'boolean'},'address':"
                            + OBJECT.formatted("'city'", "'city':{'type':'string'}")));
    static final List<String> PLAIN = List.of(
            json("{'id':1,'fax':'555','city':'Oslo'}"),
            json("{'id':2,'city':'Lima'}"),
            json("{'id':3,'address':{'city':'Pune'},'gift':true}"));
    static final List<String> STEPS = List.of(
            "{'from':1,'to':2,'ops':[{'op':'remove','path':'$.fax','default':''}]}",
            "{'from':2,'to':3,'ops':[{'op':'move','path':'$.city','to':'$.address.city'},"
                    + "{'op':'add','path':'$.gift','default':false}]}");

    private OrderVersions() {}

    static Chain chain(String topic, List<String> steps) {
        return Chain.parse(json("{'subject':'" + topic + "-value','versionHeader':'version','steps':" + steps + "}"));
    }

    static List<byte[]> register(String topic, String type) {
        SchemaRegistry registry = SHARED.server.registry();
        List<byte[]> messages = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            if (i > 0) {
                registry.chains().register(chain(topic, STEPS.subList(0, i)));
            }
            String text = type.equals(SchemaDefinition.AVRO) ? AVRO.get(i).toString() : json(JSON.get(i));
            int id = registry.register(topic + "-value", new SchemaDefinition(type, text, List.of()))
                    .id();
            byte[] plain = PLAIN.get(i).getBytes(UTF_8);
            messages.add(
                    type.equals(SchemaDefinition.AVRO) ? avro(topic, i) : Prefixes.around(id, plain, plain.length));
        }
        return messages;
    }

    private static byte[] avro(String topic, int index) {
        Schema schema = AVRO.get(index);
        Object value = switch (index) {
            case 0 -> record(schema, 1L, "555", "Oslo");
            case 1 -> record(schema, 2L, "Lima");
            default -> record(schema, 3L, record(schema.getField("address").schema(), "Pune"), true);
        };
        return SHARED.writer(new AvroSerializer<>()).serialize(topic, value);
    }
}
