// Rolling from a phone. A roll keeps its nonce until it is answered, so it is never made twice.
import { button, byId, fill, h, say } from "./dom.js";
import { rowView } from "./row.js";
import { post } from "./server.js";

const DOUBLE_TAP_MILLISECONDS = 600;

const freshNonce = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export function rollerFor(receipts) {
  const show = (...children) => fill(byId("thrown"), ...children);
  let busy = false;
  let tapped = -Infinity;

  async function send(asked) {
    const what = asked.expression ?? asked.traits.join(" + ");
    busy = true;
    receipts.save({ pending: asked });
    show(h("p.quiet", say("rolling", { what })));
    try {
      const row = await post("roll", asked);
      const honest = await receipts.add(row, asked.nonce);
      receipts.save({ pending: null });
      show(rowView(row), h(honest ? "p.verdict.good" : "p.verdict.bad", say(honest ? "nonceFound" : "nonceMissing", row)));
    } catch (error) {
      const refused = error.status === 400 || error.status === 422;
      if (refused) receipts.save({ pending: null });
      show(
        error.status && h("p.verdict.bad", error.message),
        !refused && [h("p.verdict.wary", say("unanswered", { what })), button("button", say("retry"), resume)],
      );
    } finally {
      busy = false;
    }
  }

  function resume() {
    const { pending } = receipts.kept;
    if (pending && !busy) send(pending);
  }

  function roll(wanted) {
    if (busy || performance.now() - tapped < DOUBLE_TAP_MILLISECONDS) return;
    tapped = performance.now();
    // An unanswered roll comes first: a GM who dislikes its faces must not get another instead.
    send(receipts.kept.pending ?? { ...wanted, nonce: freshNonce() });
  }

  return { roll, resume };
}
