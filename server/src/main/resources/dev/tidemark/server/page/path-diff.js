// Lays two schemas over each other, as one tree whose nodes say how they differ.
import { addNode } from "./paths.js";

/** Describes all that a diff compares at one path. @param {Row} row */
export function signature(row) {
  const others = row.kinds.map(({ kind }) => kind).filter((kind) => kind !== row.type);
  return (
    (row.declared ?? [row.typeName ?? row.type, ...others.toReversed()].join(" | ")) +
    (row.required === false ? ", optional" : "")
  );
}

/** @param {PathNode} oldRoot @param {PathNode} newRoot */
export function overlay(oldRoot, newRoot) {
  /** @type {PathNode[]} */
  const nodes = [];
  /** @type {{either: PathNode, before?: PathNode, after?: PathNode, parent?: PathNode}[]} */
  const stack = [{ either: newRoot, before: oldRoot, after: newRoot }];
  for (let pair = stack.pop(); pair; pair = stack.pop()) {
    const { either, before, after } = pair;
    const parent = addNode(nodes, either.row, pair.parent);
    parent.before = before?.row;
    if (!before) parent.change = "added";
    else if (!after) parent.change = "removed";
    else if (signature(before.row) !== signature(after.row)) parent.change = "changed";

    const unmatched = new Map(before?.children.map((child) => [child.row.step, child]));
    const kept = (after?.children ?? []).map((child) => {
      const old = unmatched.get(child.row.step);
      unmatched.delete(child.row.step);
      return { either: child, before: old, after: child, parent };
    });
    const gone = [...unmatched.values()].map((child) => ({ either: child, before: child, parent }));
    for (const next of [...kept, ...gone].reverse()) stack.push(next);
  }
  return nodes;
}
