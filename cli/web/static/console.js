// The GM's command line, and undo with its preview.
import { button, byId, closeDialog, fill, h, openDialog, say, set } from "./dom.js";
import { post } from "./server.js";

const LETTER_PIXELS = 7.9;

/** Run a line, with its reply laid out for a screen. */
async function order(screen, line, fields = {}) {
  const room = Math.floor(screen.parentNode.clientWidth / LETTER_PIXELS) - 4;
  try {
    return await post("command", { line, columns: Math.max(30, Math.min(200, room)), ...fields });
  } catch (error) {
    return { status: 1, text: error.status ? error.message : say("lostReply") };
  }
}

function showReply(screen, { status, text }) {
  fill(screen, text.trimEnd()).classList.toggle("refused", status !== 0);
}

export function showConsole() {
  const input = byId("line");
  const typed = [];
  let back = 0;
  byId("commanding").onsubmit = async (event) => {
    event.preventDefault();
    if (input.readOnly) return;
    input.readOnly = true;
    typed.unshift(input.value);
    back = 0;
    const reply = await order(byId("reply"), input.value);
    showReply(byId("reply"), reply);
    input.readOnly = false;
    if (reply.status === 0) input.value = "";
  };
  input.onkeydown = (event) => {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    back = Math.max(0, Math.min(typed.length, back + by));
    input.value = typed[back - 1] ?? "";
  };
}

function openCorrection(verb, step) {
  const screen = set(h("pre"), { tabindex: 0 });
  const notice = h("p.alert");
  const reason = set(h("input"), { placeholder: say("reason"), "aria-label": say("reason") });
  const cascade = Object.assign(h("input"), { type: "checkbox", onchange: preview });
  const cascading = Object.assign(h("label", cascade, " ", say("cascade")), { hidden: true });
  const confirm = button("button.primary", say(`${verb}Entry`, step), record);
  const line = () => `${verb} ${step.entry}${cascade.checked ? " --cascade" : ""}`;
  let previewed;

  async function preview() {
    confirm.disabled = true;
    previewed = await order(screen, `${line()} --dry-run --all`);
    showReply(screen, previewed);
    cascading.hidden &&= !previewed.text.includes("--cascade");
    confirm.disabled = previewed.status !== 0;
  }

  async function record() {
    confirm.disabled = true;
    const quoted = `"${reason.value.replace(/["\\]/g, "\\$&")}"`;
    const reply = await order(byId("reply"), `${line()} --reason ${quoted}`, { previewed_at: previewed.after });
    if (reply.moved) {
      fill(notice, say("moved"));
      return preview();
    }
    showReply(byId("reply"), reply);
    closeDialog();
  }

  openDialog(say(`${verb}Entry`, step), notice, screen, cascading, h("div.inline", reason, confirm));
  preview();
}

export function correctionButtons(step) {
  if (step.fixed) return [];
  const verb = step.undone ? "redo" : "undo";
  const control = button(`button.link.${verb}`, say(verb), () => openCorrection(verb, step));
  return [set(control, { "aria-label": say(`${verb}Entry`, step) })];
}
