// What a player's browser keeps, and holds the record to. It works out every hash by itself.
import { button, byId, complain, fill, h, keep, oneAtATime, recall, say, setup } from "./dom.js";
import { get } from "./server.js";
import { sha256 } from "./sha256.js";

const RECEIPT_DIGITS = 24;
const MOST_REREAD = 20;

/** The entries from `first` on, each with the hash that its public part gives it. */
async function hashed(first, count) {
  let { previous, lines } = await get("chain", { first, count });
  return lines.map((line, index) => {
    previous = sha256([previous, line.public, line.private_digest].join("\n"));
    return { entry: first + index, hash: previous, sound: previous === line.hash, public: line.public };
  });
}

export class Receipts {
  /** Filed by campaign and character; found by the link too, should the first entry be replaced. */
  static async open(replay) {
    const link = `link:${sha256(location.pathname)}`;
    const shelf = recall(link) ?? `player:${(await hashed(1, 1))[0].hash}:${setup.holder}`;
    return new Receipts(replay, shelf, keep(link, shelf));
  }

  #kept = { rolls: [], tip: null, pending: null };

  constructor(replay, shelf, lasting) {
    Object.assign(this, { replay, shelf, lasting });
    this.follow = oneAtATime(() => this.#follow());
    this.#show();
  }

  get kept() {
    return recall(this.shelf) ?? this.#kept; // another tab may have added to it
  }

  save(fields) {
    keep(this.shelf, (this.#kept = { ...this.kept, ...fields }));
    this.#show();
  }

  /** Keep the receipt of a roll, and say whether its entry holds this nonce and these faces. */
  async add(row, nonce) {
    const [line] = await hashed(row.entry, 1);
    const stream = `player:${setup.holder}:${nonce}`;
    const own = line && JSON.parse(line.public).rolls?.find((roll) => roll.stream === stream);
    const others = this.kept.rolls.filter((roll) => roll.nonce !== nonce);
    this.save({ rolls: [...others, { entry: row.entry, receipt: row.receipt, text: row.text, nonce }] });
    return Receipts.#matches(line, row) && own?.counter === 0 && `${own.dice}` === `${row.rolls[0].dice}`;
  }

  static #matches(line, { entry, receipt }) {
    return line?.sound && receipt === `${entry}:${line.hash.slice(0, RECEIPT_DIGITS)}`;
  }

  /** Read the player's own latest rolls again, then everything since the last look. */
  async review() {
    const [lost] = await this.#lostRolls();
    if (lost) return this.#alarm(lost.entry);
    this.broken = null;
    return this.follow();
  }

  async #lostRolls() {
    const lost = [];
    for (const roll of this.kept.rolls.filter((each) => !each.disputed).slice(-MOST_REREAD)) {
      if (!Receipts.#matches((await hashed(roll.entry, 1))[0], roll)) lost.push(roll);
    }
    return lost;
  }

  /** The table may agree to go on, as from a backup. The receipts stay, as evidence. */
  async #accept() {
    const nonces = (await this.#lostRolls()).map((roll) => roll.nonce);
    const rolls = this.kept.rolls.map((roll) => (nonces.includes(roll.nonce) ? { ...roll, disputed: true } : roll));
    this.save({ rolls, tip: null });
    return this.review();
  }

  /** The newest hash stands for all before it: each new entry must follow from the one kept. */
  async #follow() {
    let { tip } = this.kept;
    while (!this.broken) {
      const lines = await hashed(tip?.entry ?? this.replay.outline.last);
      if (tip && lines[0]?.hash !== tip.hash) return this.#alarm(tip.entry);
      const unsound = lines.find((line) => !line.sound);
      if (unsound) return this.#alarm(unsound.entry);
      tip = { entry: lines.at(-1).entry, hash: lines.at(-1).hash };
      this.save({ tip });
      if (tip.entry >= this.replay.outline.last || lines.length === 1) return;
    }
  }

  #alarm(entry) {
    this.broken = entry;
    this.#show();
  }

  #show() {
    const { rolls, tip } = this.kept;
    const items = rolls.toReversed().map(({ text, receipt, disputed }) =>
      h("li", text, disputed && [" ", h("span.pill.bad", say("disputed"))], h("code", receipt)));
    const accept = button("button", say("accept"), () => this.#accept().catch(complain));
    fill(byId("receipts"), items.length ? items : h("li.quiet", say("noReceipts")));
    fill(byId("alarm"), this.broken && [h("span", say("mismatch", { entry: this.broken })), accept]);
    fill(byId("standing"), tip && !this.broken && say("matches", tip), !this.lasting && ` ${say("notKept")}`);
  }
}
