// A gauge over the length of a reel, with the thresholds that the rules give it.
import { h, say, set } from "./dom.js";

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return set(element, attributes);
}

/** `cards` has one for each cast of the reel; there is a gap wherever it shows no number. */
export function chartOf(cards, { name, scale }) {
  const values = cards.map((card) => card?.value ?? null);
  const known = values.filter((value) => value !== null);
  const top = Math.max(scale.maximum, ...known);
  const bottom = Math.min(0, ...known, ...scale.thresholds.map(([, value]) => value));
  const y = (value) => (((top - value) / (top - bottom)) * 92 + 4).toFixed(1);
  let line = "";
  let area = "";
  values.forEach((value, x) => {
    if (value === null) return;
    line += `${(values[x - 1] ?? null) === null ? `M${x} ` : "V"}${y(value)}H${x + 1}`;
    area += `M${x} ${y(0)}V${y(value)}H${x + 1}V${y(0)}Z`;
  });
  const tone = (index) => (index === scale.thresholds.length - 1 ? "bad" : "wary");
  const limits = scale.thresholds.map(([, value], index) =>
    drawn("path", { class: `limit ${tone(index)}`, d: `M0 ${y(value)}H${values.length}` }));
  const label = say("chart", { name, first: known[0], last: known.at(-1), low: Math.min(...known) });
  const picture = drawn(
    "svg",
    { viewBox: `0 0 ${values.length} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label },
    drawn("path", { class: "area", d: area }),
    ...limits,
    drawn("path", { class: "line", d: line }),
  );
  const legend = scale.thresholds.map(([text, value], index) =>
    h(`span.${tone(index)}`, `${text} ≤ ${value}`));
  return h("figure.chart", h("div.plot", picture), h("figcaption", legend));
}
