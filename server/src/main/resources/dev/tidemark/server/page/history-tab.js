// The timeline of versions, newest first.
import { revertButton } from "./actions.js";
import { entryHref } from "./address.js";
import { asShown, changeList, kindWords } from "./changes.js";
import { badge, failure, pageOf, pager } from "./controls.js";
import { div, el, fill, span } from "./dom.js";
import { sourceDiff } from "./source-diff.js";
import { count, time } from "./words.js";

const PAGE = 20;

/** @type {Tab} */
export async function historyTab(entry, address) {
  /** @type {Version[]} */
  const versions = await entry.get("versions", pageOf(address, PAGE));
  return [
    el(
      "ol",
      { class: "timeline" },
      versions.map((version) => step(entry, version)),
    ),
    pager(address, PAGE, entry.versions.length),
  ];
}

/** @param {Entry} entry @param {Version} version */
function step(
  entry,
  { version, time: instant, id, author, changes: listed, changesOmitted, changesHidden, compatibility },
) {
  const changes = listed.map((change) => asShown(entry, change));
  const first = version === entry.versions[0];
  const severity = ["breaking", "warning"].find((level) => changes.some((change) => change.severity === level));
  const diff = entryHref(entry, "diff", { to: version });
  return el(
    "li",
    { class: severity ?? "info" },
    div(
      "line",
      el("h2", {}, el("a", { href: entryHref(entry, "", { version }) }, `Version ${version}`)),
      id !== undefined && span("muted", `id ${id}`),
      instant && span("muted", time(instant)),
      author && span("muted author", `by ${author}`),
      entry.type !== "subject" && changes.some(({ kind }) => kind === "REVERTED") && badge("plain", "revert"),
      span("spring"),
      !first && compatibility && span("muted small", verdict(compatibility)),
      !first && el("a", { href: diff }, "Diff"),
      entry.mayWrite && version !== entry.versions.at(-1) && revertButton(entry, version),
    ),
    changes.length === 0
      ? withoutChanges(entry, version, changesHidden)
      : div(
          "card",
          changeList(changes, (path) => entryHref(entry, "", { version, path })),
        ),
    changesOmitted !== undefined &&
      el("p", {}, el("a", { href: diff }, `See all ${count(changes.length + changesOmitted, "change")}`)),
  );
}

/** @param {Entry} entry @param {number} version @param {boolean} [hidden] */
function withoutChanges(entry, version, hidden) {
  const before = entry.versions.findLast((each) => each < version);
  if (before === undefined) return el("p", { class: "muted" }, "The first schema.");
  if (hidden) return el("p", { class: "muted" }, "It refers to a subject that you may not read.");
  if (entry.type !== "subject") return el("p", { class: "muted" }, "No field or type changed.");
  const box = div("");
  sourceDiff(entry, before, version)
    .catch(failure)
    .then((lines) => fill(box, lines));
  return box;
}

/** @param {NonNullable<Version["compatibility"]>} compatibility */
function verdict({ backward, forward, hive }) {
  const ways = [backward && "backward", forward && "forward"].filter(Boolean).join(" and ");
  return `${ways || "not"} compatible${hive === "none" ? "" : ` · Hive: ${kindWords(hive)}`}`;
}
