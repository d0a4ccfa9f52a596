// A subject's upcaster chain: each step with its operations and the registry's verdict.
import { encodeName, entryHref, go } from "./address.js";
import { get } from "./api.js";
import { badge, emptyState, versionChoice } from "./controls.js";
import { code, div, el, span } from "./dom.js";
import { indented, textBox } from "./text-box.js";

/** @type {Record<string, string>} */
const TONES = { verified: "added", pending: "info", unverifiable: "warning", wrong: "breaking" };

/** @type {Tab} */
export async function chainTab(entry, address, signal) {
  const { chains = [] } = entry;
  const route = `subjects/${encodeName(entry.name)}/chains`;
  if (chains.length === 0) {
    return emptyState(
      "No upcaster chain",
      "A chain turns the records of one version into those of another. Write one, and register it:",
      `curl '${location.origin}${location.pathname}${route.replaceAll("'", "%27")}' \\\n  -H 'Content-Type: application/json' -d @chain.json`,
    );
  }
  /** @type {{version: number, chain: string, steps: StepVerdict[]}} */
  const { version, chain, steps } = await get(`${route}/${encodeName(address.state.chain ?? "latest")}`, {}, signal);
  const declared = parseExactly(chain);
  /** @type {{from: number, ops: {op: string}[]}[]} */
  const written = declared.steps;
  return [
    div(
      "toolbar",
      versionChoice("chain", "Chain", { ...entry, versions: chains }, version, (chosen) => go({ chain: chosen })),
      declared.versionHeader && span("muted", "A record's version is in the header ", code(declared.versionHeader)),
      declared.versionField && span("muted", "A record's version is in ", code(declared.versionField)),
    ),
    el(
      "ol",
      { class: "timeline" },
      // The verdicts are in order of version, and the text is in whichever order it was written.
      steps.map((verdict) =>
        step(entry, verdict, written.find(({ from }) => Number(JSON.stringify(from)) === verdict.from)?.ops ?? []),
      ),
    ),
    textBox(indented(chain), `${entry.name}.chain.json`),
  ];
}

/** Keeps each number's own digits, which a double would round. @param {string} json */
function parseExactly(json) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const exactly = (_, value, context) => (typeof value === "number" && context ? JSON.rawJSON(context.source) : value);
  return JSON.parse(json, exactly);
}

/** @param {Entry} entry @param {StepVerdict} verdict @param {{op: string}[]} operations */
function step(entry, { from, to, status, reasons, reasonsDown, lossesUp, lossesDown }, operations) {
  /** @param {string} label @param {string[]} texts */
  const remarks = (label, texts) => texts.map((text) => el("p", { class: "muted small" }, label, text));
  const items = operations.map(({ op, ...settings }) =>
    el(
      "li",
      {},
      badge("plain", op),
      div(
        "line",
        Object.entries(settings).map(([name, value]) =>
          span(
            "",
            span("muted", `${name} `),
            code(typeof value === "string" && value.startsWith("$") ? value : JSON.stringify(value)),
          ),
        ),
      ),
    ),
  );
  const comparable = entry.versions.includes(from) && entry.versions.includes(to);
  return el(
    "li",
    { class: TONES[status] },
    div(
      "line",
      el("h2", {}, `Version ${from} → ${to}`),
      badge(TONES[status], status),
      span("spring"),
      comparable && el("a", { href: entryHref(entry, "diff", { from, to }) }, "Diff"),
    ),
    items.length > 0 && div("card", el("ul", { class: "changes" }, items)),
    remarks("", reasons),
    remarks("Going down: ", reasonsDown),
    remarks("Lost going up: ", lossesUp),
    remarks("Lost going down: ", lossesDown),
  );
}
