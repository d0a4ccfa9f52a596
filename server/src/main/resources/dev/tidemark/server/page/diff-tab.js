// Any two versions, as one coloured tree, and the changes between them with their witnesses.
import { entryHref, go } from "./address.js";
import { changeList } from "./changes.js";
import { badge, emptyState, pageOf, pager, versionChoice } from "./controls.js";
import { div, el, span } from "./dom.js";
import { overlay, signature } from "./path-diff.js";
import { linkRows, reveal, showAll } from "./paths.js";
import { Tree } from "./tree.js";
import { number } from "./words.js";

const PAGE = 200;
const SIGNS = { added: "+", removed: "−", changed: "~" };

/** @type {Tab} */
export async function diffTab(entry, address) {
  const { versions } = entry;
  const to = Number(address.state.to ?? address.state.version ?? versions.at(-1));
  const from = Number(address.state.from ?? versions.findLast((version) => version < to) ?? to);
  if (versions.length === 1) {
    return emptyState("There is only one version", "A diff will be here once the schema has changed.");
  }
  const whole = address.state.show === "all";
  /** @type {[Paths, Paths, {total: number, changes: Change[]} | false]} */
  const [before, after, listed] = await Promise.all([
    entry.get("paths", { version: from }),
    entry.get("paths", { version: to }),
    entry.type !== "subject" && from < to && entry.get("changes", { from, to, ...pageOf(address, PAGE) }),
  ]);
  const nodes = overlay(linkRows(before.rows)[0], linkRows(after.rows)[0]);
  // What lies inside an added or a removed field is no change of its own.
  const changed = nodes.filter(({ change, parent }) => change === "changed" || (change && change !== parent?.change));

  const toolbar = div(
    "toolbar",
    versionChoice("from", "From", entry, from, (chosen) => go({ from: chosen, to, page: "" })),
    versionChoice("to", "To", entry, to, (chosen) => go({ from, to: chosen, page: "" })),
    Object.keys(SIGNS).map((change) => {
      const many = changed.filter((node) => node.change === change).length;
      return many > 0 && badge(change, `${number(many)} ${change}`);
    }),
    span("spring"),
    el(
      "label",
      {},
      el("input", { id: "whole", type: "checkbox", checked: whole, onchange: () => go({ show: whole ? "" : "all" }) }),
      "Show unchanged fields",
    ),
  );
  if (changed.length === 0 && !whole) {
    const advice =
      entry.type === "subject" && from !== to ? " Their sources can still differ in defaults, symbols or limits." : "";
    return [
      toolbar,
      emptyState("No difference", `Versions ${from} and ${to} have the same fields and types.${advice}`),
    ];
  }
  return [
    toolbar,
    div(
      "card schema diff",
      div("row heading", span("key", "Field"), span("side", `Version ${from}`), span("side", `Version ${to}`)),
      treeOf(nodes, changed, whole),
    ),
    listed &&
      listed.total > 0 && [
        el("h2", { class: "section" }, "Changes, and the first record that showed each"),
        div(
          "card",
          changeList(listed.changes, (path) => entryHref(entry, "", { version: to, path })),
        ),
        pager(address, PAGE, listed.total),
      ],
  ];
}

/** @param {PathNode[]} nodes @param {PathNode[]} changed @param {boolean} whole */
function treeOf(nodes, changed, whole) {
  showAll(nodes);
  if (!whole) {
    for (const node of nodes) node.shown = node.change !== undefined;
  }
  for (const node of changed) reveal(node);
  for (const node of nodes) node.open &&= node.children.some((child) => child.shown);
  const tree = new Tree("Diff", nodes, cells, () => {});
  tree.refresh();
  return tree.element;
}

/** @param {PathNode} node */
function cells({ row, before, change }) {
  return {
    beside: change && el("span", { class: "sign", role: "img", "aria-label": change }, SIGNS[change]),
    cells: [side("old", before), side("new", change === "removed" ? undefined : row)],
  };
}

/** @param {string} which @param {Row | undefined} row */
function side(which, row) {
  const text = row && signature(row);
  return el("span", { class: `side ${which}`, title: text }, text);
}
