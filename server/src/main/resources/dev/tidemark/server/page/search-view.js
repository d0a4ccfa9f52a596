// The fields and notes that match a search, across the whole catalog.
import { entryHref } from "./address.js";
import { get } from "./api.js";
import { emptyState, pageOf, pager, table } from "./controls.js";
import { div, el, span } from "./dom.js";
import { noteLabels } from "./notes.js";
import { kindName } from "./shares.js";
import { count } from "./words.js";

const PAGE = 50;
const ADVICE = "Type words from names or notes, a path such as customer.id, a #tag or an @owner.";

/** @type {View} */
export async function searchView(address, signal) {
  const q = (address.state.q ?? "").trim();
  const heading = el("h1", {}, "Search");
  if (!q) return [heading, emptyState("Search the whole catalog", ADVICE)];

  /** @type {{total: number, hits: Hit[]}} */
  const { total, hits } = await get("api/v1/search", { q, ...pageOf(address, PAGE) }, signal);
  const rows = hits.map((hit) => [
    el(
      "a",
      { class: "path", href: entryHref(hit, "", { path: hit.path === "$" ? "" : hit.path }) },
      hit.path === "$" ? span("name", marked(hit.name, q)) : marked(hit.path, q),
    ),
    hit.path !== "$" && hit.kind && kindName(hit.kind),
    div("line", span("name", hit.name), span("muted small", hit.type)),
    div("line", hit.description && span("muted clip", marked(hit.description, q)), noteLabels(hit)),
  ]);
  return [
    div("title", heading, el("span", { class: "muted", role: "status" }, `${count(total, "result")} for “${q}”`)),
    total === 0
      ? emptyState("Nothing matches", ADVICE)
      : div("card", table(["Field", "Type", "In", "Notes"], rows, "hits")),
    pager(address, PAGE, total),
  ];
}

/** @param {string} text @param {string} q @returns {Content} */
function marked(text, q) {
  const words = [q, ...q.split(/\s+/)].map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(${words.join("|")})`, "i")).map((part, i) => (i % 2 ? el("mark", {}, part) : part));
}
