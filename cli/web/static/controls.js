// The control for each field of a form. Each has an `element`, and a `read` that gives what would
// be typed, or nothing if it is empty. They know a field's shape, and nothing of any game.
import { chip, fill, h, say, set, textBox } from "./dom.js";

const MOST_OFFERED = 7; // rows; the other keys are suggested as one types
let suggestionLists = 0;

/** What the page calls a key, if that is not the key itself. */
const wordFor = (field, key) => new Map(field.words).get(key);

function suggesting(field, keys) {
  suggestionLists += 1;
  return set(h("datalist", keys.map((key) => new Option(wordFor(field, key) ?? key, key))), { id: `suggestions-${suggestionLists}` });
}

const labelled = (field, ...controls) => h(`label.field.${field.required ? "required" : ""}`, h("span", field.label), controls);
const grouped = (field, ...controls) => h(`fieldset.${field.required ? "required" : ""}`, h("legend", field.label), controls);
const unlessEmpty = (values) => (values.length ? values : undefined);

export function tickBox(label, checked = false) {
  const box = Object.assign(h("input"), { type: "checkbox", checked });
  return { box, element: h("label.tick", box, h("span", label)), read: () => box.checked || undefined };
}

function menuControl(field, choices, value) {
  const menu = h("select", ["", ...choices].map((each) => new Option(wordFor(field, each) ?? each, each, false, each === value)));
  return { element: labelled(field, menu), read: () => menu.value || undefined };
}

function namesControl(field, value, cards) {
  const given = [value ?? []].flat(); // a group, or someone who has left, stays on offer
  const fitting = cards.filter((card) => field.among === "entity" || card.armour === (field.among === "armour"));
  const names = [...new Set([...fitting.map((card) => card.name), ...given])];
  if (!field.many) return menuControl(field, names, given[0]);
  const chips = h("div.chips", names.map((name) => chip(name, given.includes(name))));
  const read = () => {
    const ticked = [...chips.querySelectorAll(":checked")].map((box) => box.value);
    // Their order decides who takes which dice, so that of an amended entry is kept.
    return unlessEmpty([...new Set([...given.filter((name) => ticked.includes(name)), ...ticked])]);
  };
  return { element: grouped(field, chips), read };
}

/** A list that always ends with an empty row. `rowOf` makes one, and `readRow` reads its boxes. */
function listControl(field, values, rowOf, readRow) {
  const rows = h("div.rows", [...values, ""].map(rowOf));
  const texts = (row) => [...row.querySelectorAll("input")].map((box) => box.value.trim());
  rows.oninput = () => {
    if (texts(rows.lastChild).some(Boolean)) rows.append(rowOf(""));
  };
  return { element: grouped(field, rows), read: () => unlessEmpty([...rows.children].map((row) => readRow(texts(row))).filter(Boolean)) };
}

function pairView(field, list, key, value) {
  const word = wordFor(field, key);
  const name = set(textBox(say("pairName"), key), word ? { type: "hidden" } : { list: list.id });
  const amount = set(textBox(say("pairValue"), value), key ? { "aria-label": word ?? key } : {});
  return h("div.inline", word && h("span.caption", word), name, amount);
}

/** `xp=5` shows as `xp` and `5`, and `xp+=5` as `xp` and `+=5`. */
function pairsControl(field, values, list) {
  const rowOf = (text) => pairView(field, list, .../^([^=]*?)(?:=|(?=[+-]=)|$)(.*)$/s.exec(text).slice(1));
  const readRow = ([key, value]) => key && value && key + (/^[+-]=/.test(value) ? value : `=${value}`);
  const offered = values ?? field.suggestions.slice(0, MOST_OFFERED).map((key) => (field.onSheets ? key.replaceAll("_", " ") : key));
  return listControl(field, offered, rowOf, readRow);
}

/** `might-=2` shows as `might` and `-2`. */
function changesControl(field, values, list) {
  const rowOf = (text) => pairView(field, list, .../^(.*?)([+-]=.*)?$/s.exec(text).slice(1).map((part = "") => part.replace("=", "")));
  const readRow = ([key, value]) => key && value && `${key}${value.startsWith("-") ? "-" : "+"}=${value.replace(/^[+-]/, "")}`;
  return listControl(field, values ?? [], rowOf, readRow);
}

function seatsControl(field, values, cards) {
  const given = new Map(values?.map((seat) => seat.split("=")));
  const names = new Set([...given.keys(), ...cards.filter((card) => !card.armour).map((card) => card.name)]);
  const rows = [...names].map((name) => {
    const [seated, initiative] = [chip(name, given.has(name)), set(textBox(say("initiative"), given.get(name)), { inputmode: "numeric" })];
    const box = seated.querySelector("input");
    initiative.oninput = () => {
      box.checked = true;
    };
    const read = () => box.checked && [name, initiative.value.trim()].filter(Boolean).join("=");
    return { element: h("div.inline", seated, initiative), read };
  });
  const read = () => unlessEmpty(rows.map((row) => row.read()).filter(Boolean));
  return { element: grouped(field, h("div.rows.seats", rows.map((row) => row.element))), read };
}

function textControl(field, value, list) {
  const boxOf = (text) => set(textBox(field.label, text), { list: list.id, placeholder: field.example });
  if (field.many) return listControl(field, value ?? [], (text) => h("div.inline", boxOf(text)), ([text]) => text);
  const box = boxOf(value ?? "");
  return { element: labelled(field, box), read: () => box.value.trim() || undefined };
}

export function controlFor(field, value, cards) {
  if (field.control === "flag") return tickBox(field.label, Boolean(value));
  if (field.control === "names") return namesControl(field, value, cards);
  if (field.control === "choice") return menuControl(field, field.suggestions, value);
  if (field.control === "seats") return seatsControl(field, value, cards);
  const onSheets = cards.flatMap((card) => card[field.onSheets] ?? []).map((each) => each.name ?? [each].flat()[0]);
  const list = suggesting(field, [...new Set([...onSheets, ...field.suggestions])]);
  const control = ({ pairs: pairsControl, changes: changesControl }[field.control] ?? textControl)(field, value, list);
  fill(control.element, [...control.element.children], list);
  return control;
}
