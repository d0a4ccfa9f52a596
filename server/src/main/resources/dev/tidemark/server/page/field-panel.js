// All that is known of one path: its counts, its notes, and the records that brought it.
import { entryHref } from "./address.js";
import { witnessLine } from "./changes.js";
import { badge, failure } from "./controls.js";
import { div, el, fill, span } from "./dom.js";
import { noteBox } from "./notes.js";
import { kindName, presenceBar, sharesBar, valueCount } from "./shares.js";
import { number, percent, time } from "./words.js";

/** @param {string} title @param {Content[]} content */
function section(title, ...content) {
  return el("section", {}, el("h3", {}, title), content);
}

/** @param {PathNode} node @param {() => void} onSaved @param {Entry} [entry] */
export function fieldPanel({ row, path, parent }, onSaved, entry) {
  const values = valueCount(row);
  const kinds = row.kinds
    .toSorted((a, b) => b.count - a.count)
    .map(({ kind, count, conflict }) =>
      div(
        "line",
        kindName(kind),
        conflict && entry?.type !== "subject" && badge("breaking", "conflict"),
        span("spring"),
        values > 0 && [span("muted", number(count)), span("share", percent(count / values))],
      ),
    );
  return [
    el("h2", { class: "path" }, path),
    !parent && el("p", { class: "muted" }, "The whole record. Select a field to see its details."),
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
    entry?.notes &&
      parent && [section("Notes", noteBox(entry, path, onSaved)), section("First seen", arrivals(entry, path))],
  ];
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
