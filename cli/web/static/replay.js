// Where the reader is: a reel of one session, and a position in it.
// It announces "reel" when the steps change, and "seek" when the position does.

function castAfter(cast, step) {
  const next = new Map(cast);
  for (const [id, moved] of Object.entries(step.cast)) {
    if (moved) next.set(id, { ...cast.get(id), ...moved });
    else next.delete(id);
  }
  return next;
}

export class Replay extends EventTarget {
  corrected = false;
  position = 0;
  #asked = 0;

  constructor(source) {
    super();
    this.source = source;
  }

  on(name, listener) {
    this.addEventListener(name, listener);
  }

  get step() {
    return this.reel.steps[this.position];
  }

  /** The cast as the reel opens, then after each step. */
  get cast() {
    return this.casts[this.step ? this.position + 1 : 0];
  }

  get hasEarlier() {
    return this.reel.first > this.reel.session.first;
  }

  get hasLater() {
    return this.reel.last < this.reel.session.last;
  }

  get atEnd() {
    return this.position >= this.reel.steps.length - 1;
  }

  /** `at` is "start", "end", or an entry to stay on. A later call overtakes an earlier one. */
  async load({ session, last, at = "end" } = {}) {
    const asked = ++this.#asked;
    const coming = this.source.reel(session, last, this.corrected);
    this.settled = Promise.allSettled([coming]);
    const reel = await coming;
    if (asked !== this.#asked) return;
    this.reel = reel;
    this.casts = [new Map(Object.entries(reel.cast))];
    for (const step of reel.steps) this.casts.push(castAfter(this.casts.at(-1), step));
    this.dispatchEvent(new Event("reel"));
    this.seek(at === "start" ? 0 : at === "end" ? Infinity : this.#nearest(at));
  }

  #nearest(entry) {
    const exact = this.reel.steps.findIndex((step) => step.entry === entry);
    return exact < 0 ? this.reel.steps.findLastIndex((step) => step.entry < entry) : exact;
  }

  reload(last = this.reel.last) {
    const at = this.atEnd ? "end" : this.step.entry;
    return this.load({ session: this.reel.session.number, last, at });
  }

  earlier() {
    return this.load({ session: this.reel.session.number, last: this.reel.first - 1 });
  }

  later() {
    const { session, last, size } = this.reel;
    return this.load({ session: session.number, last: last + size, at: last + 1 });
  }

  append(steps) {
    const following = this.atEnd;
    for (const step of steps) {
      this.reel.steps.push(step);
      this.casts.push(castAfter(this.casts.at(-1), step));
      this.reel.last = this.reel.session.last = step.entry;
    }
    this.dispatchEvent(new Event("reel"));
    this.seek(following ? Infinity : this.position);
  }

  seek(position) {
    this.position = Math.max(0, Math.min(position, this.reel.steps.length - 1));
    this.dispatchEvent(new Event("seek"));
  }

  /** One step back or on, into the next reel of the session if need be. */
  async move(by) {
    if (by > 0 && this.atEnd && this.hasLater) await this.later();
    else if (by < 0 && this.position === 0 && this.hasEarlier) await this.earlier();
    else this.seek(this.position + by);
  }
}
