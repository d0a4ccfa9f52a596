// What somebody on call can do: dismiss or mute an incident, and revert a schema. Each first says what it will do.
import { Refusal, send, topicRoute } from "./api.js";
import { changeList } from "./changes.js";
import { button, choice, failure } from "./controls.js";
import { div, el, fill } from "./dom.js";
import { count, localTime } from "./words.js";

const MOST_CHANGES = 8;
const HOUR = 3_600_000;
/** @type {[number, string][]} */
const MUTE_HOURS = [
  [1, "1 hour"],
  [4, "4 hours"],
  [24, "1 day"],
  [168, "1 week"],
];

/** Returns why the user cannot change a topic here, unless they can. @param {Entry} entry */
export function obstacle({ name, mayWrite }) {
  if (!mayWrite) return "Your credentials may read this topic, but not change it.";
  return !topicRoute(name) && "A topic of this name can be changed only with the tidemark command.";
}

/**
 * With `mustBeRead`, the focus starts on Cancel, so that a second press of Enter does nothing.
 * @typedef {{title: string, body: Content, verb: string, mustBeRead?: boolean, act: () => Promise<unknown>}} Question
 */

/** @param {Entry} entry @param {string} method @param {string} path @param {object} body */
function call(entry, method, path, body = {}) {
  return send(method, `${topicRoute(entry.name)}/${path}`, {}, JSON.stringify(body));
}

/**
 * Returns a button that asks before it acts, and then has the view drawn anew.
 * @param {Entry} entry @param {string} id @param {string} text
 * @param {() => Question} question
 */
function action(entry, id, text, question) {
  const why = obstacle(entry);
  const opener = button(text, () => ask(opener, question()), { id, disabled: Boolean(why), title: why });
  return opener;
}

/** @param {HTMLElement} opener @param {Question} question */
function ask(opener, { title, body, verb, mustBeRead, act }) {
  const problem = div("problem");
  const form = el(
    "form",
    {},
    el("h2", { id: "question" }, title),
    body,
    problem,
    div(
      "line",
      el("button", { class: "primary" }, verb),
      button("Cancel", () => dialog.close(), { autofocus: mustBeRead }),
    ),
  );
  const dialog = el("dialog", { "aria-labelledby": "question" }, form);
  let outdated = false;
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (outdated) opener.dispatchEvent(new Event("refresh", { bubbles: true }));
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await act();
      dialog.close();
      opener.dispatchEvent(new Event("refresh", { bubbles: true }));
    } catch (error) {
      // Somebody else was first.
      outdated ||= error instanceof Refusal && error.status === 409;
      fill(problem, failure(error));
    } finally {
      form.ariaBusy = "false";
    }
  });
  opener.closest("main")?.append(dialog);
  dialog.showModal();
}

/** @param {Entry} entry @param {Incident} incident */
export function dismissButton(entry, { incident }) {
  return action(entry, "dismiss", "Dismiss", () => ({
    title: `Dismiss incident ${incident}?`,
    body: el(
      "p",
      {},
      "Do this if the change was meant. The incident clears, and its cause raises no alert unless it ends and comes back.",
    ),
    verb: "Dismiss",
    act: () => call(entry, "POST", `incidents/${incident}/dismiss`),
  }));
}

/** @param {Entry} entry @param {Incident} incident */
export function muteButton(entry, { incident, mutedUntil }) {
  if (mutedUntil) {
    return action(entry, "mute", "Unmute", () => ({
      title: `Unmute incident ${incident}?`,
      body: el("p", {}, "Its cause raises alerts again, starting with any that has been held back."),
      verb: "Unmute",
      act: () => call(entry, "DELETE", `incidents/${incident}/mute`),
    }));
  }
  return action(entry, "mute", "Mute", () => {
    const until = el("input", { id: "until", type: "datetime-local", required: true });
    /** @param {string | number} hours */
    const setHours = (hours) => {
      until.value = localTime(new Date(Date.now() + Number(hours) * HOUR)).slice(0, 16);
    };
    setHours(MUTE_HOURS[0][0]);
    return {
      title: `Mute incident ${incident}?`,
      body: [
        el(
          "p",
          {},
          "It stays open, and moves to the end of the list. If its cause comes and goes meanwhile, nobody is alerted. If it is back when the mute ends, they are.",
        ),
        div("toolbar", choice("hours", "For", MUTE_HOURS, MUTE_HOURS[0][0], setHours), el("label", {}, "Until", until)),
      ],
      verb: "Mute",
      act: () => call(entry, "PUT", `incidents/${incident}/mute`, { until: new Date(until.value).toISOString() }),
    };
  });
}

/** @param {Entry} entry @param {number} to */
export function revertButton(entry, to) {
  const from = entry.versions.at(-1);
  return action(entry, `revert-${to}`, `Revert to version ${to}`, () => {
    const undone = div("undone", el("p", { class: "muted" }, "Comparing the versions…"));
    /** @param {{total: number, changes: Change[]}} listed */
    const show = ({ total, changes }) =>
      fill(
        undone,
        el(
          "p",
          {},
          total === 0 ? `The schema is that of version ${to} already.` : `This undoes ${count(total, "change")}:`,
        ),
        total > 0 && div("card", changeList(changes)),
        total > changes.length && el("p", { class: "muted" }, `and ${total - changes.length} more`),
      );
    entry
      .get("changes", { from: to, to: from, limit: MOST_CHANGES })
      .then(show, (error) => fill(undone, failure(error)));
    return {
      title: `Revert ${entry.name} to version ${to}?`,
      body: [
        undone,
        el(
          "p",
          {},
          "Publishers get the result as a new version. Mend the producer first, or its next records change the schema again.",
        ),
      ],
      verb: "Revert",
      mustBeRead: true,
      act: () => call(entry, "POST", "revert", { to, from }),
    };
  });
}
