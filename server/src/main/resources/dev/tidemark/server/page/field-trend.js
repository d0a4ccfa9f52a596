// What one path has held: over time, and by producer.
import { incidentHref, topicHref } from "./address.js";
import { kindWords } from "./changes.js";
import { columnChart, legend, piece } from "./charts.js";
import { div, el, span } from "./dom.js";
import { kindName, shareBar } from "./shares.js";
import { ago, count, percent } from "./words.js";

const MOST_MARKS = 4;
export const BY_PRODUCER = "In each producer's last few thousand records, or since its incident began";

/** @param {Record<string, number>} kinds @param {number} whole */
function inWords(kinds, whole) {
  const shares = Object.entries(kinds).map(([kind, values]) => /** @type {const} */ ([kind, values / whole]));
  const missing = 1 - shares.reduce((sum, [, share]) => sum + share, 0);
  return [...shares, ...(missing > 1e-9 ? [/** @type {const} */ (["missing", missing])] : [])]
    .map(([kind, share]) => `${kind} ${percent(share)}`)
    .join(", ");
}

/** @param {PathPeriod} period */
function periodInWords({ kinds, chances }) {
  return chances > 0 ? `${inWords(kinds, chances)} of ${count(chances, "record")}` : "no record";
}

/** @param {string} topic @param {string} path @param {FieldActivity} field @param {boolean} linksMarks */
export function overTime(topic, path, field, linksMarks) {
  const { periods, versions, incidents } = field;
  if (periods.length === 0) return el("p", { class: "muted" }, "This is shown once a watch has read more records.");
  const kinds = [...new Set(periods.flatMap((period) => Object.keys(period.kinds)))];
  const label = `${path} at first: ${periodInWords(periods[0])}. Lately: ${periodInWords(periods[periods.length - 1])}.`;
  /** @param {PathPeriod} period */
  const draw = (period) => ({
    pieces: period.chances > 0 && [
      kinds.map((kind) => piece(`kind-${kind}`, (period.kinds[kind] ?? 0) / period.chances)),
      span("missing"),
    ],
    words: periodInWords(period),
  });
  return [
    columnChart(label, periods, draw, field),
    legend([...kinds.map((kind) => /** @type {[string, string]} */ ([`kind-${kind}`, kind])), ["missing", "missing"]]),
    el("p", { class: "muted small" }, "The older a column, the more time it spans."),
    linksMarks &&
      div(
        "line small marks",
        incidents
          .slice(0, MOST_MARKS)
          .map((incident) =>
            el(
              "a",
              { href: incidentHref(incident) },
              span(`dot ${incident.raised.severity}`),
              `Incident ${incident.incident}: ${kindWords(incident.raised.kind)}`,
            ),
          ),
        versions
          .slice(-MOST_MARKS)
          .map(({ version }) => el("a", { href: topicHref(topic, "diff", { to: version }) }, `Version ${version}`)),
      ),
  ];
}

/** @param {Producer} producer */
export function producerName({ producer }) {
  return producer === undefined ? span("muted", "(unnamed)") : span("path", producer);
}

/** Returns nothing unless records name their producers. @param {FieldActivity} field @param {string} [blamed] */
export function byProducer({ producers }, blamed) {
  const items = producers.map((producer) => {
    const { presence = 0, kinds = {} } = producer.holds ?? {};
    const shares = Object.entries(presence > 0 ? kinds : {}).map(
      ([kind, share]) => /** @type {[string, number]} */ ([kind, share * presence]),
    );
    return el(
      "li",
      { class: blamed !== undefined && producer.producer === blamed && "blamed" },
      div("line", producerName(producer), span("spring"), span("muted small", ago(producer.lastSeen))),
      shareBar([
        ...shares.map(([kind, share]) => /** @type {[string, number]} */ ([`kind-${kind}`, share])),
        ["absent", 1 - presence],
      ]),
      div(
        "line small",
        shares.map(([kind, share]) => span("", kindName(kind), ` ${percent(share)}`)),
        presence < 1 && span("muted", `missing ${percent(1 - presence)}`),
      ),
    );
  });
  return producers.some(({ producer }) => producer !== undefined) && el("ul", { class: "senders" }, items);
}
