// The served page: the same replay, kept live, with what each link adds.
import { byId, setup } from "./dom.js";
import { correctionButtons, showConsole } from "./console.js";
import { openLinks } from "./links.js";
import { keepLive } from "./live.js";
import { startPage } from "./page.js";
import { showPlayer } from "./player.js";
import { server } from "./server.js";

const served = startPage(server, setup.role === "gm" ? correctionButtons : undefined);
if (setup.role === "player") showPlayer(served);
if (setup.role === "gm") {
  showConsole();
  byId("show-links").onclick = openLinks;
}
keepLive(served);
