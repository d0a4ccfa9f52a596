// The box that takes JSON, pasted or dropped, and shows what the server's scanner makes of it.
import { currentAddress } from "./address.js";
import { get, send } from "./api.js";
import { schemaBrowser } from "./browser.js";
import { button, emptyState, failure } from "./controls.js";
import { code, div, el, fill, settled, span } from "./dom.js";
import { count, number } from "./words.js";

/** Kept while the page is open, and never in its address: records can be private. */
let lastText = "";

/** @type {View} */
export async function inferView(_, signal) {
  /** @type {{mostBytes: number}} */
  const { mostBytes } = await get("ui/data/infer", {}, signal);
  const result = div("result");
  let asked = 0;

  /** @param {Content | Promise<Content>} answer */
  async function show(answer) {
    const turn = ++asked;
    const content = await Promise.resolve(answer).catch(failure);
    if (turn === asked) fill(result, content);
  }

  /** @param {Blob} given @param {string} name @returns {Promise<Content>} */
  async function describe(given, name) {
    if (given.size === 0) return name ? failure(`${name} is empty.`) : "";
    // The last result must not pass for this file's. That of typed text stays until the next, so that it does not flicker.
    if (name)
      fill(
        result,
        el(
          "div",
          { class: "card padded", role: "status" },
          `Reading ${name}`,
          el("progress", { "aria-label": "Reading" }),
        ),
      );
    /** @type {Inferred} */
    const inferred = await send(
      "POST",
      "ui/data/infer",
      { file: name, cut: String(given.size > mostBytes) },
      given.slice(0, mostBytes),
    );
    return [
      inferred.onlyBytes !== undefined && onlyTheStart(inferred.onlyBytes),
      (inferred.rejected > 0 || inferred.gaps.length > 0) && rejections(inferred),
      inferred.records
        ? schemaBrowser(inferred, currentAddress(), signal, el("h2", {}, name ? `The schema of ${name}` : "Its schema"))
        : emptyState(
            "No record was found",
            "A record is a JSON object. Give one a line, several in a row, or an array of them.",
          ),
    ];
  }

  /** @param {FileList | null} files */
  function inferFiles(files) {
    const [file, another] = files ?? [];
    if (!file) return;
    text.value = lastText = "";
    picker.value = "";
    show(another ? leftToCommand("This box takes one file at a time", "FOLDER") : describe(file, file.name));
  }

  function inferText() {
    lastText = text.value;
    show(describe(new Blob([lastText]), ""));
  }

  const text = el("textarea", {
    id: "records",
    rows: 6,
    spellcheck: "false",
    "aria-label": "JSON records",
    placeholder: '{"id": 7, "tags": ["new"]}\n{"id": "p-8"}',
    oninput: settled(200, inferText, signal),
  });
  const picker = el("input", { id: "file", type: "file", hidden: true, onchange: () => inferFiles(picker.files) });
  const box = div(
    "card drop",
    text,
    div(
      "foot",
      span("muted", "Paste records, or drop a file. This server reads them and stores nothing."),
      span("spring"),
      button("Choose a file", () => picker.click()),
      picker,
    ),
  );
  acceptDrops(box, inferFiles, signal);
  text.value = lastText;
  inferText();
  return [el("h1", {}, "Infer a schema"), box, result];
}

/**
 * Listens on the whole window, where a file that missed the box would replace the page.
 * @param {HTMLElement} box @param {(files: FileList) => void} take @param {AbortSignal} signal
 */
function acceptDrops(box, take, signal) {
  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    box.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, follow, { signal });
}

/** @param {string} why @param {string} source */
function leftToCommand(why, source) {
  return emptyState(why, "Run this instead:", `tidemark infer ${source}`);
}

/** @param {number} bytes */
function onlyTheStart(bytes) {
  return div(
    "notice warning",
    el("strong", {}, `Only the first ${count(bytes, "byte")} were read`),
    ", which can end within a record. For the rest, run ",
    code("tidemark infer FILE"),
  );
}

/** @param {Inferred} inferred */
function rejections({ rejected, rejections: first, gaps }) {
  return el(
    "div",
    { class: "notice warning", role: "status" },
    el("strong", {}, rejected > 0 ? `${count(rejected, "record")} rejected` : "Records may be missing"),
    el(
      "ul",
      {},
      first.map(({ line, reason, detail }) => el("li", {}, `Line ${line}: ${reason}: ${detail}`)),
      rejected > first.length && el("li", {}, `and ${number(rejected - first.length)} more`),
      gaps.map((gap) => el("li", {}, gap)),
    ),
  );
}
