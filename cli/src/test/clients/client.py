"""python client.py URL GENERATED: does with confluent-kafka what client.js does with Confluent's client for Node.js."""

import json
import sys

from confluent_kafka import schema_registry as registry
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient, SchemaRegistryError
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.schema_registry.rule_registry import RuleRegistry
from confluent_kafka.schema_registry.serde import RuleExecutor
from confluent_kafka.serialization import MessageField, SerializationContext

sys.path.insert(0, sys.argv[2])
from note_pb2 import Notes

NAME = "python"
HEADER = "__value_schema_id"
RECORD = {"writer": NAME, "count": 7, "note": "é€"}
SCHEMAS = {
    "AVRO": {
        "type": "record",
        "name": "Note",
        "namespace": "test",
        "doc": NAME,
        "fields": [
            {"name": "writer", "type": "string"},
            {"name": "count", "type": "int"},
            {"name": "note", "type": "string"},
        ],
    },
    "JSON": {
        "type": "object",
        "title": "Note",
        "description": NAME,
        "required": ["writer"],
        "properties": {"writer": {"type": "string"}, "count": {"type": "integer"}, "note": {"type": "string"}},
    },
}


class Sign(RuleExecutor):
    def type(self):
        return "SIGN"

    def transform(self, ctx, message):
        return {**message, "writer": ctx.get_parameter("writer")}


def connect(path=""):
    """Each step has a client of its own, so that no cache answers in place of the server."""
    return SchemaRegistryClient({"url": sys.argv[1] + path})


def send(kind, topic, serializer, value):
    headers = {}
    message = serializer(value, SerializationContext(topic, MessageField.VALUE, headers))
    print(kind, topic, message.hex(), headers[HEADER].hex() if headers else "-", flush=True)
    return message


def write(kind, conf):
    topic = f"{NAME}-{kind}"
    if kind == "PROTOBUF":
        note = Notes.Note(writer=NAME, count={"cents": RECORD["count"]}, texts={"note": RECORD["note"]})
        return send(kind, topic, ProtobufSerializer(Notes.Note, connect(), conf), note)
    text = json.dumps(SCHEMAS[kind])
    if kind == "AVRO":
        return send(kind, topic, AvroSerializer(connect(), text, conf=conf), RECORD)
    return send(kind, topic, JSONSerializer(text, connect(), conf=conf), RECORD)


def check(kind, message):
    subject = f"{NAME}-{kind}-value"
    text = json.dumps(SCHEMAS[kind])
    found = connect().lookup_schema(subject, Schema(text, kind))
    assert found.schema_id == int.from_bytes(message[1:5]) == connect().get_latest_version(subject).schema_id
    retyped = Schema(text.replace('"int"', '"boolean"').replace('"integer"', '"boolean"'), kind)
    assert not connect().test_compatibility(subject, retyped)
    try:
        connect().register_schema(subject, retyped)
        raise AssertionError("an incompatible schema was registered")
    except SchemaRegistryError as refusal:
        assert refusal.http_status_code == 409 and "$.count" in refusal.error_message, refusal


def write_by_rule():
    """In a context, picks the older of two versions by its metadata. Only that version's rule fills in the writer."""
    context, topic = f"/contexts/.{NAME}", f"{NAME}-ruled"
    text = json.dumps({**SCHEMAS["AVRO"], "doc": topic})
    for major, writer in ("1", NAME), ("2", "the wrong version"):
        rule = {"name": "sign", "kind": "TRANSFORM", "mode": "WRITE", "type": "SIGN", "params": {"writer": writer}}
        contract = {"metadata": {"properties": {"major": major}}, "ruleSet": {"domainRules": [rule]}}
        schema = Schema.from_dict({"schema": text, "schemaType": "AVRO", **contract})
        assert connect(context).register_schema(f"{topic}-value", schema) == int(major), "a context has its own ids"
    assert connect().get_versions(f":.{NAME}:{topic}-value") == [1, 2]
    assert f".{NAME}" in connect().get_contexts()
    rules = RuleRegistry()
    rules.register_executor(Sign())
    conf = {"auto.register.schemas": False, "use.latest.with.metadata": {"major": "1"}}
    serializer = AvroSerializer(connect(context), conf=conf, rule_registry=rules)
    send("AVRO", topic, serializer, {**RECORD, "writer": "unsigned"})


def read(kind, topic, message, header):
    context = SerializationContext(topic, MessageField.VALUE, [] if header == "-" else [(HEADER, bytes.fromhex(header))])
    if kind == "PROTOBUF":
        note = ProtobufDeserializer(Notes.Note, schema_registry_client=connect())(bytes.fromhex(message), context)
        record = {"writer": note.writer, "count": note.count.cents, "note": note.texts["note"]}
    elif kind == "AVRO":
        record = AvroDeserializer(connect())(bytes.fromhex(message), context)
    else:
        record = JSONDeserializer(None, schema_registry_client=connect())(bytes.fromhex(message), context)
    print(json.dumps({key: record[key] for key in RECORD}, ensure_ascii=False, separators=(",", ":")))


sys.stdout.reconfigure(encoding="utf-8")
for kind in "AVRO", "JSON", "PROTOBUF":
    prefixed = write(kind, {})
    write(kind, {"schema.id.serializer": registry.header_schema_id_serializer})
    if kind in SCHEMAS:
        check(kind, prefixed)
write_by_rule()
print("end", flush=True)
for line in sys.stdin:
    read(*line.split())
