// The scrubber, the play button and the arrow keys.
import { byId, complain, fill, h, say, set } from "./dom.js";

const STEP_MILLISECONDS = 1200;

export function showTransport(replay) {
  const scrubber = byId("scrubber");
  const finished = () => replay.atEnd && !replay.hasLater;
  let timer = null;

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, STEP_MILLISECONDS) : null;
    set(byId("play"), { "aria-label": say(playing ? "pause" : "play"), "data-playing": playing });
  }

  async function advance() {
    await replay.move(1).catch(complain);
    if (finished()) setPlaying(false);
  }

  function toggle() {
    if (!timer && finished()) replay.seek(0);
    setPlaying(!timer);
  }

  const byHand = (go) => () => {
    setPlaying(false);
    go()?.catch(complain);
  };
  const keys = {
    ArrowLeft: byHand(() => replay.move(-1)),
    ArrowRight: byHand(() => replay.move(1)),
    Home: byHand(() => replay.seek(0)),
    End: byHand(() => replay.seek(Infinity)),
    " ": toggle,
  };
  byId("back").onclick = keys.ArrowLeft;
  byId("forward").onclick = keys.ArrowRight;
  byId("play").onclick = toggle;
  scrubber.oninput = byHand(() => replay.seek(scrubber.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    const busy = `dialog, select, pre, input:not(#scrubber)${event.key === " " ? ", button, summary" : ""}`;
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    if (!replay.reel || event.target.closest(busy)) return;
    event.preventDefault();
    keys[event.key]();
  });

  replay.on("seek", () => {
    const { step, position } = replay;
    scrubber.max = Math.max(0, replay.reel.steps.length - 1);
    scrubber.value = position;
    fill(byId("now"), step && [h("b", `#${step.entry} `), step.text]);
    fill(byId("clock"), step?.clock);
    set(scrubber, { "aria-valuetext": byId("now").textContent, "--at": position / scrubber.max || 0 });
  });
}
