// Column charts of periods, with versions and incidents marked. They are boxes laid out by CSS, so they fit any width.
import { div, el, span } from "./dom.js";
import { localTime } from "./words.js";

/** @param {string} instant */
function shortTime(instant) {
  const date = new Date(instant);
  return `${date.toLocaleDateString("en", { month: "short", day: "numeric" })}, ${localTime(date).slice(11, 16)}`;
}

/** @param {string} classes @param {number} share of the chart's height */
export function piece(classes, share) {
  const element = span(classes);
  element.style.height = `${100 * share}%`;
  return share > 0 && element;
}

/** Returns the index of the period that holds an instant, or else of the nearest after it. @param {Period[]} periods @param {string} instant */
function indexAt(periods, instant) {
  const index = periods.findIndex((period) => instant < period.to);
  return index < 0 ? periods.length - 1 : index;
}

/**
 * @template {Period} P
 * @param {string} label what the chart shows, in words @param {P[]} periods oldest first
 * @param {(period: P) => {pieces: Content, words: string}} draw
 * @param {{versions?: Version[], incidents?: Incident[]}} marks
 */
export function columnChart(label, periods, draw, { versions = [], incidents = [] } = {}) {
  const start = periods[0].from;
  const columns = periods.map((period) => {
    const { pieces, words } = draw(period);
    return el(
      "span",
      { class: "column", title: `${shortTime(period.from)} to ${shortTime(period.to)}: ${words}` },
      pieces,
    );
  });
  // Breaking incidents are drawn last, over the others.
  for (const { raised, cleared } of incidents.toSorted((a, b) => b.raised.severity.localeCompare(a.raised.severity))) {
    if (cleared && cleared.time < start) continue;
    const last = cleared ? indexAt(periods, cleared.time) : periods.length - 1;
    for (const column of columns.slice(indexAt(periods, raised.since ?? raised.time), last + 1)) {
      column.className = `column marked ${raised.severity}`;
    }
  }
  for (const { version, time = "" } of versions) {
    if (time >= start) columns[indexAt(periods, time)].dataset.version = `v${version}`;
  }
  const middle = periods.length > 8 && periods[Math.floor(periods.length / 2)].from;
  return div(
    "chart",
    el("div", { class: "columns", role: "img", "aria-label": label }, columns),
    div(
      "axis",
      [start, middle, periods[periods.length - 1].to].map((instant) => instant && span("", shortTime(instant))),
    ),
  );
}

/** @param {[classes: string, text: string][]} items */
export function legend(items) {
  return div(
    "line small muted legend",
    items.map(([classes, text]) => span("", span(`swatch ${classes}`), text)),
  );
}
