// Kinds in their colours, and presence and type shares as bars.
import { el, span } from "./dom.js";
import { percent } from "./words.js";

/** @param {string} kind */
export function kindName(kind, name = kind) {
  return span(`kind kind-${kind}`, name);
}

/** @param {Row} row */
export function valueCount(row) {
  return row.kinds.reduce((sum, kind) => sum + kind.count, 0);
}

/** @param {string} classes @param {number} share */
function part(classes, share) {
  const element = span(classes);
  element.style.flexGrow = `${share * 1000}`;
  return share > 0 && element;
}

/** @param {[classes: string, share: number][]} parts */
export function shareBar(parts) {
  return span(
    "bar",
    parts.map(([classes, share]) => part(classes, share)),
  );
}

/** @param {number} share */
export function presenceBar(share) {
  return shareBar([
    [share < 1 ? "present" : "present always", share],
    ["absent", 1 - share],
  ]);
}

/** @param {Row} row */
export function sharesBar(row) {
  const values = valueCount(row);
  const kinds = row.kinds.toSorted((a, b) => b.count - a.count);
  const words = kinds.map(({ kind, count }) => `${kind} ${percent(count / values)}`).join(", ");
  return (
    values > 0 &&
    el(
      "span",
      { class: kinds.length > 1 ? "bar" : "bar uniform", role: "img", title: words, "aria-label": words },
      kinds.map(({ kind, count }) => part(`kind-${kind}`, count / values)),
    )
  );
}
