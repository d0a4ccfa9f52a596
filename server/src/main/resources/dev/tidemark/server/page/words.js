// Numbers, shares and times, as people read them.
import { el } from "./dom.js";

const NUMBER = new Intl.NumberFormat("en");

/** @param {number} value */
export function number(value) {
  return NUMBER.format(value);
}

/** @param {number} value @param {string} noun */
export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** One stray record in a million must not be rounded away. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${Number((100 * share).toFixed(1))}%`;
}

/** Returns `2026-01-05T11:00:00` in the reader's zone. @param {Date} date */
export function localTime(date) {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Shows an instant in the reader's zone, with UTC as its tip. @param {string} instant */
export function time(instant) {
  return el("time", { datetime: instant, title: instant }, localTime(new Date(instant)).replace("T", " "));
}

/** @param {Witness} witness */
export function place({ source, line, partition, offset, sender = {} }) {
  const where = line === undefined ? `partition ${partition}, offset ${offset}` : `line ${line}`;
  const details = Object.entries(sender).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  // Line 0 names a whole file.
  return [source, ...(line === 0 ? [] : [where]), ...details].join(", ");
}

/** @type {[millis: number, unit: string][]} */
const UNITS = [
  [86_400_000, "day"],
  [3_600_000, "hour"],
  [60_000, "minute"],
];

/** Says a length of time in its largest unit that leaves at least two. @param {number} millis */
export function duration(millis) {
  const [size, unit] = UNITS.find(([size]) => millis >= 2 * size) ?? [1000, "second"];
  return count(Math.floor(millis / size), unit);
}

/** Shows how far an instant is from now, with the time itself as its tip. @param {string} instant */
export function ago(instant) {
  const millis = Date.now() - Date.parse(instant);
  const words =
    Math.abs(millis) < 10_000 ? "just now" : millis > 0 ? `${duration(millis)} ago` : `in ${duration(-millis)}`;
  return el("time", { datetime: instant, title: time(instant).textContent }, words);
}

/** Rounds a rate to the digits that it can be trusted to. @param {number} value */
export function about(value) {
  return number(Number(value.toPrecision(value < 100 ? 2 : 3)));
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
