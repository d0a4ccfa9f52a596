// Builds elements. A string only ever becomes a text node or an attribute's value, so users' text is never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes a function under `onNAME` is a listener; false and undefined are left out
 * @param {Content[]} content
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...content) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...content);
  return element;
}

/** Replaces what an element holds. @param {Element} element @param {Content[]} content */
export function fill(element, ...content) {
  const fragment = document.createDocumentFragment();
  append(fragment, content);
  element.replaceChildren(fragment);
}

/** @param {ParentNode} parent @param {Content} content */
function append(parent, content) {
  if (Array.isArray(content)) {
    for (const item of content) append(parent, item);
  } else if (content) {
    parent.append(content);
  }
}

/** @param {string} classes @param {Content[]} content */
export function div(classes, ...content) {
  return el("div", { class: classes }, content);
}

/** @param {string} classes @param {Content[]} content */
export function span(classes, ...content) {
  return el("span", { class: classes }, content);
}

/** @param {Content[]} content */
export function code(...content) {
  return el("code", {}, content);
}

/**
 * Returns a function that runs an action once the calls have paused, unless its view has been left.
 * @param {number} millis @param {() => void} action @param {AbortSignal} [signal]
 */
export function settled(millis, action, signal) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal?.aborted || action(), millis);
  };
}
