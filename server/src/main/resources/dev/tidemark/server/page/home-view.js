// The first page: what is wrong now, worst first, and then what has changed lately.
import { href } from "./address.js";
import { get } from "./api.js";
import { entryTable, firstSteps } from "./catalog-view.js";
import { pageOf, pager, section } from "./controls.js";
import { div, el, fill, span } from "./dom.js";
import { incidentList } from "./incidents.js";
import { newsBox } from "./news.js";
import { count, number, time } from "./words.js";

const PAGE = 25;
/** A large store is served from a snapshot. Asking for one that is this old has the server read the next. */
const STALE_MILLIS = 5000;

/** @type {View} */
export async function homeView(address, signal) {
  /** @returns {Promise<Home>} */
  const read = () => get("ui/data/home", pageOf(address, PAGE), signal);
  const first = await read();
  const heading = el("h1");
  const facts = div("facts");
  const body = div("list");
  let shown = "";

  /** @param {Home} home */
  function draw(home) {
    shown = essence(home);
    const open = home.total - home.muted;
    const calm = home.muted > 0 ? "Every incident is muted" : "No open incident";
    fill(heading, open > 0 ? count(open, "open incident") : calm);
    fill(
      facts,
      home.breaking > 0 && span("breaking toned", `${number(home.breaking)} breaking`),
      home.muted > 0 && span("", `${number(home.muted)} muted`),
      span("", count(home.topics, "topic")),
      span("", "As of ", time(home.asOf)),
    );
    fill(body, content(home, address));
  }

  /** A page on a wall follows by itself, but nothing moves under somebody who is choosing a link. */
  async function follow() {
    const home = await read();
    const inUse = body.contains(document.activeElement) || body.querySelector("a:hover");
    if (inUse) return essence(home) !== shown && "The incidents or the changes are no longer these.";
    draw(home);
    document.title = `${heading.textContent} · Tidemark`;
    return false;
  }

  draw(first);
  return [
    div("title", heading, facts),
    body,
    newsBox(follow, signal, Date.now() - Date.parse(first.asOf) > STALE_MILLIS),
  ];
}

/** @param {Home} home */
function essence(home) {
  return JSON.stringify({ ...home, asOf: "" });
}

/** @param {Home} home @param {Address} address */
function content({ incidents, total, changed, unreadable }, address) {
  const loud = incidents.filter((incident) => !incident.mutedUntil);
  const muted = incidents.filter((incident) => incident.mutedUntil);
  return [
    unreadable > 0 &&
      el(
        "p",
        { class: "notice breaking" },
        `Part of the store cannot be read, which may hide incidents of ${count(unreadable, "topic")}. `,
        el("a", { href: href({ view: "catalog" }) }, "See why"),
      ),
    loud.length > 0 && incidentList(loud, true),
    muted.length > 0 && section("Muted", incidentList(muted, true)),
    pager(address, PAGE, total),
    changed.length > 0 ? section("Recent changes", entryTable(changed)) : total === 0 && firstSteps("topic"),
    el("p", {}, el("a", { href: href({ view: "catalog" }) }, "All topics, tables and subjects")),
  ];
}
