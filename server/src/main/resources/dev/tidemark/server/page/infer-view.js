// The box that takes JSON, pasted or dropped, and shows what the server's scanner makes of it.
import { currentAddress } from "./address.js";
import { get, send } from "./api.js";
import { schemaBrowser } from "./browser.js";
import { button, emptyState, failure } from "./controls.js";
import { div, el, fill, settled, span } from "./dom.js";
import { count, number } from "./words.js";

/** Kept while the page is open, and never in its address: records can be private. */
let lastText = "";

/** @type {View} */
export async function inferView(_, signal) {
  /** @type {{mostBytes: number}} */
  const { mostBytes } = await get("ui/data/infer", {}, signal);
  const result = div("result");
  let asked = 0;

  /** @param {Blob} body @param {string} name */
  async function infer(body, name) {
    const turn = ++asked;
    const content = await describe(body, name).catch(failure);
    if (turn === asked) fill(result, content);
  }

  /** @param {Blob} body @param {string} name @returns {Promise<Content>} */
  async function describe(body, name) {
    if (body.size === 0) return name ? failure(`${name} is empty.`) : "";
    if (body.size > mostBytes || /\.(gz|zst|bz2)$/.test(name)) {
      const limit = `This box takes plain JSON of up to ${number(mostBytes)} bytes. For anything else, run:`;
      return emptyState("Too large for here, or compressed", limit, "tidemark infer FILE");
    }
    /** @type {Inferred} */
    const inferred = await send("POST", "ui/data/infer", {}, body);
    return [
      (inferred.rejected > 0 || inferred.gaps.length > 0) && rejections(inferred),
      inferred.records
        ? schemaBrowser(inferred, currentAddress(), signal, el("h2", {}, name ? `The schema of ${name}` : "Its schema"))
        : emptyState(
            "No record was found",
            "A record is a JSON object. Give one a line, several in a row, or an array of them.",
          ),
    ];
  }

  /** @param {File | undefined} file */
  function inferFile(file) {
    if (!file) return;
    text.value = lastText = "";
    infer(file, file.name);
    picker.value = "";
  }

  function inferText() {
    lastText = text.value;
    infer(new Blob([lastText]), "");
  }

  const text = el("textarea", {
    id: "records",
    rows: 6,
    spellcheck: "false",
    "aria-label": "JSON records",
    placeholder: '{"id": 7, "tags": ["new"]}\n{"id": "p-8"}',
    oninput: settled(200, inferText, signal),
  });
  const picker = el("input", { id: "file", type: "file", hidden: true, onchange: () => inferFile(picker.files?.[0]) });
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
  acceptDrops(box, inferFile, signal);
  text.value = lastText;
  inferText();
  return [el("h1", {}, "Infer a schema"), box, result];
}

/**
 * Listens on the whole window, where a file that missed the box would replace the page.
 * @param {HTMLElement} box @param {(file: File | undefined) => void} take @param {AbortSignal} signal
 */
function acceptDrops(box, take, signal) {
  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    box.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, follow, { signal });
}

/** @param {Inferred} inferred */
function rejections({ rejected, rejections: first, gaps }) {
  return el(
    "div",
    { class: "notice warning", role: "status" },
    el("strong", {}, `${count(rejected, "record")} rejected`),
    el(
      "ul",
      {},
      first.map(({ line, reason, detail }) => el("li", {}, `Line ${line}: ${reason}: ${detail}`)),
      rejected > first.length && el("li", {}, `and ${number(rejected - first.length)} more`),
      gaps.map((gap) => el("li", {}, gap)),
    ),
  );
}
