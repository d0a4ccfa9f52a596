// A schema's tree, with its filter and the panel of the selected field.
import { remember } from "./address.js";
import { badge, button } from "./controls.js";
import { div, el, fill, settled, span } from "./dom.js";
import { fieldPanel, missingPanel } from "./field-panel.js";
import { conflicts, findNode, linkRows, matcher, showAll, showOnly } from "./paths.js";
import { kindName, presenceBar, sharesBar } from "./shares.js";
import { Tree } from "./tree.js";
import { count, number, percent } from "./words.js";

/**
 * @param {Paths} schema @param {Address} address @param {AbortSignal} signal
 * @param {Content} controls go first in the toolbar @param {Entry} [entry] unless the schema is stored nowhere
 */
export function schemaBrowser(schema, address, signal, controls, entry) {
  const nodes = linkRows(schema.rows);
  // In a declared schema, several kinds are a union that somebody meant.
  const declared = entry?.type === "subject";
  const conflicted = declared ? [] : nodes.filter((node) => conflicts(node.row).length > 0);
  // What has stopped is known of the present only.
  const isLatest = schema.version === entry?.versions.at(-1);
  const stoppedPaths = (isLatest && entry?.activity?.stopped) || {};
  /** @type {Map<PathNode | undefined, string | undefined>} */
  const stopped = new Map();
  for (const node of nodes) stopped.set(node, stoppedPaths[node.path] ?? stopped.get(node.parent));
  const marks = {
    declared,
    hiding: ancestors(conflicted),
    alerted: nodesAt(
      entry?.incidents.flatMap(({ state, raised }) => (state === "open" ? [raised.path, raised.to] : [])),
    ),
    stopped,
    noted: noted(),
  };
  const details = div("details");
  const panel = el(
    "aside",
    { class: "card panel", "aria-label": "Selected field", tabindex: -1 },
    button("Close", closePanel, { class: "close" }),
    details,
  );
  const status = el("span", { class: "muted", role: "status" });
  const tree = new Tree("Schema", nodes, (node) => cells(node, marks), settled(100, showSelected, signal), openPanel);
  /** The node that the panel describes. @type {PathNode | undefined} */
  let described;
  // Tab must not land on a panel that is about to be replaced.
  tree.element.addEventListener("keydown", (event) => event.key === "Tab" && showSelected());
  // A note's form takes this key for itself.
  panel.addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && closePanel());

  /** Where the panel has no room beside the tree, it slides over it. @param {boolean} takesFocus */
  function openPanel(takesFocus) {
    showSelected();
    panel.classList.add("sheet");
    if (takesFocus) panel.focus();
  }

  function closePanel() {
    panel.classList.remove("sheet");
    tree.element.focus({ preventScroll: true });
  }

  /** @param {Iterable<string | undefined>} paths */
  function nodesAt(paths = []) {
    return new Set([...paths].map((path) => findNode(nodes, path ?? "")));
  }

  function noted() {
    return nodesAt(entry?.notes?.keys());
  }

  function onSaved() {
    marks.noted = noted();
    tree.refresh();
  }

  /** @param {PathNode} node */
  function describe(node) {
    described = node;
    fill(details, fieldPanel(node, onSaved, entry, stopped.get(node)));
  }

  function showSelected() {
    if (described === tree.selected) return;
    remember(address, { path: tree.selected.parent ? tree.selected.path : "" });
    describe(tree.selected);
  }

  function applyFilter() {
    const text = filter.value.trim().toLowerCase();
    const size = [count(nodes.length, "path"), schema.records ? ` · ${count(schema.records, "record")}` : ""];
    if (text || onlyConflicts.checked) {
      const wanted = new Set(onlyConflicts.checked ? conflicted : nodes.slice(1));
      const matches = matcher(text);
      const found = showOnly(nodes, (node) => wanted.has(node) && matches(node));
      fill(status, `${number(found)} of `, size[0]);
    } else {
      showAll(nodes);
      fill(status, size);
    }
  }

  function refilter() {
    applyFilter();
    tree.refresh();
    remember(address, { find: filter.value, only: onlyConflicts.checked ? "conflicts" : "" });
  }

  const filter = el("input", {
    id: "find",
    type: "search",
    value: address.state.find,
    placeholder: "Filter fields",
    "aria-label": "Filter fields",
    oninput: settled(60, refilter, signal),
  });
  const checked = address.state.only === "conflicts" && conflicted.length > 0;
  const onlyConflicts = el("input", { id: "only-conflicts", type: "checkbox", checked, onchange: refilter });

  applyFilter();
  const path = address.state.path ?? "$";
  const selected = findNode(nodes, path);
  tree.show(selected ?? nodes[0]);
  if (selected) describe(selected);
  else fill(details, missingPanel(path, entry));
  panel.classList.toggle("sheet", path !== "$");

  return [
    div(
      "toolbar",
      controls,
      span("spring"),
      conflicted.length > 0 && el("label", {}, onlyConflicts, `Conflicts only (${number(conflicted.length)})`),
      filter,
    ),
    div(
      "split",
      div(
        schema.records ? "card schema counted" : "card schema",
        div(
          "foot",
          status,
          span("spring"),
          button("Expand all", () => tree.foldAll(true), { id: "expand", class: "quiet" }),
          button("Collapse all", () => tree.foldAll(false), { id: "collapse", class: "quiet" }),
        ),
        div(
          "row heading",
          span("key", "Field"),
          span("type", "Type"),
          span("presence", "Presence"),
          span("shares", "Type shares"),
        ),
        tree.element,
      ),
      panel,
    ),
  ];
}

/** @param {PathNode[]} nodes */
function ancestors(nodes) {
  /** @type {Set<PathNode>} */
  const found = new Set();
  for (const node of nodes) {
    for (let above = node.parent; above && !found.has(above); above = above.parent) found.add(above);
  }
  return found;
}

/**
 * @param {PathNode} node
 * @param {{declared: boolean, stopped: Map<PathNode | undefined, string | undefined>} & Record<"hiding" | "alerted" | "noted", Set<PathNode | undefined>>} marks
 */
function cells(node, { declared, hiding, alerted, noted, stopped }) {
  const { row } = node;
  const others = conflicts(row);
  const nullable = row.type !== "null" && row.kinds.some(({ kind }) => kind === "null");
  /** @param {string} classes @param {string} words */
  const mark = (classes, words) => el("span", { class: classes, role: "img", title: words, "aria-label": words });
  return {
    dimmed: Boolean(stopped.get(node)),
    beside: [
      !node.open && node.children.length > 0 && span("count", number(node.children.length)),
      node.parent && noted.has(node) && mark("noted", "has notes"),
      !declared && others.length > 0 && badge("breaking", "conflict"),
      !node.open && hiding.has(node) && mark("dot breaking", "holds a conflict"),
      alerted.has(node) && badge("warning", "alert"),
      stopped.get(node) && !stopped.get(node.parent) && badge("plain", "stopped"),
      row.partition && badge("info", "partition"),
    ],
    cells: [
      span(
        "type",
        kindName(row.type, row.declared ?? row.typeName),
        !row.declared && [...others, ...(nullable ? ["null"] : [])].map((kind) => [" | ", kindName(kind)]),
      ),
      span(
        "presence",
        row.presence === undefined
          ? row.required !== undefined && span("muted", row.required ? "required" : "optional")
          : [presenceBar(row.presence), span(row.presence < 1 ? "share" : "share muted", percent(row.presence))],
      ),
      span("shares", sharesBar(row)),
    ],
  };
}
