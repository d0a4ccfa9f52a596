/**
 * Kafka serializers and deserializers for Avro, JSON and Protobuf messages that name their schema, in their first bytes
 * or in a header. They call a registry over HTTP, on the thread that first meets a schema. Only the classes named after
 * Protobuf may use its jars, which are optional.
 */
@NullMarked
package dev.tidemark.serde;

import org.jspecify.annotations.NullMarked;
