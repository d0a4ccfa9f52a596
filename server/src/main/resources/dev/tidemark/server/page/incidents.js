// Incidents in lists, each with a link to its own page.
import { entryHref, href, incidentHref } from "./address.js";
import { kindWords } from "./changes.js";
import { badge, emptyState } from "./controls.js";
import { code, div, el, span } from "./dom.js";
import { noteLabels } from "./notes.js";
import { ago, capitalized, time } from "./words.js";

const PAGE = 50;

/** @param {Incident} incident */
export function incidentTitle({ raised }) {
  return capitalized(kindWords(raised.kind));
}

/** @param {Incident} incident */
export function incidentBadges({ raised, state, mutedUntil, backSince }) {
  return [
    state === "open" ? badge(raised.severity, raised.severity) : badge("plain", state),
    backSince && badge(raised.severity, ["back since ", time(backSince)]),
    mutedUntil && badge("plain", ["muted until ", time(mutedUntil)]),
  ];
}

/** The page shows the producer and the start by themselves. @param {Alert} alert */
export function finding({ message, producer }) {
  const said = message.replace(/; since [\d:T-]+Z$/, "");
  return producer === undefined ? said : said.replace(/^producer "(?:[^"\\]|\\.)*": /, "");
}

/** @param {Incident[]} incidents @param {boolean} namesTopics */
export function incidentList(incidents, namesTopics) {
  const items = incidents.map((incident) => {
    const { raised, state, mutedUntil, topic } = incident;
    return el(
      "li",
      { class: `incident ${state === "open" && !mutedUntil ? raised.severity : "plain"}` },
      div(
        "line",
        el(
          "a",
          { class: "name", href: incidentHref(incident) },
          incidentTitle(incident),
          namesTopics && ` in ${topic}`,
        ),
        incidentBadges(incident),
        raised.producer !== undefined && span("muted", "from ", code(raised.producer)),
        noteLabels(raised),
        span("spring"),
        span("muted small", `Incident ${incident.incident}, began `, ago(raised.since ?? raised.time)),
      ),
      div("what", finding(raised)),
    );
  });
  return el("ul", { class: "card incidents" }, items);
}

/** @type {Tab} */
export async function incidentsTab(entry, address) {
  const { before } = address.state;
  /** @type {Incident[]} */
  const incidents = await entry.get("incidents", { before, limit: PAGE + 1 });
  if (incidents.length === 0) return emptyState("No incident", "No alert has been raised here.");
  return [
    incidentList(incidents.slice(0, PAGE), false),
    div(
      "pager",
      before && el("a", { class: "button", href: entryHref(entry, "incidents") }, "Latest"),
      incidents.length > PAGE &&
        el("a", { class: "button", href: href(address, { before: incidents[PAGE - 1].incident }) }, "Earlier"),
    ),
  ];
}
