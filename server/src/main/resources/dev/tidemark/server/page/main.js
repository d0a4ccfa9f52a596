// Shows the view that the address names, and runs the search box.
import { currentAddress, href } from "./address.js";
import { get } from "./api.js";
import { catalogView } from "./catalog-view.js";
import { emptyState, failure } from "./controls.js";
import { el, fill, settled } from "./dom.js";
import { homeView } from "./home-view.js";

const loadEntryView = async () => (await import("./entry-view.js")).entryView;

/** The first page does not wait for the other views' code. @type {Map<string, () => Promise<View>>} */
const VIEWS = new Map([
  ["", async () => homeView],
  ["catalog", async () => catalogView],
  ["incident", async () => (await import("./incident-view.js")).incidentView],
  ["search", async () => (await import("./search-view.js")).searchView],
  ["topic", loadEntryView],
  ["subject", loadEntryView],
  ["infer", async () => (await import("./infer-view.js")).inferView],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
let showing = new AbortController();

/** @param {boolean} movesFocus */
async function show(movesFocus) {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  main.ariaBusy = "true";
  const content = await build(signal).catch((error) => [
    el("h1", {}, "This cannot be shown"),
    failure(error),
    el("p", {}, el("a", { href: "#/catalog" }, "Open the catalog")),
  ]);
  if (signal.aborted) return;

  const focused = document.activeElement?.id ?? "";
  fill(main, content);
  main.ariaBusy = "false";
  const heading = main.querySelector("h1");
  document.title = `${heading?.textContent} · Tidemark`;
  if (movesFocus) {
    heading?.setAttribute("tabindex", "-1");
    const { top = 0, link } = history.state ?? {};
    const followed = [...main.querySelectorAll("a")].find((each) => each.href === link);
    const same = focused.startsWith("to-") ? null : document.getElementById(focused);
    scrollTo(0, top);
    (followed ?? same ?? heading)?.focus({ preventScroll: top > 0 });
  }
}

/** Lets Back return to the link that was followed. The browser cannot, as the view is built later. @param {Event} event */
function keepPlace({ target }) {
  const link = target instanceof Element && target.closest("a");
  if (link) history.replaceState({ top: scrollY, link: link.href }, "");
}

/** @param {AbortSignal} signal @returns {Promise<Content>} */
async function build(signal) {
  const address = currentAddress();
  // The catalog's filters used to be those of the first page, and people have kept such addresses.
  if (!address.view && ["q", "type", "sort"].some((key) => key in address.state)) {
    address.view = "catalog";
    history.replaceState(history.state, "", href(address));
  }
  const section = address.view === "infer" ? "infer" : ["", "incident"].includes(address.view) ? "home" : "catalog";
  for (const link of document.querySelectorAll(".top nav a")) link.ariaCurrent = String(link.id === `to-${section}`);
  if (!typed) search.value = address.view === "search" ? (address.state.q ?? "") : "";
  const view = await VIEWS.get(address.view)?.();
  return view
    ? view(address, signal)
    : [
        el("h1", {}, "Not found"),
        emptyState("There is no such page", el("a", { href: "#/catalog" }, "Open the catalog")),
      ];
}

async function showUser() {
  // The view reports whatever makes this fail.
  const caller = await get("api/v1/me", {}).catch(() => undefined);
  const user = /** @type {HTMLElement} */ (document.getElementById("user"));
  user.hidden = !caller || caller.name === "anonymous";
  user.textContent = caller?.name;
  user.title = `Grants: ${caller?.grants.join(", ")}`;
}

/** Whether the search box holds text that the address does not have yet. */
let typed = false;

function runSearch() {
  if (!typed) return;
  typed = false;
  const target = href({ view: "search" }, { q: search.value });
  // One step of the history for a search, not one for each letter.
  if (location.hash.startsWith("#/search")) location.replace(target);
  else location.assign(target);
}

const searchSoon = settled(150, runSearch);
search.addEventListener("input", () => {
  typed = true;
  searchSoon();
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") runSearch();
  if (event.key === "ArrowDown") {
    event.preventDefault();
    main.querySelector("a")?.focus();
  }
});
addEventListener("keydown", (event) => {
  const writing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "/" && !writing && !document.querySelector("dialog[open]") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
document.getElementById("skip")?.addEventListener("click", () => main.focus());
main.addEventListener("click", keepPlace);
main.addEventListener("refresh", () => show(true));
addEventListener("hashchange", () => show(true));
// A browser never asks again for a module that has failed once, as it would after the session has ended.
show(false).then(() => Promise.allSettled([...VIEWS.values()].map((load) => load())));
showUser();
