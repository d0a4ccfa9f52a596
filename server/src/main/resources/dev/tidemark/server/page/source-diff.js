// The lines in which two versions of a subject's source differ. They show what no tree can: defaults, limits and docs.
import { div, el } from "./dom.js";
import { indented } from "./text-box.js";
import { count } from "./words.js";

const CONTEXT = 2;
const MOST_LINES = 400;
/** Beyond this many pairs of lines, the whole of the part that differs counts as replaced. */
const MOST_PAIRS = 4_000_000;
const SIGNS = { added: "+", removed: "−", same: " " };

/** @param {Source} source */
export function sourceText({ schema, schemaType }) {
  return schemaType === "PROTOBUF" ? schema : indented(schema);
}

/** Keeps the longest run of lines that both have in order. @param {string[]} before @param {string[]} after */
function align(before, after) {
  let head = 0;
  while (head < before.length && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < Math.min(before.length, after.length) - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, now] = [before, after].map((lines) => lines.slice(head, lines.length - tail));
  const width = now.length + 1;
  const comparable = old.length * now.length <= MOST_PAIRS;
  const shared = new Uint32Array(comparable ? (old.length + 1) * width : 0);
  for (let i = old.length - 1; comparable && i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      const at = i * width + j;
      shared[at] = old[i] === now[j] ? shared[at + width + 1] + 1 : Math.max(shared[at + width], shared[at + 1]);
    }
  }
  /** @type {(text: string) => {change: keyof typeof SIGNS, text: string}} */
  const same = (text) => ({ change: "same", text });
  const lines = before.slice(0, head).map(same);
  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    if (comparable && i < old.length && old[i] === now[j]) {
      lines.push(same(old[i++]));
      j++;
    } else if (
      j === now.length ||
      (i < old.length && (!comparable || shared[(i + 1) * width + j] >= shared[i * width + j + 1]))
    ) {
      lines.push({ change: "removed", text: old[i++] });
    } else {
      lines.push({ change: "added", text: now[j++] });
    }
  }
  return lines.concat(before.slice(before.length - tail).map(same));
}

/** @param {Entry} entry @param {number} from @param {number} to */
export async function sourceDiff(entry, from, to) {
  /** @type {Source[]} */
  const sources = await Promise.all([from, to].map((version) => entry.get("source", { version })));
  const [before, after] = sources.map((source) => [
    ...sourceText(source).split("\n"),
    ...(source.references ?? []).map(
      ({ name, subject, version }) => `${name} refers to version ${version} of ${subject}`,
    ),
    ...indented(JSON.stringify({ metadata: source.metadata, ruleSet: source.ruleSet }))
      .split("\n")
      .slice(1, -1),
  ]);
  const all = align(before, after);
  const near = all.map((_, i) =>
    all.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(({ change }) => change !== "same"),
  );
  const shown = all.flatMap((line, i) => (near[i] ? [{ ...line, afterGap: i > 0 && !near[i - 1] }] : []));
  if (shown.length === 0) return el("p", { class: "muted" }, "The two sources are the same.");
  return div(
    "card source-diff",
    shown
      .slice(0, MOST_LINES)
      .map(({ change, text, afterGap }) => div(`${change}${afterGap ? " after-gap" : ""}`, `${SIGNS[change]} ${text}`)),
    shown.length > MOST_LINES && div("muted", `and ${count(shown.length - MOST_LINES, "more line")}`),
  );
}
