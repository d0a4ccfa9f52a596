// A text to copy or to download.
import { button } from "./controls.js";
import { div, el, span } from "./dom.js";
import { number } from "./words.js";

/** Laying out megabytes of text takes a browser seconds. */
const MOST_SHOWN = 60_000;

/** @param {string} text @param {string} fileName */
export function textBox(text, fileName) {
  const status = el("span", { class: "muted", role: "status" });
  const copy = () =>
    copyText(text).then(
      () => status.replaceChildren("Copied"),
      () => status.replaceChildren("The browser refused to copy; download it instead"),
    );
  return div(
    "card text-box",
    div(
      "foot",
      span("path clip muted", fileName),
      span("spring"),
      status,
      button("Download", () => download(text, fileName)),
      button("Copy", copy, { id: "copy", class: "primary" }),
    ),
    el("pre", { tabindex: 0 }, text.slice(0, MOST_SHOWN)),
    text.length > MOST_SHOWN &&
      div(
        "foot muted",
        `These are the first ${number(MOST_SHOWN)} of ${number(text.length)} characters. Copy and Download take them all.`,
      ),
  );
}

/** @param {string} text */
async function copyText(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // A page on plain HTTP, other than on localhost, has no clipboard object.
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!copied) throw new Error("refused");
}

/** @param {string} text @param {string} fileName */
function download(text, fileName) {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

/** Indents JSON without parsing it, which would round its numbers. @param {string} json */
export function indented(json) {
  let depth = 0;
  // The limit keeps the text from growing with the square of the depth.
  const lineBreak = () => `\n${"  ".repeat(Math.max(0, Math.min(depth, 40)))}`;
  return json.replace(/"(?:[^"\\]|\\.)*"|\{\s*}|\[\s*]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") {
      depth++;
      return token + lineBreak();
    }
    if (token === "}" || token === "]") {
      depth--;
      return lineBreak() + token;
    }
    if (token === ",") return token + lineBreak();
    return token === ":" ? ": " : token.trim();
  });
}
