// Shows and edits the description, owners and tags of a topic or a field.
import { encodeName, href } from "./address.js";
import { Refusal, send } from "./api.js";
import { button, failure } from "./controls.js";
import { div, el, fill } from "./dom.js";

/** Forms that are open, so that a look at another field or tab loses no text. @type {Map<string, Note>} */
const drafts = new Map();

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
  async function save({ description, owners = [], tags = [] }) {
    const route = `api/v1/topics/${encodeName(entry.name)}/notes`;
    if (description || owners.length > 0 || tags.length > 0) {
      await send("PUT", route, { path }, JSON.stringify({ description, owners, tags }));
      entry.notes?.set(path, { path, description, owners, tags });
    } else if (entry.notes?.has(path)) {
      await send("DELETE", route, { path });
      entry.notes.delete(path);
    }
    close();
    onSaved?.();
  }

  /** @param {Note} note */
  function edit(note) {
    fill(box, noteForm(note, (draft) => drafts.set(key, draft), save, close));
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
  const problem = div("problem");
  const read = () => ({ path: note.path, description: description.value.trim(), owners: owners.read(), tags: tags.read() });

  const form = el(
    "form",
    { oninput: () => keep(read()) },
    el("label", {}, "Description", description),
    div("pair", el("label", {}, "Owners", owners.input), el("label", {}, "Tags", tags.input)),
    problem,
    div("line", el("button", { class: "primary" }, "Save"), button("Cancel", cancel)),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(read()).catch((error) => {
      const advice = error instanceof Refusal && error.status === 403 ? ". Saving needs credentials that can write." : "";
      fill(problem, failure(`Not saved. ${error.message}${advice}`));
    });
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") cancel();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  return form;
}

/** @param {string} name @param {string[]} items */
function listInput(name, items = []) {
  const text = items.join(", ");
  const input = el("input", { name, value: text, placeholder: "With commas between", autocomplete: "off" });
  // An item that was set elsewhere can hold a comma, and stays whole unless the list is edited.
  const read = () => (input.value === text ? items : [...new Set(input.value.split(",").map((item) => item.trim()))].filter(Boolean));
  return { input, read };
}
