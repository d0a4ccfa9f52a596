// One version of a stored schema, chosen by its number or by a date.
import { go } from "./address.js";
import { schemaBrowser } from "./browser.js";
import { failure, versionChoice } from "./controls.js";
import { div, el } from "./dom.js";
import { localTime } from "./words.js";

/** @type {Tab} */
export async function schemaTab(entry, address, signal) {
  const { version, at } = address.state;
  /** @param {number} shown */
  const controls = (shown) => [
    versionChoice("version", "Version", entry, shown, (chosen) => go({ version: chosen, at: "" })),
    entry.type !== "subject" && dateForm(at),
  ];
  try {
    /** @type {Paths} */
    const schema = await entry.get("paths", { version, at });
    return schemaBrowser(schema, address, signal, controls(schema.version), entry);
  } catch (error) {
    return [div("toolbar", controls(Number(version))), failure(error)];
  }
}

/** @param {string | undefined} at */
function dateForm(at) {
  const date = new Date(at ?? "");
  const value = !Number.isNaN(date.getTime()) && localTime(date);
  const input = el("input", { id: "at", type: "datetime-local", step: 1, max: "9999-12-31T23:59:59", value });
  const form = el("form", { class: "line" }, el("label", {}, "As of", input), el("button", { id: "show-at" }, "Show"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Times are shown in whole seconds, so a version's own time must find that version.
    go({ version: "", at: input.value && new Date(new Date(input.value).getTime() + 999).toISOString() });
  });
  return form;
}
