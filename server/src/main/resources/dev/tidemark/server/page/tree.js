// A folding tree with the keyboard of an ARIA tree. Only the lines near the viewport exist as elements, in a flat
// list, so neither the width nor the depth of a schema makes it slow.
import { div, el, span } from "./dom.js";
import { reveal, unfolded } from "./paths.js";

const SPARE_LINES = 10;
const DEEPEST_INDENT = 14;
const TYPING_PAUSE_MILLIS = 700;

export class Tree {
  #nodes;
  #cells;
  #onSelect;
  #onOpen;
  /** A finger needs more room than a pointer. */
  #lineHeight = matchMedia("(pointer: coarse), (max-width: 760px)").matches ? 40 : 28;
  #canvas = div("canvas");
  /** @type {ReturnType<typeof unfolded>} */
  #lines = [];
  /** The lines that exist as elements, by their number. @type {Map<number, HTMLElement>} */
  #drawn = new Map();
  #at = 0;
  #typed = { text: "", time: 0 };

  /**
   * @param {string} label @param {PathNode[]} nodes
   * @param {(node: PathNode) => {beside?: Content, cells: Content, dimmed?: boolean}} cells @param {(node: PathNode) => void} onSelect
   * @param {(byKey: boolean) => void} onOpen is told when the details of the selected node are asked for
   */
  constructor(label, nodes, cells, onSelect, onOpen = () => {}) {
    this.#onOpen = onOpen;
    this.#nodes = nodes;
    this.#cells = cells;
    this.#onSelect = onSelect;
    this.selected = nodes[0];
    this.element = el(
      "div",
      { id: "tree", class: "tree", role: "tree", tabindex: 0, "aria-label": label },
      this.#canvas,
    );
    this.element.style.setProperty("--line", `${this.#lineHeight}px`);
    this.element.addEventListener("scroll", () => this.#draw());
    this.element.addEventListener("keydown", (event) => this.#press(event));
    // Not the click, which is lost if its line is drawn anew between the press and the release.
    this.element.addEventListener("mousedown", (event) => this.#point(event));
    // It has no height, and cannot scroll, until it is on the page.
    new ResizeObserver(() => this.#scrollToSelected(this.element.clientHeight / 2)).observe(this.element);
  }

  /** Selects a node without telling the listener, and unfolds the way to it. @param {PathNode} node */
  show(node) {
    this.selected = node;
    reveal(node);
    this.refresh();
  }

  /** Follows a change in what is unfolded, shown or marked. */
  refresh() {
    this.#drawn.clear();
    this.#canvas.replaceChildren();
    this.#lines = unfolded(this.#nodes[0]);
    const inSight = new Map(this.#lines.map((line, i) => [line.node, i]));
    let node = this.selected;
    while (node.parent && !inSight.has(node)) node = node.parent;
    this.#at = inSight.get(node) ?? 0;
    this.#canvas.style.height = `${this.#lines.length * this.#lineHeight}px`;
    this.#select(this.#at);
  }

  /** @param {boolean} open */
  foldAll(open) {
    for (const node of this.#nodes) node.open = open || node.depth === 0;
    this.refresh();
  }

  #draw() {
    const top = Math.floor(this.element.scrollTop / this.#lineHeight);
    const from = Math.max(0, top - SPARE_LINES);
    const to = Math.min(this.#lines.length, top + Math.ceil(innerHeight / this.#lineHeight) + SPARE_LINES);
    const wanted = Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);
    // A screen reader needs the selected line even when it has scrolled away.
    if (this.#at < from) wanted.unshift(this.#at);
    else if (this.#at >= to) wanted.push(this.#at);
    for (const [i, line] of this.#drawn) {
      if (!wanted.includes(i)) {
        line.remove();
        this.#drawn.delete(i);
      }
    }
    let next = null;
    for (const i of wanted.reverse()) {
      /** @type {HTMLElement} */
      const line = this.#drawn.get(i) ?? this.#canvas.insertBefore(this.#line(i), next);
      const selected = String(i === this.#at);
      if (line.ariaSelected !== selected) line.ariaSelected = selected;
      this.#drawn.set(i, line);
      next = line;
    }
    this.element.setAttribute("aria-activedescendant", `node-${this.selected.index}`);
  }

  /** @param {number} i */
  #line(i) {
    const { node, position, siblings } = this.#lines[i];
    const { beside, cells, dimmed } = this.#cells(node);
    const line = el(
      "div",
      {
        id: `node-${node.index}`,
        class: `row ${node.change ?? (dimmed ? "dimmed" : "")}`,
        role: "treeitem",
        "data-line": i,
        "aria-level": node.depth + 1,
        "aria-posinset": position,
        "aria-setsize": siblings,
        "aria-expanded": node.children.length > 0 && String(node.open),
      },
      div(
        "key",
        span("indent"),
        span("twist"),
        node.depth > DEEPEST_INDENT && span("depth", `${node.depth}`),
        span(node.row.required === undefined ? "text unnamed" : "text", node.row.label),
        beside,
      ),
      cells,
    );
    line.style.top = `${i * this.#lineHeight}px`;
    line.style.setProperty("--depth", `${Math.min(node.depth, DEEPEST_INDENT)}`);
    return line;
  }

  /** @param {number} i */
  #select(i) {
    this.#at = Math.max(0, Math.min(i, this.#lines.length - 1));
    const before = this.selected;
    this.selected = this.#lines[this.#at].node;
    this.#scrollToSelected();
    if (before !== this.selected) this.#onSelect(this.selected);
  }

  /** @param {number} margin how far past the edge a line that was out of sight is brought */
  #scrollToSelected(margin = 0) {
    const top = this.#at * this.#lineHeight;
    const { scrollTop, clientHeight } = this.element;
    if (top < scrollTop) this.element.scrollTop = top - margin;
    else if (top + this.#lineHeight > scrollTop + clientHeight)
      this.element.scrollTop = top + this.#lineHeight - clientHeight + margin;
    this.element.classList.toggle("scrolls", this.#lines.length * this.#lineHeight > clientHeight);
    this.#draw();
  }

  /** @param {PathNode[]} nodes @param {boolean} open */
  #fold(nodes, open) {
    for (const node of nodes) node.open = open;
    this.refresh();
  }

  /** @param {MouseEvent} event */
  #point(event) {
    const { target, detail, button } = event;
    if (button !== 0 || !(target instanceof Element)) return;
    const line = target.closest(".row");
    if (!line) return;
    event.preventDefault();
    this.element.focus({ preventScroll: true, focusVisible: false });
    this.#select(Number(line.getAttribute("data-line")));
    if (target.matches("[aria-expanded] .twist") || detail === 2) this.#fold([this.selected], !this.selected.open);
    else this.#onOpen(false);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const node = this.selected;
    const folds = node.children.length > 0;
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.#lineHeight) - 1);
    const toggle = () => this.#fold([node], !node.open);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowDown: () => this.#select(this.#at + 1),
      ArrowUp: () => this.#select(this.#at - 1),
      PageDown: () => this.#select(this.#at + page),
      PageUp: () => this.#select(this.#at - page),
      Home: () => this.#select(0),
      End: () => this.#select(this.#lines.length),
      ArrowRight: () => folds && (node.open ? this.#select(this.#at + 1) : toggle()),
      ArrowLeft: () =>
        folds && node.open ? toggle() : this.#select(this.#lines.findIndex((line) => line.node === node.parent)),
      Enter: folds ? toggle : () => this.#onOpen(true),
      " ": toggle,
      "*": () => this.#fold(node.parent?.children ?? [node], true),
    };
    const action = actions[event.key];
    if (action) action();
    else if (event.key.length === 1 && event.key !== "/") this.#typeAhead(event);
    else return;
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #typeAhead({ key, timeStamp }) {
    const goesOn = timeStamp - this.#typed.time < TYPING_PAUSE_MILLIS;
    const text = (goesOn ? this.#typed.text : "") + key.toLowerCase();
    this.#typed = { text, time: timeStamp };
    for (let step = text.length > 1 ? 0 : 1; step <= this.#lines.length; step++) {
      const i = (this.#at + step) % this.#lines.length;
      if (this.#lines[i].node.row.label.toLowerCase().startsWith(text)) {
        this.#select(i);
        return;
      }
    }
  }
}
