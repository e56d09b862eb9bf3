// The list of a reel's entries.
import { button, byId, complain, fill, h, say, set } from "./dom.js";
import { openCase } from "./cases.js";
import { rowView } from "./row.js";

const currentItem = () => byId("timeline").querySelector("[aria-current]");

/** The arrow keys pick an entry, and Tab stops at its buttons alone. */
function mark(item, current) {
  item.ariaCurrent = current ? "step" : null;
  for (const control of item.querySelectorAll("button")) control.tabIndex = current ? 0 : -1;
}

function showCurrentItem() {
  const item = currentItem();
  if (!item) return;
  const pane = byId("scroll"); // this pane alone: the page must not move under the reader
  const centred = item.offsetTop - (pane.clientHeight - item.offsetHeight) / 2;
  const top = [...item.parentNode.children].find((each) => each === item || each.offsetTop >= centred);
  pane.scrollTop = top.previousSibling ? top.offsetTop : 0;
}

/** `actionsFor` gives the further buttons of a step. */
export function showTimeline(replay, actionsFor) {
  const items = new WeakMap();

  function itemFor(step, position) {
    const item = h("li", rowView(step));
    const open = () => openCase(replay, step).catch(complain);
    const label = step.rolls ? say("caseFile") : replay.source.explainsAll && say("why");
    const actions = h("p.actions", label && button("button.link.case", label, open), actionsFor(step));
    item.querySelector(".told").append(actions);
    item.onclick = (event) => event.target.closest("button") || replay.seek(position);
    item.classList.toggle("rolled", Boolean(step.rolls));
    mark(item, false);
    items.set(step, item);
    return set(item, { "data-entry": step.entry });
  }

  replay.on("reel", () => {
    const list = byId("timeline");
    const wanted = replay.reel.steps.map((step, position) => items.get(step) ?? itemFor(step, position));
    // Only adding to the list leaves the keyboard's focus where it is.
    if (wanted[0]?.parentNode === list) list.append(...wanted.slice(list.children.length));
    else fill(list, wanted.length ? wanted : h("li.quiet", say("noSteps")));
    byId("earlier").hidden = !replay.hasEarlier;
    byId("later").hidden = !replay.hasLater;
  });
  replay.on("seek", () => {
    if (currentItem()) mark(currentItem(), false);
    if (replay.step) mark(items.get(replay.step), true);
    showCurrentItem();
  });
  new ResizeObserver(showCurrentItem).observe(byId("scroll"));
  byId("earlier").onclick = () => replay.earlier().catch(complain);
  byId("later").onclick = () => replay.later().catch(complain);
}
