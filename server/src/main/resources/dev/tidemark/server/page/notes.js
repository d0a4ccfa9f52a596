// Shows and edits the description, owners and tags of a topic or a field.
import { encodeName, href } from "./address.js";
import { get, Refusal, send } from "./api.js";
import { button, failure } from "./controls.js";
import { div, el, fill } from "./dom.js";

/** Forms that are open, so that a look at another field or tab loses no text. @type {Map<string, Note>} */
const drafts = new Map();

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/** @param {string} topic */
function routeOf(topic) {
  return `api/v1/topics/${encodeName(topic)}/notes`;
}

/** Returns nothing for the two names that a browser cannot put in a path. @param {string} topic @param {AbortSignal} [signal] */
export async function readNotes(topic, signal) {
  if (topic === "." || topic === "..") return undefined;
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
  /** @param {string} kind @param {string} q */
  const label = (kind, q) => el("a", { class: `label ${kind}`, title: kind, href: href({ view: "search" }, { q }) }, q);
  return [owners.map((owner) => label("owner", owner)), tags.map((tag) => label("tag", tag))];
}

/** @param {Entry} entry @param {string} path @param {() => void} [onSaved] */
export function noteBox(entry, path, onSaved) {
  const box = div(path === "$" ? "note of-topic" : "note of-field");
  const key = JSON.stringify([entry.name, path]);

  function show() {
    const note = entry.notes?.get(path);
    const open = () => {
      edit(note ?? { path });
      box.querySelector("textarea")?.focus();
    };
    fill(
      box,
      note?.description && el("p", { class: "description" }, note.description),
      div("line", note && noteLabels(note), button(note ? "Edit notes" : "Add notes", open, { class: "quiet" })),
    );
  }

  function close() {
    drafts.delete(key);
    show();
    box.querySelector("button")?.focus();
  }

  /** @param {Note} note */
  async function save({ description, owners, tags, etag }) {
    const body = JSON.stringify({ description, owners, tags });
    /** @type {Record<string, string>} */
    const unchanged = etag ? { "If-Match": etag } : { "If-None-Match": "*" };
    try {
      /** @type {Note} */
      const saved = await send("PUT", routeOf(entry.name), { path }, body, unchanged);
      if (wordsOf(saved)) entry.notes?.set(path, saved);
      else entry.notes?.delete(path);
      close();
      onSaved?.();
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 412)) throw error;
      entry.notes = await readNotes(entry.name);
      const theirs = entry.notes?.get(path);
      const draft = { path, description, owners, tags, etag: theirs?.etag };
      const theirEdit = theirs ? `changed this note to “${wordsOf(theirs)}”` : "removed this note";
      drafts.set(key, draft);
      edit(draft);
      box.querySelector("textarea")?.focus();
      complain(box, `Not saved: somebody has just ${theirEdit}. Save again to replace it.`);
    }
  }

  /** @param {Note} note */
  function edit(note) {
    fill(
      box,
      noteForm(note, (draft) => drafts.set(key, draft), save, close),
    );
  }

  const draft = drafts.get(key);
  if (draft) edit(draft);
  else show();
  return box;
}

/** @param {Note} note @param {(note: Note) => void} keep @param {(note: Note) => Promise<void>} save @param {() => void} cancel */
function noteForm(note, keep, save, cancel) {
  const description = el("textarea", { name: "description", rows: 3 }, note.description);
  const owners = listInput("owners", note.owners);
  const tags = listInput("tags", note.tags);
  const read = () => ({ ...note, description: description.value.trim(), owners: owners.read(), tags: tags.read() });

  const form = el(
    "form",
    { oninput: () => keep(read()) },
    el("label", {}, "Description", description),
    div("pair", el("label", {}, "Owners", owners.input), el("label", {}, "Tags", tags.input)),
    div("problem"),
    div("line", el("button", { class: "primary" }, "Save"), button("Cancel", cancel)),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(read()).catch((error) => {
      const advice =
        error instanceof Refusal && error.status === 403 ? ". Saving needs credentials that can write." : "";
      complain(form, `Not saved. ${error.message}${advice}`);
    });
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") cancel();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  return form;
}

/** The end of a form is often below the window's edge. @param {Element} form @param {string} words */
function complain(form, words) {
  const problem = form.querySelector(".problem");
  problem?.replaceChildren(failure(words));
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
