// The small parts that several views share.
import { href } from "./address.js";
import { div, el, span } from "./dom.js";
import { number } from "./words.js";

/** @param {string} text @param {() => void} onclick @param {Attributes} attributes */
export function button(text, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, text);
}

/** @param {string} tone @param {Content} text */
export function badge(tone, text) {
  return span(`badge ${tone}`, text);
}

/**
 * @param {string} id @param {string} label @param {[value: string | number, text: string][]} options
 * @param {string | number} chosen @param {(value: string) => void} choose
 */
export function choice(id, label, options, chosen, choose) {
  const select = el(
    "select",
    { id, onchange: () => choose(select.value) },
    options.map(([value, text]) => el("option", { value, selected: String(value) === String(chosen) }, text)),
  );
  return el("label", {}, label, select);
}

/** @param {string} id @param {string} label @param {Entry} entry @param {number} chosen @param {(value: string) => void} choose */
export function versionChoice(id, label, { versions }, chosen, choose) {
  /** @type {[number, string][]} */
  const options = versions.toReversed().map((version, i) => [version, i === 0 ? `${version} (latest)` : `${version}`]);
  return choice(id, label, options, chosen, choose);
}

/** @param {string} label @param {string} classes @param {{id: string, text: Content, href: string, current: boolean}[]} items */
export function links(label, classes, items) {
  return el(
    "nav",
    { class: classes, "aria-label": label },
    items.map((item) => el("a", { id: item.id, href: item.href, "aria-current": item.current && "page" }, item.text)),
  );
}

/** Returns the part of a list that an address asks for. @param {Address} address @param {number} limit */
export function pageOf(address, limit) {
  const page = Math.max(1, Number.parseInt(address.state.page, 10) || 1);
  return { offset: (page - 1) * limit, limit };
}

/** @param {Address} address @param {number} size @param {number} total */
export function pager(address, size, total) {
  const { offset } = pageOf(address, size);
  const page = offset / size + 1;
  /** @param {string} text @param {number} to @param {boolean} exists */
  const step = (text, to, exists) =>
    el("a", { class: "button", href: exists && href(address, { page: to > 1 ? to : "" }) }, text);
  return (
    (total > size || offset > 0) &&
    el(
      "nav",
      { class: "pager", "aria-label": "Pages" },
      offset < total &&
        span("muted", `${number(offset + 1)}–${number(Math.min(total, offset + size))} of ${number(total)}`),
      step("Previous", Math.min(page - 1, Math.ceil(total / size)), page > 1),
      step("Next", page + 1, offset + size < total),
    )
  );
}

/** @param {string[]} headings @param {Content[][]} rows @param {string} classes */
export function table(headings, rows, classes) {
  return el(
    "table",
    { class: classes },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        headings.map((heading) => el("th", { scope: "col" }, heading)),
      ),
    ),
    el(
      "tbody",
      {},
      rows.map((cells) =>
        el(
          "tr",
          {},
          cells.map((cell) => el("td", {}, cell)),
        ),
      ),
    ),
  );
}

/** @param {string} title @param {Content} advice @param {string} [commands] */
export function emptyState(title, advice, commands) {
  return div("card empty", el("h2", {}, title), el("p", {}, advice), commands && el("pre", { tabindex: 0 }, commands));
}

/** @param {unknown} error */
export function failure(error) {
  return el("p", { class: "notice breaking", role: "alert" }, error instanceof Error ? error.message : String(error));
}

/** @param {Content} title @param {Content[]} content */
export function section(title, ...content) {
  return el("section", { class: "part" }, el("h2", {}, title), content);
}
