// Building the page. Text only ever becomes a text node, so no name or note can be markup.

export const byId = (id) => document.getElementById(id);
export const setup = JSON.parse(byId("data-setup").textContent);

export const say = (key, fields = {}) =>
  setup.words[key].replace(/\{(\w+)\}/g, (_match, name) => fields[name]);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("p.quiet", "text")`. Children that are false, null or empty are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  return element;
}

export const button = (selector, label, onclick) =>
  Object.assign(h(selector, label), { type: "button", onclick });

export const factList = (facts) =>
  h("dl", facts.map(([label, value]) => [h("dt", label), h("dd", value)]));

/** Returns the body, which is no longer on the page once another dialog has replaced it. */
export function openDialog(title, ...children) {
  const body = h("div.stack", ...children);
  fill(byId("dialog-title"), title);
  fill(byId("dialog-body"), body);
  if (!byId("dialog").open) byId("dialog").showModal();
  return body;
}

export const closeDialog = () => byId("dialog").close();
export const complain = (error) => fill(byId("trouble"), error?.message);

// A browser may forbid storage, and the page then works without it.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`campaign-ledger:${key}`));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(`campaign-ledger:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Calls made while the work is under way are answered by one more run, after it. */
export function oneAtATime(work) {
  let running = Promise.resolve();
  let waiting = null;
  const next = () => {
    waiting = null;
    return work();
  };
  return () => (waiting ??= running = running.then(next, next));
}
