// Calls the server. Every address is relative, so the page also works under a proxy's prefix.
import { encodeName, queryOf } from "./address.js";

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {State} query @param {AbortSignal} [signal] @returns {Promise<any>} */
export function get(path, query, signal) {
  return call(path, query, { signal });
}

/** @param {string} method @param {string} path @param {State} query @param {string | Blob} body @param {Record<string, string>} headers */
export function send(method, path, query, body, headers = {}) {
  return call(path, query, { method, body, headers: { "Content-Type": "application/json", ...headers } });
}

/** @param {string} path @param {State} query @param {RequestInit} request @returns {Promise<any>} */
async function call(path, query, request) {
  // A page that was opened as user:password@host would pass these on, which fetch refuses.
  const url = new URL(`${path}?${queryOf(query)}`, location.origin + location.pathname);
  // A proxy that signs users in answers a request for JSON with 401 once the session ends, or else redirects it.
  const headers = { Accept: "application/json", ...request.headers };
  const response = await fetch(url, { ...request, headers, redirect: "manual" }).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  // A view that has been left hears no more.
  if (request.signal?.aborted) return new Promise(() => {});
  if (!response) throw new Error("The server does not answer. Is it still running?");
  if (response.status === 401 || response.type === "opaqueredirect") {
    const cause = body?.message ?? "You are no longer signed in";
    throw new Refusal(401, `${cause}. Open this page in a new tab to sign in, then try again here.`);
  }
  if (!response.ok || body === undefined) {
    throw new Refusal(
      response.status,
      body?.message ?? `The server's answer (status ${response.status}) cannot be read.`,
    );
  }
  return body;
}

/** Returns nothing for the two names that a browser cannot put in a path. @param {string} topic */
export function topicRoute(topic) {
  return topic === "." || topic === ".." ? undefined : `api/v1/topics/${encodeName(topic)}`;
}

/** Returns what reads the page's own data of a topic or a subject. @param {string} view @param {string} name @param {AbortSignal} signal @returns {Entry["get"]} */
export function partsOf(view, name, signal) {
  return (part, query) => get(`ui/data/${view}/${part}`, { ...query, name }, signal);
}
