// The ways between a stream and the topics that it is split into.
import { topicHref } from "./address.js";
import { el, span } from "./dom.js";
import { count } from "./words.js";

const MOST_IN_SIGHT = 12;

/** @param {string[]} names */
function topicLinks(names) {
  return names.map((name) => el("a", { class: "name", href: topicHref(name) }, name));
}

/** @param {Entry} entry */
export function splitLinks({ derived = [], sources = [] }) {
  const title = `Split into ${count(derived.length, "topic")}`;
  return [
    sources.length > 0 &&
      el(
        "p",
        { class: "line splits" },
        span("muted", "Split from, and alerted on silence and volume as part of"),
        topicLinks(sources),
      ),
    derived.length > 0 &&
      el(
        "details",
        { open: derived.length <= MOST_IN_SIGHT },
        el("summary", {}, title),
        el("p", { class: "line splits" }, topicLinks(derived)),
      ),
  ];
}
