// A view's address: `#/topic/NAME/TAB?version=2`. It lies in the fragment, where neither a proxy nor the browser
// rewrites the slashes and dots of a name, and where no route of the registry can be in its way.

/** @returns {Address} */
export function currentAddress() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
  const [view = "", name = "", tab = ""] = path.split("/").slice(1);
  return { view, name: decodeURIComponent(name), tab, state: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {Partial<Address>} address @param {State} changes to its state; an empty value is left out */
export function href({ view = "", name = "", tab = "", state = {} }, changes = {}) {
  const path = [view, encodeName(name), tab].filter(Boolean).join("/");
  const query = queryOf({ ...state, ...changes });
  return `#/${path}${query && `?${query}`}`;
}

/** @param {{type: string, name: string}} entry @param {string} tab @param {State} state */
export function entryHref({ type, name }, tab = "", state = {}) {
  return href({ view: type === "subject" ? "subject" : "topic", name, tab }, state);
}

/** @param {string} name */
export function encodeName(name) {
  return encodeURIComponent(name.toWellFormed());
}

/** @param {State} state */
export function queryOf(state) {
  const given = Object.entries(state).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}

/** Shows this view in another state, as a new step of the history. @param {State} changes */
export function go(changes) {
  location.hash = href(currentAddress(), changes);
}

/** Records a state that a view already shows, unless it has been left. @param {Address} view @param {State} changes */
export function remember(view, changes) {
  const now = currentAddress();
  if (now.view === view.view && now.name === view.name && now.tab === view.tab) {
    history.replaceState(history.state, "", href(now, changes));
  }
}

/** @param {{topic: string, incident: number}} incident */
export function incidentHref({ topic, incident }) {
  return href({ view: "incident", name: topic, tab: String(incident) });
}

/** @param {string} name @param {string} tab @param {State} state */
export function topicHref(name, tab = "", state = {}) {
  return entryHref({ type: "topic", name }, tab, state);
}
