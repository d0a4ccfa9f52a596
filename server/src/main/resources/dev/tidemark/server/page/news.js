// Tells the reader that a view is out of date. It is not replaced unasked, since they may be in the middle of something.
import { button } from "./controls.js";
import { div, el, fill } from "./dom.js";

const PAUSE_MILLIS = 15_000;
const SOON_MILLIS = 4000;

/**
 * Asks now and then while the page is in sight, until there is news or the view is left.
 * @param {() => Promise<string | false>} ask @param {AbortSignal} signal @param {boolean} soon whether to ask early once
 */
export function newsBox(ask, signal, soon = false) {
  const box = el("div", { class: "news", "aria-live": "polite" });
  const refresh = () => box.dispatchEvent(new Event("refresh", { bubbles: true }));
  let asking = false;

  async function look() {
    if (asking || document.hidden || box.hasChildNodes()) return;
    asking = true;
    // A server that is restarting is no news.
    const news = await ask().catch(() => "");
    asking = false;
    if (news) fill(box, div("notice info line", news, button("Refresh", refresh, { class: "primary" })));
  }

  if (!signal.aborted) {
    const timer = setInterval(look, PAUSE_MILLIS);
    const early = soon ? setTimeout(look, SOON_MILLIS) : undefined;
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      clearTimeout(early);
    });
    document.addEventListener("visibilitychange", look, { signal });
  }
  return box;
}
