// The exported file: everything comes from its own blocks of data.
import { byId, complain } from "./dom.js";
import { startPage } from "./page.js";

async function block(name) {
  const element = byId(`data-${name}`);
  if (!element) return null;
  if (element.type === "application/json") return JSON.parse(element.textContent);
  const bytes = Uint8Array.from(atob(element.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const listed = await block("sessions");
const file = {
  sessions: async () => listed,
  caseFile: async (entry, reel) => (await block(`cases-${reel.last}`))?.[entry],
  dice: async (session) => (await block(`dice-${session ?? "all"}`)) ?? block(`dice-${listed[0].number}`),
  async reel(number, last, corrected) {
    const session = listed.find((each) => each.number === number) ?? listed.at(-1);
    const end = last ?? session.last;
    const found = (corrected && (await block(`corrected-${end}`))) || (await block(`played-${end}`));
    return { ...found, session };
  },
};

const exported = startPage(file);
exported.outline = await block("outline");
await exported.load().catch(complain);
