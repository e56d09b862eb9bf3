// A player's own panel: their sheet, their dice and their receipts.
import { button, byId, complain, factList, fill, h, oneAtATime, say } from "./dom.js";
import { CardView } from "./cast.js";
import { Receipts } from "./receipts.js";
import { rollerFor } from "./roller.js";
import { get } from "./server.js";

const QUICK_DICE = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];
const pickedTraits = () => [...byId("traits").querySelectorAll(":checked")].map((box) => box.value);

function showTraits(checks) {
  const picked = pickedTraits();
  const chip = ([value, score]) => {
    const box = Object.assign(h("input"), { type: "checkbox", value, checked: picked.includes(value) });
    return h("label.chip", box, value.replaceAll("_", " "), h("b", score));
  };
  fill(byId("traits"), checks.map(chip));
  byId("checking").hidden = !checks.length;
}

function followSheet() {
  const view = new CardView();
  const facts = h("div");
  let shown = "";
  fill(byId("own"), view.element, h("details", h("summary", say("sheet")), facts));
  return oneAtATime(async () => {
    const sheet = await get("sheet");
    if (!sheet) return;
    view.show({ ...sheet, sheet: [] });
    fill(facts, factList(sheet.sheet));
    if (shown !== (shown = JSON.stringify(sheet.checks))) showTraits(sheet.checks);
  });
}

function showDice(roll) {
  const onSubmit = (id, wanted) =>
    byId(id).addEventListener("submit", (event) => {
      event.preventDefault();
      roll(wanted());
    });
  onSubmit("rolling", () => ({ expression: byId("expression").value }));
  onSubmit("checking", () => ({ traits: pickedTraits() }));
  byId("traits").onchange = () => (byId("check").disabled = !pickedTraits().length);
  fill(byId("quick"), QUICK_DICE.map((die) => button("button", die, () => roll({ expression: `1${die}` }))));
}

export function showPlayer(replay) {
  const refreshSheet = followSheet();
  let receipts, roller;
  const welcome = oneAtATime(async () => {
    if (!receipts) {
      receipts = await Receipts.open(replay);
      roller = rollerFor(receipts);
      showDice(roller.roll);
    }
    roller.resume();
    await Promise.all([refreshSheet(), receipts.review()]);
  });
  replay.on("connected", () => welcome().catch(complain));
  replay.on("news", () => Promise.all([refreshSheet(), receipts?.follow()]).catch(complain));
}
