// node client.js confluent-js|kafkajs URL GENERATED
// Writes messages, prints "FORMAT TOPIC HEX HEADER" for each, and then "end". HEADER is "-" if the id is in the payload.
// Then decodes every such line of standard input, and prints its record as JSON.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const readline = require('node:readline');

const HEADER = '__value_schema_id';
const [name, url, generated] = process.argv.slice(2);
const record = { writer: name, count: 7, note: 'é€' };
const schemas = {
  AVRO: {
    type: 'record', name: 'Note', namespace: 'test', doc: name,
    fields: [{ name: 'writer', type: 'string' }, { name: 'count', type: 'int' }, { name: 'note', type: 'string' }],
  },
  JSON: {
    type: 'object', title: 'Note', description: name, required: ['writer'],
    properties: { writer: { type: 'string' }, count: { type: 'integer' }, note: { type: 'string' } },
  },
};
const retyped = (text) => text.replace(/"int(eger)?"/, '"boolean"');

const print = (format, topic, message, headers = {}) =>
  console.log(format, topic, message.toString('hex'), headers[HEADER]?.toString('hex') ?? '-');

function confluent() {
  const library = require('@confluentinc/schemaregistry');
  const protobuf = require('@bufbuild/protobuf');
  const { FileDescriptorSetSchema } = require('@bufbuild/protobuf/wkt');
  const connect = (path = '') => new library.SchemaRegistryClient({ baseURLs: [url + path] });
  const names = { AVRO: 'Avro', JSON: 'Json', PROTOBUF: 'Protobuf' };
  const serde = (format, role, config) => new library[names[format] + role](connect(), library.SerdeType.VALUE, config);

  async function send(format, topic, serializer, value) {
    const headers = {};
    print(format, topic, await serializer.serialize(topic, value, headers), headers);
  }

  // In a context, picks the older of two versions by its metadata. Only that version's rule fills in the writer.
  async function writeByRule() {
    const [context, topic] = [`/contexts/.${name}`, `${name}-ruled`];
    const schema = JSON.stringify({ ...schemas.AVRO, doc: topic });
    for (const [major, writer] of [['1', name], ['2', 'the wrong version']]) {
      const rule = { name: 'sign', kind: 'TRANSFORM', mode: 'WRITE', type: 'SIGN', params: { writer } };
      const info = { schema, schemaType: 'AVRO', metadata: { properties: { major } }, ruleSet: { domainRules: [rule] } };
      assert.equal(await connect(context).register(`${topic}-value`, info, false), Number(major));
    }
    assert.deepEqual(await connect().getAllVersions(`:.${name}:${topic}-value`), [1, 2]);
    const rules = new library.RuleRegistry();
    rules.registerExecutor({
      type: () => 'SIGN',
      configure() {},
      transform: async (ctx, message) => ({ ...message, writer: ctx.getParameter('writer') }),
    });
    const config = { useLatestWithMetadata: { major: '1' } };
    const serializer = new library.AvroSerializer(connect(context), library.SerdeType.VALUE, config, rules);
    await send('AVRO', topic, serializer, { ...record, writer: 'unsigned' });
  }

  return {
    register: (subject, schemaType, schema) => connect().register(subject, { schemaType, schema }, false),
    lookUp: (subject, schemaType, schema) => connect().getId(subject, { schemaType, schema }, false),
    encode: (format, topic) => serde(format, 'Serializer', { useLatestVersion: true }).serialize(topic, record),
    async writeMore() {
      const inHeader = { schemaIdSerializer: library.HeaderSchemaIdSerializer };
      for (const format of Object.keys(schemas)) {
        await send(format, `${name}-${format}`, serde(format, 'Serializer', { useLatestVersion: true, ...inHeader }), record);
      }
      const files = protobuf.fromBinary(FileDescriptorSetSchema, fs.readFileSync(`${generated}/note.binpb`));
      const registry = protobuf.createFileRegistry(files);
      const note = protobuf.create(registry.getMessage('test.Notes.Note'), {
        writer: name, count: { cents: BigInt(record.count) }, texts: { note: record.note },
      });
      for (const place of [{}, inHeader]) {
        const serializer = serde('PROTOBUF', 'Serializer', { autoRegisterSchemas: true, registry, ...place });
        await send('PROTOBUF', `${name}-PROTOBUF`, serializer, note);
      }
      await writeByRule();
    },
    async decode(format, topic, bytes, headers) {
      const value = await serde(format, 'Deserializer', {}).deserialize(topic, bytes, headers);
      return format === 'PROTOBUF' ? { ...value, count: Number(value.count.cents), note: value.texts.note } : value;
    },
  };
}

function kafkajs() {
  const { SchemaRegistry } = require('@kafkajs/confluent-schema-registry');
  const connect = () => new SchemaRegistry({ host: url });
  return {
    register: async (subject, type, schema) => (await connect().register({ type, schema }, { subject })).id,
    lookUp: (subject, type, schema) => connect().getRegistryIdBySchema(subject, { type, schema }),
    encode: async (format, topic) => connect().encode(await connect().getLatestSchemaId(`${topic}-value`), record),
    decode: (format, topic, bytes) => connect().decode(bytes),
  };
}

async function main() {
  // Each step has a client of its own, so that no cache answers in place of the server.
  const client = name === 'kafkajs' ? kafkajs() : confluent();
  for (const [format, schema] of Object.entries(schemas)) {
    const topic = `${name}-${format}`;
    const subject = `${topic}-value`;
    const text = JSON.stringify(schema);
    const id = await client.register(subject, format, text);
    assert.equal(await client.lookUp(subject, format, text), id);
    await assert.rejects(client.register(subject, format, retyped(text)), /\$\.count/);
    const message = await client.encode(format, topic);
    assert.equal(message.readInt32BE(1), id);
    print(format, topic, message);
  }
  await client.writeMore?.();
  console.log('end');
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [format, topic, hex, header] = line.split(' ');
    const headers = header === '-' ? {} : { [HEADER]: Buffer.from(header, 'hex') };
    const { writer, count, note } = await client.decode(format, topic, Buffer.from(hex, 'hex'), headers);
    console.log(JSON.stringify({ writer, count, note }));
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
