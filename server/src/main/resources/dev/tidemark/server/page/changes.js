// Changes and alerts in words, each with its witness.
import { badge } from "./controls.js";
import { code, div, el, span } from "./dom.js";
import { number, place } from "./words.js";

/** Turns LIKELY_RENAME into "likely rename". @param {string} kind */
export function kindWords(kind) {
  return kind.toLowerCase().replaceAll("_", " ");
}

/**
 * Severities judge what data did to its readers. Of a change that somebody registered, the page says only what it was.
 * @param {Named} entry @param {Change} change @returns {Change}
 */
export function asShown(entry, change) {
  if (entry.type !== "subject") return change;
  const removed = change.kind === "REVERTED" && change.from && !change.to;
  const severity = change.kind === "FIELD_ADDED" ? "added" : removed ? "removed" : "changed";
  return { ...change, severity };
}

/** @param {Change} change */
function whatHappened({ kind, from, to, detail }) {
  if (detail) return detail.replace(" -> ", " → ");
  switch (kind) {
    case "FIELD_ADDED":
      return `added as ${to}`;
    case "TYPE_RESOLVED":
      return `turned out to be ${to}`;
    case "TYPE_CHANGED":
      return `${from} → ${to}`;
    case "CONFLICT":
      return `${to} conflicts with ${from}`;
    case "KIND_ADDED":
      return `also holds ${to}`;
    case "REVERTED":
      if (!from) return "became required";
      return to ? `narrowed to ${to}` : "removed";
    default:
      return kindWords(kind);
  }
}

/** @param {Change} change */
export function changeSummary(change) {
  const dot = el("span", { class: `dot ${change.severity}`, role: "img", "aria-label": change.severity });
  return [dot, code(change.path), " ", span("muted", whatHappened(change))];
}

/** @param {Witness | undefined} witness */
export function witnessLine(witness) {
  return witness && el("span", { class: "witness", title: "The first record that showed it" }, place(witness));
}

/** @param {Change[]} changes @param {(path: string) => string} [hrefOf] */
export function changeList(changes, hrefOf) {
  const items = changes.map((change) =>
    el(
      "li",
      {},
      badge(change.severity, change.severity),
      div(
        "what",
        el("a", { class: "path", href: hrefOf?.(change.path) }, change.path),
        " ",
        whatHappened(change),
        change.needed !== undefined &&
          span("muted", ` · ${number(change.records ?? 0)} of ${number(change.needed)} records`),
      ),
      witnessLine(change.witness),
    ),
  );
  return el("ul", { class: "changes" }, items);
}
