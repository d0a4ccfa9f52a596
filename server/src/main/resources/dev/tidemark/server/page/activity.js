// What a topic is like now: when it was last seen, its rate, who sends to it, and the tables that it lands in.
import { entryHref } from "./address.js";
import { columnChart, legend, piece } from "./charts.js";
import { emptyState, section, table } from "./controls.js";
import { code, div, el, span } from "./dom.js";
import { producerName } from "./field-trend.js";
import { about, ago, count, duration, number, time } from "./words.js";

const MOST_NAMED = 3;
const MOST_RESCUED = 20;

/** @param {Activity} activity */
function lastSeen({ rate, producers }) {
  return [rate?.lastSeen, ...producers.map((producer) => producer.lastSeen)].filter(Boolean).sort().at(-1);
}

/** @param {Rate} rate */
function againstUsual({ hourly = 0, usual }) {
  if (usual === undefined) return "The usual rate takes a day to learn";
  return usual > 0
    ? `${Math.round((100 * hourly) / usual)}% of the usual ${about(usual)}`
    : "None is usual at this hour";
}

/** @param {LandedTable} landed */
function rescuedValues({ rescued }) {
  return Object.values(rescued).reduce((sum, values) => sum + values, 0);
}

/** @param {LandedTable} landed */
function lag({ lagMillis }) {
  return lagMillis === undefined ? "No row yet" : `${duration(lagMillis)} of lag`;
}

/** @param {Content} label @param {Content} figure @param {Content} remark */
function tile(label, figure, remark) {
  return div(
    "",
    el("dt", {}, label),
    el("dd", { class: "figure" }, figure),
    el("dd", { class: "muted small clip" }, remark),
  );
}

/** The figures that stand above every tab of a topic. @param {Activity} activity */
export function pulse(activity) {
  const { rate, producers, tables } = activity;
  const seen = lastSeen(activity);
  const names = producers.flatMap(({ producer }) => producer ?? []);
  return (
    seen &&
    el(
      "dl",
      { class: "card pulse" },
      tile("Last record", ago(seen), time(seen)),
      rate?.hourly !== undefined &&
        tile(rate.hourly > 0 ? "Rate up to then" : "Rate", `${about(rate.hourly)} an hour`, againstUsual(rate)),
      names.length > 0 &&
        tile(
          "Producers",
          number(names.length),
          names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ", …" : ""),
        ),
      tables.map((landed) =>
        tile(`Table ${landed.name}`, lag(landed), [
          "Committed ",
          ago(landed.committed),
          ` · ${number(rescuedValues(landed))} rescued`,
        ]),
      ),
    )
  );
}

/** @param {Rate | undefined} rate @param {Incident[]} incidents those to mark */
export function rateChart(rate, incidents) {
  if (!rate || rate.hours.length === 0) return false;
  const most = Math.max(1, ...rate.hours.flatMap(({ records, usual = 0 }) => [records, usual]));
  /** @param {Rate["hours"][number]} hour */
  const words = ({ records, usual }) =>
    `about ${about(records)} records${usual === undefined ? "" : `; ${about(usual)} are usual`}`;
  const label = `Records in each of ${count(rate.hours.length, "hour")}. The last had ${words(rate.hours[rate.hours.length - 1])}.`;
  return section(
    `Records an hour, up to ${about(most)}`,
    div(
      "card padded",
      columnChart(
        label,
        rate.hours,
        (hour) => ({
          pieces: [piece("present", hour.records / most), piece("usual", (hour.usual ?? 0) / most)],
          words: words(hour),
        }),
        { incidents },
      ),
      legend([
        ["present", "records"],
        ["usual", "usual for that hour and day"],
      ]),
    ),
  );
}

/** @param {Producer[]} producers */
export function producerTable(producers) {
  const framed = producers.some(({ schemas = [] }) => schemas.length > 0);
  const rows = producers.map((producer) => [
    producerName(producer),
    ago(producer.lastSeen),
    producer.hourly !== undefined && `${about(producer.hourly)} an hour`,
    count(producer.records, "record"),
    ...(framed ? [producer.schemas?.map(schemaUse)] : []),
  ]);
  const headings = ["Producer", "Last record", "Rate in its last day", "In all", ...(framed ? ["Schema ids"] : [])];
  return producers.length > 0 && section("Producers", div("card", table(headings, rows, "producers")));
}

/** @param {SchemaUse} use */
function schemaUse({ id, records, lastSeen: seen }) {
  return div(
    "",
    id === undefined ? "no schema" : code(id),
    span("muted small", ` ${count(records, "record")}, last `, ago(seen)),
  );
}

/** @param {Entry} entry @param {LandedTable} landed */
function landedTable(entry, landed) {
  const rescued = Object.entries(landed.rescued).sort(([, a], [, b]) => b - a);
  const rows = rescued
    .slice(0, MOST_RESCUED)
    .map(([path, values]) => [
      el("a", { class: "path", href: entryHref(entry, "", { path }) }, path),
      count(values, "value"),
    ]);
  return section(
    ["Landed in ", span("name", landed.name)],
    el(
      "dl",
      { class: "card pulse" },
      tile("Last commit", ago(landed.committed), time(landed.committed)),
      tile("At that commit", lag(landed), landed.newest && ["Its newest row is from ", time(landed.newest)]),
      tile("Rows", number(landed.rows), `${count(landed.rejected, "record")} rejected`),
      tile("Rescued values", number(rescuedValues(landed)), `at ${count(rescued.length, "path")}`),
    ),
    rows.length > 0 && div("card", table(["Path", "Kept in _rescued"], rows, "rescued")),
  );
}

/** @type {Tab} */
export async function activityTab(entry) {
  const { activity } = entry;
  if (!activity || (!lastSeen(activity) && activity.tables.length === 0)) {
    return emptyState(
      "No activity is known",
      "Rates and producers are noted by watch and land, unless alerts are turned off.",
    );
  }
  /** @type {Incident[]} */
  const incidents = await entry.get("incidents", { limit: 50 });
  return [
    rateChart(
      activity.rate,
      incidents.filter(({ raised }) => !raised.path),
    ),
    producerTable(activity.producers),
    activity.producers.length > 0 &&
      activity.producers.every(({ producer }) => producer === undefined) &&
      el(
        "p",
        { class: "muted" },
        "To tell producers apart, watch with ",
        code("producer.field"),
        " or ",
        code("producer.header"),
        ".",
      ),
    activity.tables.map((landed) => landedTable(entry, landed)),
  ];
}
