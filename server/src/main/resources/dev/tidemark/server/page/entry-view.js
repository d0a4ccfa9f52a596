// The frame of one topic, table or subject: its name, notes, incidents and pulse, and its tabs.
import { activityTab, pulse } from "./activity.js";
import { entryHref } from "./address.js";
import { partsOf } from "./api.js";
import { chainTab } from "./chain-tab.js";
import { changeList, kindWords } from "./changes.js";
import { badge, failure, links } from "./controls.js";
import { diffTab } from "./diff-tab.js";
import { code, div, el, span } from "./dom.js";
import { exportTab, sourceTab } from "./export-tab.js";
import { historyTab } from "./history-tab.js";
import { incidentList, incidentsTab } from "./incidents.js";
import { newsBox } from "./news.js";
import { noteBox, readNotes } from "./notes.js";
import { schemaTab } from "./schema-tab.js";
import { splitLinks } from "./split-links.js";
import { count, time } from "./words.js";

const INCIDENTS_IN_SIGHT = 2;

/** @typedef {(entry: Entry) => boolean} Test */
/** @type {Test} */
const hasSchema = ({ versions }) => versions.length > 0;
/** @type {Test} */
const isSubject = ({ type }) => type === "subject";

/** @type {[id: string, title: string, tab: Tab, applies: Test][]} */
const TABS = [
  ["", "Schema", schemaTab, hasSchema],
  ["activity", "Activity", activityTab, ({ type }) => type === "topic"],
  ["incidents", "Incidents", incidentsTab, (entry) => !isSubject(entry)],
  ["history", "History", historyTab, hasSchema],
  ["diff", "Diff", diffTab, hasSchema],
  ["export", "Export", exportTab, (entry) => hasSchema(entry) && !isSubject(entry)],
  ["source", "Source", sourceTab, isSubject],
  ["chain", "Upcasters", chainTab, isSubject],
];

/** @type {View} */
export async function entryView(address, signal) {
  const { view, name } = address;
  const getPart = partsOf(view, name, signal);
  const summary = await getPart("summary", {});
  /** @type {unknown[]} */
  const problems = [...(summary.problems ?? [])];
  // Without its notes or its activity a topic can still be looked at.
  /** @param {unknown} error */
  const report = (error) => void problems.push(error instanceof Error ? error.message : error);
  const [notes, activity] = await Promise.all([
    view === "topic" && hasSchema(summary) ? readNotes(name, signal).catch(report) : undefined,
    view === "topic" ? getPart("activity", {}).catch(report) : undefined,
  ]);
  problems.push(...(activity?.problems ?? []));
  /** @type {Entry} */
  const entry = { incidents: [], pending: [], ...summary, notes, activity, get: getPart };

  const tabs = TABS.filter(([, , , applies]) => applies(entry));
  const shown = tabs.find(([id]) => id === address.tab) ?? tabs[0];
  const { version, at } = address.state;
  const items = tabs.map(([id, text]) => ({
    id: `tab-${id || "schema"}`,
    text,
    href: entryHref(entry, id, { version, at }),
    current: id === shown[0],
  }));
  return [
    div("title", el("h1", { class: "name" }, name), badge("plain", entry.type), facts(entry, Boolean(version || at))),
    [...new Set(problems)].map(failure),
    entry.notes && noteBox(entry, "$"),
    openIncidents(entry),
    entry.activity && pulse(entry.activity),
    splitLinks(entry),
    pending(entry),
    strayNotes(entry),
    links("Views", "tabs", items),
    await shown[2](entry, address, signal).catch(failure),
    newsBox(async () => news(entry, await getPart("summary", {})), signal),
  ];
}

/** @param {Entry} shown @param {Pick<Entry, "versions"> & Partial<Entry>} now */
function news(shown, { versions, incidents = [] }) {
  if (String(versions) !== String(shown.versions)) return `The latest version is now ${versions.at(-1)}.`;
  return JSON.stringify(incidents) !== JSON.stringify(shown.incidents) && "The open incidents have changed.";
}

/** @param {Entry} entry @param {boolean} showsChosen whether the tab below may show another version */
function facts({ versions, time: instant, location, state, schemaType, level }, showsChosen) {
  return div(
    "facts",
    versions.length > 0 && span("", `${showsChosen ? "Latest: version" : "Version"} ${versions.at(-1)}`),
    instant && span("", time(instant)),
    location && span("", code(location)),
    state && span("", badge("warning", state)),
    schemaType && span("", schemaType === "JSON" ? "JSON Schema" : schemaType[0] + schemaType.slice(1).toLowerCase()),
    level && span("", `Compatibility: ${kindWords(level)}`),
  );
}

/** @param {Entry} entry */
function openIncidents({ incidents }) {
  const rest = incidents.slice(INCIDENTS_IN_SIGHT);
  return [
    incidents.length > 0 && incidentList(incidents.slice(0, INCIDENTS_IN_SIGHT), false),
    rest.length > 0 &&
      el("details", {}, el("summary", {}, count(rest.length, "more incident")), incidentList(rest, false)),
  ];
}

/** @param {Entry} entry */
function pending(entry) {
  return (
    entry.pending.length > 0 &&
    el(
      "details",
      {},
      el("summary", {}, `${count(entry.pending.length, "pending change")}, held back until more records agree`),
      div(
        "card",
        changeList(entry.pending, (path) => entryHref(entry, "", { path })),
      ),
    )
  );
}

/** A revert, or a struct that became a map, leaves notes that no field of the tree leads to. @param {Entry} entry */
function strayNotes(entry) {
  const items = [...(entry.notes?.values() ?? [])]
    .filter((note) => !note.inSchema)
    .map(({ path }) => el("li", {}, span("path", path), div("what", noteBox(entry, path))));
  return (
    items.length > 0 &&
    el(
      "details",
      {},
      el("summary", {}, `${count(items.length, "note")} on paths that the latest version lacks`),
      div("card", el("ul", { class: "changes" }, items)),
    )
  );
}
