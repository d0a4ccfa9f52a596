// The list of topics, crawled tables and subjects.
import { currentAddress, entryHref, go, href, incidentHref, remember } from "./address.js";
import { get } from "./api.js";
import { asShown, changeSummary, kindWords } from "./changes.js";
import { badge, choice, emptyState, failure, links, pageOf, pager, table } from "./controls.js";
import { div, el, fill, settled, span } from "./dom.js";
import { newsBox } from "./news.js";
import { noteLabels } from "./notes.js";
import { count, number, time } from "./words.js";

const PAGE = 50;
const TYPES = [
  ["", "All"],
  ["topic", "Topics"],
  ["table", "Tables"],
  ["subject", "Subjects"],
];
/** @type {[string, string][]} */
const ORDERS = [
  ["alerts", "Alerts first"],
  ["changed", "Latest change"],
  ["name", "Name"],
];
/** @type {Record<string, string>} */
const COMMANDS = {
  topic: "tidemark watch --once examples/shop\ntidemark watch --bootstrap-servers localhost:9092 --topic orders",
  table: "tidemark crawl examples/lake",
  subject: `curl ${location.origin}${location.pathname}subjects/orders-value/versions \\\n  -H 'Content-Type: application/json' -d '{"schema": "\\"string\\""}'`,
};

/** @type {View} */
export async function catalogView(address, signal) {
  const types = div("types");
  const list = div("list");
  let asked = 0;
  let shown = { at: address, json: "" };

  /** @param {Address} at @returns {Promise<Catalog>} */
  function read(at) {
    const { q, type, sort = "alerts" } = at.state;
    return get("api/v1/catalog", { q, type, sort, ...pageOf(at, PAGE) }, signal);
  }

  async function news() {
    const before = shown;
    const json = JSON.stringify(await read(before.at));
    return before === shown && json !== before.json && "The catalog has changed.";
  }

  /** @param {Address} at */
  async function load(at) {
    const turn = ++asked;
    const { q, type = "" } = at.state;
    const catalog = await read(at);
    if (turn !== asked) return;
    shown = { at, json: JSON.stringify(catalog) };
    const all = Object.values(catalog.types).reduce((sum, each) => sum + each, 0);
    const items = TYPES.map(([value, text]) => ({
      id: `type-${value || "all"}`,
      text: [text, span("count", number(value ? catalog.types[value] : all))],
      href: href(at, { type: value, page: "" }),
      current: value === type,
    }));
    fill(types, links("Type", "segments", items));
    fill(list, catalog.total > 0 ? entryTable(catalog.entries) : nothing(q, type), pager(at, PAGE, catalog.total));
  }

  const refilter = () => {
    remember(address, { q: filter.value, page: "" });
    load(currentAddress()).catch((error) => fill(list, failure(error)));
  };
  const filter = el("input", {
    id: "filter",
    type: "search",
    value: address.state.q,
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    oninput: settled(120, refilter, signal),
  });
  await load(address);
  const order = choice("sort", "Sort", ORDERS, address.state.sort ?? "alerts", (sort) => go({ sort, page: "" }));
  return [el("h1", {}, "Catalog"), div("toolbar", types, span("spring"), filter, order), list, newsBox(news, signal)];
}

/** @param {Listed[]} listed */
export function entryTable(listed) {
  const rows = listed.map((entry) => [
    [
      div(
        "line",
        el(
          "a",
          { class: "name", href: (entry.version !== undefined || entry.alerts.length > 0) && entryHref(entry) },
          entry.name,
        ),
        span("muted small", entry.type),
        entry.state && badge("warning", entry.state),
        noteLabels(entry),
      ),
      (entry.description || entry.location) && div("muted small clip", entry.description || entry.location),
      entry.problems?.map((problem) => div("notice breaking", problem)),
    ],
    entry.version?.toString(),
    entry.paths === undefined ? "" : number(entry.paths),
    latestChange(entry),
    entry.alerts.length > 0 && alerts(entry.alerts),
  ]);
  return div("card", table(["Name", "Version", "Paths", "Latest change", "Open alerts"], rows, "catalog"));
}

/** @param {Listed} entry */
function latestChange(entry) {
  const { version, change, changes = 0, time: instant } = entry;
  if (version === undefined) return !entry.problems && span("muted", "Split into other topics");
  return [
    div(
      "clip",
      change
        ? changeSummary(asShown(entry, change))
        : span("muted", version === 1 ? "First version" : "Same structure"),
    ),
    div(
      "muted small",
      instant && time(instant),
      instant && changes > 1 && " · ",
      changes > 1 && count(changes, "change"),
    ),
  ];
}

/** @param {Alert[]} open worst first */
function alerts(open) {
  const [worst] = open;
  return el(
    "span",
    { class: "line", title: worst.message },
    el("a", { href: incidentHref(worst) }, badge(worst.severity, kindWords(worst.kind))),
    open.length > 1 && span("muted small", `+${open.length - 1}`),
  );
}

/** @param {string | undefined} q @param {string} type */
function nothing(q, type) {
  if (q) {
    return emptyState(
      "No name matches",
      el("a", { href: href({ view: "search" }, { q }) }, "Search the fields and notes"),
    );
  }
  return firstSteps(type);
}

/** Says how to get the first entries of a type, or of any. @param {string} type */
export function firstSteps(type) {
  return emptyState(
    type ? `No ${type}s yet` : "Nothing here yet",
    type === "subject"
      ? "Point a producer's schema.registry.url at this server, or register a schema by hand:"
      : "Run one of these on this server's store:",
    type ? COMMANDS[type] : `${COMMANDS.topic}\n${COMMANDS.table}`,
  );
}
