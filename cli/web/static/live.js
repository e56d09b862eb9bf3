// Keeping up with the campaign. The replay announces "connected", then "news" for new entries.
import { byId, closeDialog, complain, fill, oneAtATime, say, set } from "./dom.js";
import { addressOf, get } from "./server.js";

const RETRY_MILLISECONDS = 1000;
const SILENCE_MILLISECONDS = 25000; // the server speaks every ten seconds

export function keepLive(replay) {
  const arrived = [];
  let stream, timer;

  const atPresent = () => replay.reel.present && replay.atEnd;
  const showState = (state) => fill(set(byId("connection"), { "data-state": state }), say(state));

  function hangUp() {
    stream?.close();
    clearTimeout(timer);
  }

  function lost(error) {
    hangUp();
    if (error?.status === 404) {
      closeDialog();
      document.body.classList.add("revoked");
      complain({ message: say("revoked") });
    } else {
      showState("offline");
      timer = setTimeout(connect, RETRY_MILLISECONDS);
    }
  }

  /** A reader at the present stays at it, and one in the past stays there. */
  async function refresh() {
    replay.outline = await get("outline");
    await replay.settled; // whatever the reader has just asked for comes first
    const inThePast = replay.reel?.last <= replay.outline.last && !atPresent();
    await (inThePast ? replay.reload() : replay.load());
  }

  async function takeIn() {
    const steps = arrived.splice(0).filter((step) => step.entry > replay.outline.last);
    if (!steps.length) return;
    await replay.settled;
    const { reel } = replay;
    const fresh = steps.filter((step) => step.entry > reel.last);
    // A correction rewrites earlier steps, and a secret entry might be one.
    const plain = ({ entry, session, corrects, secret }, index) =>
      entry === reel.last + 1 + index && session === reel.session.number && !corrects && !secret;
    const room = reel.steps.length < 2 * reel.size || !replay.atEnd;
    if (reel.present && room && fresh.every(plain)) {
      replay.outline.last = steps.at(-1).entry;
      replay.append(fresh);
    } else await refresh();
    replay.dispatchEvent(new Event("news"));
  }
  const takeInSoon = oneAtATime(() => takeIn().catch(lost));

  function listen() {
    stream = new EventSource(addressOf("stream", { after: replay.outline.last }));
    stream.onerror = () => lost();
    stream.onmessage = ({ data }) => {
      if (arrived.push(JSON.parse(data)) === 1) setTimeout(takeInSoon, 10);
    };
    stream.addEventListener("head", ({ data }) => {
      showState("live");
      clearTimeout(timer);
      timer = setTimeout(lost, SILENCE_MILLISECONDS);
      if (Number(data) - replay.outline.last > replay.reel.size) connect(); // quicker than reading them all
    });
  }

  const connect = oneAtATime(async () => {
    hangUp();
    try {
      await refresh();
    } catch (error) {
      return lost(error);
    }
    complain(null);
    if (!document.hidden) listen();
    replay.dispatchEvent(new Event("connected"));
  });

  // A browser opens only six connections to a host, so a tab that is out of sight gives its own up.
  document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : connect()));
  replay.on("seek", () => (byId("present").hidden = atPresent()));
  byId("present").onclick = () => replay.load().catch(complain);
  connect();
}
