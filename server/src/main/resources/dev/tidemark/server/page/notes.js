// Shows and edits the description, owners and tags of a topic or a field.
import { href } from "./address.js";
import { get, Refusal, send, topicRoute } from "./api.js";
import { button, failure } from "./controls.js";
import { div, el, fill, span } from "./dom.js";
import { time } from "./words.js";

/** Forms that are open, so that a look at another field or tab loses no text. @type {Map<string, Note>} */
const drafts = new Map();

/** For each draft that was refused, the note that somebody else had saved, or null if they removed it. @type {Map<string, Note | null>} */
const rivals = new Map();

/** The keys of the notes that are on their way to the server. @type {Set<string>} */
const saving = new Set();

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/** @param {string} topic */
function routeOf(topic) {
  return `${topicRoute(topic)}/notes`;
}

/** Returns nothing for the two names that a browser cannot put in a path. @param {string} topic @param {AbortSignal} [signal] */
export async function readNotes(topic, signal) {
  if (!topicRoute(topic)) return undefined;
  /** @type {Note[]} */
  const notes = await get(routeOf(topic), {}, signal);
  return new Map(notes.map((note) => [note.path, note]));
}

/** @param {Note} note */
function wordsOf({ description, owners = [], tags = [] }) {
  return [description, ...owners.map((owner) => `@${owner}`), ...tags.map((tag) => `#${tag}`)].join(" ").trim();
}

/** @param {Partial<Note>} note */
export function noteLabels({ owners = [], tags = [] }) {
  /** @param {string} kind @param {string} mark @param {string} text */
  const label = (kind, mark, text) => {
    const bare = text.startsWith(mark) ? text.slice(1) : text;
    return el("a", { class: `label ${kind}`, title: kind, href: href({ view: "search" }, { q: mark + bare }) }, bare);
  };
  return [owners.map((owner) => label("owner", "@", owner)), tags.map((tag) => label("tag", "#", tag))];
}

/** @param {Entry} entry @param {string} path @param {() => void} [onSaved] */
export function noteBox(entry, path, onSaved) {
  const box = div(path === "$" ? "note of-topic" : "note of-field");
  const key = JSON.stringify([entry.name, path]);

  function show() {
    const note = entry.notes?.get(path);
    const open = () => {
      edit({ path, ...note });
      box.querySelector("textarea")?.focus();
      box.scrollIntoView({ block: "nearest" });
    };
    fill(
      box,
      note?.description && el("p", { class: "description" }, note.description),
      div(
        "line",
        note && noteLabels(note),
        button(note ? "Edit notes" : "Add notes", open, { class: "quiet" }),
        note?.author && note.time && span("muted small author", `Edited by ${note.author}, `, time(note.time)),
      ),
    );
  }

  function close() {
    drafts.delete(key);
    rivals.delete(key);
    show();
    box.querySelector("button")?.focus();
  }

  /** @param {Note} draft @param {string | undefined} etag of the stored note that it replaces */
  async function put(draft, etag) {
    const body = bodyOf(draft);
    /** @type {Record<string, string>} */
    const unchanged = etag ? { "If-Match": etag } : { "If-None-Match": "*" };
    try {
      /** @type {Note} */
      const saved = await send("PUT", routeOf(entry.name), { path }, body, unchanged);
      if (wordsOf(saved)) entry.notes?.set(path, saved);
      else entry.notes?.delete(path);
      rivals.delete(key);
      draft.etag = entry.notes?.get(path)?.etag;
      // What was typed meanwhile stays in the form, for the next save.
      if (bodyOf(drafts.get(key) ?? draft) === body) close();
      else tell(box, el("p", { role: "status" }, "Saved, except for what you have typed since."));
      onSaved?.();
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 412)) throw error;
      entry.notes = await readNotes(entry.name);
      offerToReplace(draft, entry.notes?.get(path));
    }
  }

  /** Replacing has a button of its own, so that no repeated click or key does it. @param {Note} draft @param {Note} [theirs] */
  function offerToReplace(draft, theirs) {
    drafts.set(key, drafts.get(key) ?? draft);
    rivals.set(key, theirs ?? null);
    const theirEdit = theirs ? `changed this note to “${wordsOf(theirs)}”` : "removed this note";
    const replace = el("button", { type: "button" }, "Replace their note");
    replace.addEventListener("click", (event) => event.detail < 2 && save(draft, theirs?.etag));
    tell(box, failure(`Not saved: ${theirs?.author ?? "somebody"} has meanwhile ${theirEdit}.`), replace);
  }

  /** @param {Note} draft @param {string | undefined} etag */
  async function save(draft, etag) {
    if (saving.has(key)) return;
    saving.add(key);
    try {
      await put(draft, etag);
    } catch (error) {
      const advice =
        error instanceof Refusal && error.status === 403 ? ". Saving needs credentials that can write." : "";
      tell(box, failure(`Not saved. ${error instanceof Error ? error.message : error}${advice}`));
    } finally {
      saving.delete(key);
    }
  }

  /** @param {Note} draft */
  function edit(draft) {
    const keep = () => drafts.set(key, draft);
    const submit = () => save(draft, draft.etag);
    fill(box, noteForm(draft, keep, submit, close));
    if (rivals.has(key)) offerToReplace(draft, rivals.get(key) ?? undefined);
  }

  const draft = drafts.get(key);
  if (draft) edit(draft);
  else show();
  return box;
}

/** @param {Note} note */
function bodyOf({ description = "", owners = [], tags = [] }) {
  return JSON.stringify({ description, owners, tags });
}

/** Writes what is typed into a draft. @param {Note} draft @param {() => void} keep @param {() => void} save @param {() => void} cancel */
function noteForm(draft, keep, save, cancel) {
  const description = el("textarea", { name: "description", rows: 3 }, draft.description);
  const owners = listInput("owners", draft.owners);
  const tags = listInput("tags", draft.tags);
  const oninput = () => {
    Object.assign(draft, { description: description.value.trim(), owners: owners.read(), tags: tags.read() });
    keep();
  };

  const form = el(
    "form",
    { oninput },
    el("label", {}, "Description", description),
    div("pair", el("label", {}, "Owners", owners.input), el("label", {}, "Tags", tags.input)),
    div("problem"),
    div("line", el("button", { class: "primary" }, "Save"), button("Cancel", cancel)),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      event.preventDefault();
      cancel();
    }
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      // The key would also press a button that has the focus.
      event.preventDefault();
      form.requestSubmit();
    }
  });
  return form;
}

/** The end of a form is often below the window's edge. @param {Element} box @param {Element[]} parts */
function tell(box, ...parts) {
  const problem = box.querySelector(".problem");
  problem?.replaceChildren(...parts);
  problem?.scrollIntoView({ block: "nearest" });
}

/** @param {string} name @param {string[]} items */
function listInput(name, items = []) {
  const text = items.join(", ");
  const input = el("input", { name, value: text, placeholder: "With commas between", autocomplete: "off" });
  // An item that was set elsewhere can hold a comma, and stays whole unless the list is edited.
  const read = () =>
    input.value === text ? items : [...new Set(input.value.split(",").map((item) => item.trim()))].filter(Boolean);
  return { input, read };
}
