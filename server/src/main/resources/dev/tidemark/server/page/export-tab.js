// A version as text: a topic's in each export format, and a subject's as it was registered.
import { currentAddress, entryHref, go, href } from "./address.js";
import { failure, links, versionChoice } from "./controls.js";
import { div, el, span } from "./dom.js";
import { sourceText } from "./source-diff.js";
import { textBox } from "./text-box.js";
import { count } from "./words.js";

const MOST_WARNINGS = 200;

/** @type {Map<string, [title: string, ending: string]>} */
const FORMATS = new Map([
  ["json-schema", ["JSON Schema", "schema.json"]],
  ["avro", ["Avro", "avsc"]],
  ["protobuf", ["Protobuf", "proto"]],
  ["hive", ["Hive", "sql"]],
  ["spark", ["Spark", "ddl"]],
  ["tree", ["Tree", "txt"]],
  ["paths", ["Paths", "tsv"]],
  ["json", ["Stored form", "json"]],
]);

/** @type {Tab} */
export async function exportTab(entry, address) {
  const { version, at, format = "json-schema" } = address.state;
  const offered = new Set(entry.formats);
  const items = [...new Set([...FORMATS.keys(), ...offered])]
    .filter((name) => offered.has(name))
    .map((name) => ({
      id: `format-${name}`,
      text: FORMATS.get(name)?.[0] ?? name,
      href: href(currentAddress(), { format: name }),
      current: name === format,
    }));
  /** @param {number} shown */
  const toolbar = (shown) => div("toolbar", versions(entry, shown), span("spring"), links("Format", "segments", items));
  try {
    /** @type {{version: number, text: string, warnings: string[]}} */
    const { version: shown, text, warnings } = await entry.get("export", { version, at, format });
    return [
      toolbar(shown),
      warnings.length > 0 && warningList(warnings),
      textBox(text, `${entry.name}.${FORMATS.get(format)?.[1] ?? "txt"}`),
    ];
  } catch (error) {
    return [toolbar(Number(version)), failure(error)];
  }
}

/** @type {Tab} */
export async function sourceTab(entry, address) {
  /** @type {Source} */
  const source = await entry.get("source", { version: address.state.version });
  const { version, id, schemaType = "AVRO", references = [] } = source;
  const referred = references.map((reference) =>
    el(
      "a",
      { href: entryHref({ type: "subject", name: reference.subject }, "source", { version: reference.version }) },
      reference.name,
    ),
  );
  return [
    div(
      "toolbar",
      versions(entry, version),
      span("muted", `id ${id}`),
      referred.length > 0 && [span("muted", "refers to"), referred],
    ),
    textBox(
      sourceText(source),
      `${entry.name}.${FORMATS.get(schemaType === "JSON" ? "json-schema" : schemaType.toLowerCase())?.[1] ?? "txt"}`,
    ),
  ];
}

/** @param {Entry} entry @param {number} shown */
function versions(entry, shown) {
  return versionChoice("version", "Version", entry, shown, (version) => go({ version, at: "" }));
}

/** @param {string[]} warnings */
function warningList(warnings) {
  const items = warnings.slice(0, MOST_WARNINGS).map((warning) => el("li", {}, warning));
  const rest = warnings.length - items.length;
  return el(
    "details",
    { class: "notice warning", open: warnings.length <= 3 },
    el("summary", {}, `${count(warnings.length, "thing")} that this format cannot say faithfully`),
    el("ul", {}, items, rest > 0 && el("li", {}, `and ${count(rest, "more warning")}, which tidemark show prints`)),
  );
}
