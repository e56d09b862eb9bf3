// What the exported file and the served page share.
import { byId, closeDialog } from "./dom.js";
import { showCast } from "./cast.js";
import { showSessions, showTheme, showVersions } from "./choices.js";
import { openDice } from "./histograms.js";
import { Replay } from "./replay.js";
import { showTimeline } from "./timeline.js";
import { showTransport } from "./transport.js";

export function startPage(source, actionsFor = () => []) {
  const replay = new Replay(source);
  showTheme();
  showSessions(replay);
  showVersions(replay);
  showCast(replay);
  showTimeline(replay, actionsFor);
  showTransport(replay);
  byId("show-dice").onclick = () => openDice(replay);
  byId("close").onclick = closeDialog;
  return replay;
}
