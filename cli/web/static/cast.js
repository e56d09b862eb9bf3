// A card for each character and armour, which follows the scrubber.
import { button, byId, factList, fill, h, openDialog, say, set } from "./dom.js";
import { chartOf } from "./chart.js";

export class CardView {
  #meter = set(h("div.meter", h("i")), { role: "meter" }); // kept, so that its bar can slide
  #head = h("div.head");
  #reading = h("p.reading");
  #remarks = h("p.remarks");
  chart = h("div");
  element = h("article.card", this.#head, this.#reading, this.#meter, this.#remarks, this.chart);

  show(card) {
    if (card === this.card) return;
    this.card = card;
    const { name, value, scale, sheet } = card;
    const share = scale ? Math.max(0, Math.min(1, value / scale.maximum)) : 1;
    const tone = card.grave || share <= 0.25 ? "bad" : share <= 0.5 ? "wary" : "good";
    set(this.element, { class: `card ${card.armour ? "armour" : "character"} ${tone}`, "data-name": name });
    const title = sheet.length ? button("button.link", name, () => openDialog(name, factList(sheet))) : name;
    fill(this.#head, h("h3", title), h(card.grave ? "span.pill.bad" : "span.condition", card.condition));
    fill(this.#reading, scale && [h("b", value), ` / ${scale.maximum} ${scale.label}`]);
    const pending = card.pending.map((text) => h("span.pending", text));
    fill(this.#remarks, card.npc && [h("span.pill", say("npc")), " "], card.remarks.join(" · "), pending);
    this.#meter.hidden = !scale;
    if (!scale) return;
    set(this.#meter, {
      "--share": share,
      "aria-label": `${name}, ${scale.label}`,
      "aria-valuenow": Math.max(0, value),
      "aria-valuemax": scale.maximum,
      "aria-valuetext": `${value} / ${scale.maximum}`,
    });
  }
}

/** The players' side first, and each armour after its wearer. */
function inOrder(cast) {
  const ids = new Map([...cast].map(([id, card]) => [card.name, id]));
  const rank = ([id, card]) => {
    if (!card.armour) return Number(id);
    return ids.has(card.wearer) ? Number(ids.get(card.wearer)) + 0.5 : Number.MAX_SAFE_INTEGER;
  };
  return [...cast].sort((one, other) => one[1].npc - other[1].npc || rank(one) - rank(other));
}

function arrange(parent, elements) {
  const same = (element, index) => parent.children[index] === element;
  if (elements.length !== parent.children.length || !elements.every(same)) fill(parent, elements);
}

export function showCast(replay) {
  const views = new Map();
  const charted = new Map(); // by card, the scale that its chart was drawn to
  replay.on("reel", () => charted.clear());
  replay.on("seek", () => {
    const cards = inOrder(replay.cast);
    for (const [id, card] of cards) {
      if (!views.has(id)) views.set(id, new CardView());
      const view = views.get(id);
      view.show(card);
      view.element.classList.toggle("moved", id in (replay.step?.cast ?? {}));
      if (charted.get(id) === card.scale) continue;
      charted.set(id, card.scale);
      fill(view.chart, card.scale && chartOf(replay.casts.map((cast) => cast.get(id)), card));
    }
    const elements = cards.map(([id]) => views.get(id).element);
    arrange(byId("stage"), cards.length ? elements : [h("p.quiet", say("nobody"))]);
    set(byId("stage"), { "--at": Math.min(1, (replay.position + 2) / replay.casts.length) });
  });
}
