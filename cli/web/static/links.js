// The GM's list of links. Each stays folded, so that a player can be shown their own alone.
import { button, complain, h, openDialog, say, set, setup } from "./dom.js";
import { get, post } from "./server.js";

async function revoke(link) {
  if (!confirm(say("revokeAsk", link))) return;
  const links = await post("revoke", { holder: link.holder });
  if (link.holder !== setup.holder) return showLinks(links, link.holder);
  location.replace(new URL(links.find((each) => each.holder === setup.holder).url).pathname + location.search);
}

function linkView(link, unfolded) {
  const address = set(h("a", link.url), { href: link.url, target: "_blank", rel: "noreferrer" });
  const details = h(
    "details.invitation",
    h("summary", link.name),
    set(h("img"), { src: link.qr, alt: say("qr", link) }),
    h("p", address),
    button("button.danger", say("revoke"), () => revoke(link).catch(complain)),
  );
  return Object.assign(details, { name: "link", open: link.holder === unfolded });
}

function showLinks(links, unfolded) {
  openDialog(say("links"), h("p.quiet", say("linksAdvice")), h("div", links.map((link) => linkView(link, unfolded))));
}

export const openLinks = () => get("links").then(showLinks, complain);
