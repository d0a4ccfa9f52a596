// One incident: what happened, the evidence for it, its history, and what can be done about it.
import { dismissButton, muteButton, obstacle, revertButton } from "./actions.js";
import { producerTable, rateChart } from "./activity.js";
import { entryHref, incidentHref } from "./address.js";
import { partsOf } from "./api.js";
import { changeSummary, witnessLine } from "./changes.js";
import { failure, section } from "./controls.js";
import { code, div, el, span } from "./dom.js";
import { BY_PRODUCER, byProducer, overTime } from "./field-trend.js";
import { finding, incidentBadges, incidentTitle } from "./incidents.js";
import { newsBox } from "./news.js";
import { noteLabels } from "./notes.js";
import { splitLinks } from "./split-links.js";
import { ago, count, time } from "./words.js";

const MOST_EARLIER = 5;

/** @type {View} */
export async function incidentView({ name, tab: number }, signal) {
  const get = partsOf("topic", name, signal);
  const read = () => get("incident", { incident: number });
  /** @type {[IncidentStory, Entry, Activity]} */
  const [incident, summary, activity] = await Promise.all([read(), get("summary", {}), get("activity", {})]);
  const entry = { ...summary, get };
  const { raised, state, mutedUntil, versionBefore } = incident;
  const paths = entry.versions.length > 0 ? [raised.path, raised.to].flatMap((path) => path ?? []) : [];
  const fields = await Promise.all(paths.map((path) => fieldEvidence(entry, path, raised).catch(failure)));
  const actions = [
    (state === "open" || mutedUntil) && muteButton(entry, incident),
    state === "open" && dismissButton(entry, incident),
    versionBefore !== undefined && revertButton(entry, versionBefore),
  ].filter(Boolean);
  return [
    el(
      "p",
      { class: "muted" },
      el("a", { class: "name", href: entryHref(entry) }, name),
      " / ",
      el("a", { href: entryHref(entry, "incidents") }, "Incidents"),
      ` / ${incident.incident}`,
    ),
    div(
      "title",
      el("h1", { class: "name" }, `${incidentTitle(incident)} in ${name}`),
      incidentBadges(incident),
      span("spring"),
      div("line actions", actions),
    ),
    actions.length > 0 && obstacle(entry) && el("p", { class: "muted" }, obstacle(entry)),
    div(
      `notice finding ${state === "open" ? raised.severity : "plain"}`,
      el("p", {}, finding(raised)),
      div(
        "line muted",
        raised.producer !== undefined && span("", "From ", code(raised.producer), " ·"),
        span("", "Began ", ago(raised.since ?? raised.time)),
        noteLabels(raised),
      ),
    ),
    splitLinks(entry),
    div(
      "story",
      div(
        "list",
        fields,
        paths.length === 0 && [rateChart(activity.rate, [incident]), producerTable(activity.producers)],
        witness(raised),
      ),
      div("list", section("History", history(entry, incident)), earlier(incident)),
    ),
    newsBox(
      async () => JSON.stringify(await read()) !== JSON.stringify(incident) && "This incident has changed.",
      signal,
    ),
  ];
}

/** @param {Entry} entry @param {string} path @param {Alert} raised */
async function fieldEvidence(entry, path, { producer }) {
  /** @type {FieldActivity} */
  const field = await entry.get("field", { path });
  const producers = byProducer(field, producer);
  return section(
    el("a", { class: "path", href: entryHref(entry, "", { path }) }, path),
    div("card padded", overTime(entry.name, path, field, false), producers && [el("h3", {}, BY_PRODUCER), producers]),
  );
}

/** @param {string} word */
function forShell(word) {
  return /^\w[\w.:/-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Alert} alert */
function witness({ witness: first, topic, incident }) {
  return (
    first &&
    section(
      "A record that showed it",
      div(
        "card padded",
        witnessLine(first),
        el(
          "p",
          { class: "muted" },
          "The store keeps no record. To fetch this one: ",
          code(`tidemark blame ${forShell(topic)} --incident ${incident} --fetch`),
          ", with the watch's ",
          code("--config"),
          ", or its ",
          code("--store"),
          first.line === undefined && [" and ", code("--bootstrap-servers")],
          ".",
        ),
      ),
    )
  );
}

/** @param {Entry} entry @param {IncidentStory} incident */
function history(entry, { raised, cleared, mutes, backSince, versions = [] }) {
  /** @type {(instant: string, tone: string, what: Content, more?: Content) => {instant: string, item: HTMLElement}} */
  const event = (instant, tone, what, more) => ({
    instant,
    item: el(
      "li",
      { class: tone },
      div("line", el("strong", { class: "author" }, what), span("muted small", time(instant))),
      more,
    ),
  });
  const events = [
    raised.since && event(raised.since, "plain", "Began"),
    event(raised.time, raised.severity, "Alert raised"),
    ...versions.map(({ version, time: instant = "", author, changes, changesOmitted }) =>
      event(
        instant,
        "info",
        [
          el("a", { href: entryHref(entry, "diff", { to: version }) }, `Version ${version}`),
          author && `, a revert by ${author}`,
        ],
        div(
          "what",
          changes.map((change) => div("", changeSummary(change))),
          changesOmitted !== undefined && `and ${count(changesOmitted, "more change")}`,
        ),
      ),
    ),
    ...mutes.map(({ time: instant, until, author }) =>
      until > instant
        ? event(instant, "plain", `Muted by ${author}`, div("muted", "until ", time(until)))
        : event(instant, "plain", `Unmuted by ${author}`),
    ),
    backSince && event(backSince, raised.severity, "Came back", div("muted", "The alert waits for the mute's end.")),
    cleared &&
      (cleared.author
        ? event(cleared.time, "plain", `Dismissed by ${cleared.author}`)
        : event(cleared.time, "added", "Cleared", div("what muted", finding(cleared)))),
  ].flatMap((each) => each || []);
  events.sort((a, b) => a.instant.localeCompare(b.instant));
  return el(
    "ol",
    { class: "timeline" },
    events.map(({ item }) => item),
  );
}

/** @param {IncidentStory} incident */
function earlier({ earlier: alike }) {
  const items = alike
    .slice(0, MOST_EARLIER)
    .map((each) =>
      div(
        "line",
        el("a", { href: incidentHref(each) }, `Incident ${each.incident}`),
        incidentBadges(each),
        span("muted small", ago(each.raised.time)),
      ),
    );
  return items.length > 0 && section("It has happened before", items);
}
