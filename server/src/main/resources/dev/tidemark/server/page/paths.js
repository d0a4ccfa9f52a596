// A schema as linked nodes. Nothing here recurses, since a schema can be thousands of levels deep.

/** Links the server's rows, in which each parent comes before its children. @param {Row[]} rows */
export function linkRows(rows) {
  /** @type {PathNode[]} */
  const nodes = [];
  for (const row of rows) addNode(nodes, row, nodes[row.parent]);
  return nodes;
}

/** @param {PathNode[]} nodes @param {Row} row @param {PathNode | undefined} parent */
export function addNode(nodes, row, parent) {
  /** @type {PathNode} */
  const node = {
    row,
    index: nodes.length,
    parent,
    children: [],
    depth: parent ? parent.depth + 1 : 0,
    path: (parent?.path ?? "") + row.step,
    open: false,
    shown: true,
  };
  parent?.children.push(node);
  nodes.push(node);
  return node;
}

/** @param {PathNode[]} nodes @param {string} path */
export function findNode(nodes, path) {
  /** @type {PathNode | undefined} */
  let node = path.startsWith("$") ? nodes[0] : undefined;
  for (const step of path.slice(1).match(/\.\w+|\.\*|\[\*]|\["(?:[^"\\]|\\.)*"]|./gs) ?? []) {
    node = node?.children.find((child) => child.row.step === step);
  }
  return node;
}

/**
 * Returns a test for the fields whose name holds a text, or whose path ends so, as in `customer.id` or `$.items[*].sku`.
 * @param {string} text in lower case @returns {(node: PathNode) => boolean}
 */
export function matcher(text) {
  const [last = text, ...outer] = text
    .split(/(?:^\$(?=[.[])|\.\*|\[\*]|\.)+/)
    .filter(Boolean)
    .reverse();
  return (node) => {
    const label = node.row.label.toLowerCase();
    let above = node.parent;
    /** @param {string} name */
    const isNextAbove = (name) => {
      while (above && above.row.required === undefined) above = above.parent;
      const found = above?.row.label.toLowerCase() === name;
      above = above?.parent;
      return found;
    };
    return label.includes(text) || (label.includes(last) && outer.every(isNextAbove));
  };
}

/** Shows only the nodes that match, the way to them, and what they hold. @param {PathNode[]} nodes @param {(node: PathNode) => boolean} matches */
export function showOnly(nodes, matches) {
  for (const node of nodes) {
    node.open = false;
    node.shown = false;
  }
  const found = nodes.filter(matches);
  for (const node of found) node.shown = true;
  for (const node of nodes) node.shown ||= node.parent?.shown ?? false;
  for (const node of found) reveal(node);
  nodes[0].shown = true;
  return found.length;
}

/** Shows everything: unfolded if there is little, else the first level. @param {PathNode[]} nodes */
export function showAll(nodes) {
  for (const node of nodes) {
    node.shown = true;
    node.open = nodes.length <= 200 || node.depth === 0;
  }
}

/** @param {PathNode} node */
export function reveal(node) {
  node.shown = true;
  for (let above = node.parent; above; above = above.parent) {
    above.shown = true;
    above.open = true;
  }
}

/** @param {Row} row */
export function conflicts(row) {
  return row.kinds.filter((kind) => kind.misfit).map((kind) => kind.kind);
}

/** Lists the nodes that are in sight, each with its place among its siblings. @param {PathNode} root */
export function unfolded(root) {
  const lines = [];
  const stack = [{ node: root, position: 1, siblings: 1 }];
  for (let line = stack.pop(); line; line = stack.pop()) {
    lines.push(line);
    const children = line.node.open ? line.node.children.filter((child) => child.shown) : [];
    for (let i = children.length - 1; i >= 0; i--) {
      stack.push({ node: children[i], position: i + 1, siblings: children.length });
    }
  }
  return lines;
}
