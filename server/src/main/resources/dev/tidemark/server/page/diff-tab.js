// Any two versions, as one coloured tree, and the changes between them with their witnesses.
import { entryHref, go } from "./address.js";
import { asShown, changeList } from "./changes.js";
import { badge, emptyState, pageOf, pager, section, versionChoice } from "./controls.js";
import { div, el, span } from "./dom.js";
import { overlay, signature } from "./path-diff.js";
import { linkRows, reveal, showAll } from "./paths.js";
import { sourceDiff } from "./source-diff.js";
import { Tree } from "./tree.js";
import { number, time } from "./words.js";

const PAGE = 200;
const SIGNS = { added: "+", removed: "−", changed: "~" };

/** @type {Tab} */
export async function diffTab(entry, address) {
  const { versions } = entry;
  if (versions.length === 1) {
    return emptyState("There is only one version", "A diff will be here once the schema has changed.");
  }
  const { at, to: chosen = address.state.version } = address.state;
  const declared = entry.type === "subject";
  /** @type {Paths} */
  const after = await entry.get("paths", chosen ? { version: chosen } : { at });
  const to = after.version;
  const from = Number(address.state.from ?? versions.findLast((version) => version < to) ?? to);
  const whole = address.state.show === "all";
  /** @type {[Paths, {total: number, changes: Change[]} | false, Content]} */
  const [before, listed, sources] = await Promise.all([
    entry.get("paths", { version: from }),
    from < to && entry.get("changes", { from, to, ...pageOf(address, PAGE) }),
    declared && from !== to && sourceDiff(entry, from, to),
  ]);
  const nodes = overlay(linkRows(before.rows)[0], linkRows(after.rows)[0]);
  // What lies inside an added or a removed field is no change of its own.
  const changed = nodes.filter(({ change, parent }) => change === "changed" || (change && change !== parent?.change));

  const toolbar = div(
    "toolbar",
    versionChoice("from", "From", entry, from, (version) => go({ from: version, page: "" })),
    versionChoice("to", "To", entry, to, (version) => go({ from, to: version, at: "", version: "", page: "" })),
    at && !chosen && span("muted", "as of ", time(at)),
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
  return [
    toolbar,
    changed.length > 0 || whole
      ? div(
          "card schema diff",
          div("row heading", span("key", "Field"), span("side", `Version ${from}`), span("side", `Version ${to}`)),
          treeOf(nodes, changed, whole),
        )
      : !sources && emptyState("No difference", `Versions ${from} and ${to} have the same fields and types.`),
    listed &&
      listed.total > 0 &&
      section(
        declared ? "Changes, worst first" : "Changes, worst first, and the first record that showed each",
        div(
          "card",
          changeList(
            listed.changes.map((change) => asShown(entry, change)),
            (path) => entryHref(entry, "", { version: to, path }),
          ),
        ),
        pager(address, PAGE, listed.total),
      ),
    sources && section("In the source", sources),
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
