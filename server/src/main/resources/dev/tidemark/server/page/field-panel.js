// All that is known of one path: its counts, its notes, and the records that brought it.
import { entryHref } from "./address.js";
import { witnessLine } from "./changes.js";
import { badge, failure } from "./controls.js";
import { div, el, fill, span } from "./dom.js";
import { BY_PRODUCER, byProducer, overTime } from "./field-trend.js";
import { noteBox } from "./notes.js";
import { kindName, presenceBar, sharesBar, valueCount } from "./shares.js";
import { ago, number, percent, time } from "./words.js";

/** @param {string} title @param {Content[]} content */
function section(title, ...content) {
  return el("section", {}, el("h3", {}, title), content);
}

/** @param {PathNode} node @param {() => void} onSaved @param {Entry} [entry] @param {string} [stoppedAt] */
export function fieldPanel({ row, path, parent }, onSaved, entry, stoppedAt) {
  const values = valueCount(row);
  // A column that only the folders have is in no version, and so has neither notes nor records.
  const stored = parent && !(row.partition && values === 0);
  const kinds = row.kinds
    .toSorted((a, b) => b.count - a.count)
    .map(({ kind, count, odd }) =>
      div(
        "line",
        kindName(kind),
        odd && entry?.type !== "subject" && badge("breaking", "conflict"),
        span("spring"),
        values > 0 && [span("muted", number(count)), span("share", percent(count / values))],
      ),
    );
  return [
    el("h2", { class: "path" }, path),
    !parent && el("p", { class: "muted" }, "The whole record. Select a field to see its details."),
    stoppedAt && el("p", { class: "warning toned" }, "It has stopped: last seen ", ago(stoppedAt), "."),
    row.partition &&
      el("p", { class: "muted" }, "A partition column. Its values are in the names of the table's folders."),
    row.declared && section("Declared as", span("path", row.declared)),
    row.required !== undefined &&
      section(
        "Presence",
        div(
          "line",
          row.required ? "Required" : "Optional",
          span("spring"),
          row.presence !== undefined && span("share", percent(row.presence)),
        ),
        row.presence !== undefined && presenceBar(row.presence),
      ),
    section(row.pinned ? `Types, pinned to ${row.type} by a hint` : "Types", kinds, sharesBar(row)),
    entry?.notes && stored && section("Notes", noteBox(entry, path, onSaved)),
    entry?.type === "topic" && stored && trend(entry, path),
    entry?.notes && stored && section("First seen", arrivals(entry, path)),
  ];
}

/** @param {Entry} entry @param {string} path */
function trend(entry, path) {
  const box = div("trend");
  /** @param {FieldActivity} field */
  const draw = (field) => {
    const producers = byProducer(field);
    return [
      section("Over time", overTime(entry.name, path, field, true)),
      producers && section(BY_PRODUCER, producers),
    ];
  };
  entry
    .get("field", { path })
    .then(draw, failure)
    .then((content) => fill(box, content));
  return box;
}

/** @param {string} path @param {Entry} [entry] */
export function missingPanel(path, entry) {
  return [
    el("h2", { class: "path" }, path),
    el("p", { class: "muted" }, "This version has no such path."),
    entry?.notes?.has(path) && section("Notes", noteBox(entry, path)),
  ];
}

/** @param {Entry} entry @param {string} path */
function arrivals(entry, path) {
  const list = el("ul", { class: "arrivals" });
  /** @param {Arrival} arrival */
  const item = ({ is, version, time: instant, witness, revertedIn }) =>
    el(
      "li",
      {},
      div(
        "line",
        kindName(is),
        el(
          "a",
          { href: version === 1 ? entryHref(entry, "", { version, path }) : entryHref(entry, "diff", { to: version }) },
          `version ${version}`,
        ),
        span("spring"),
        span("muted small", time(instant)),
      ),
      witnessLine(witness),
      revertedIn !== undefined && div("muted small", `Reverted in version ${revertedIn}`),
    );
  entry.get("blame", { path }).then(
    (found) => fill(list, found.map(item)),
    (error) => list.replaceWith(failure(error)),
  );
  return list;
}
