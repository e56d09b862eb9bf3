"""What each link may ask for."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import segno
from pydantic import BaseModel
from starlette.responses import HTMLResponse, StreamingResponse

from cli.web import console, links, rolling
from cli.web.visit import Denied, Visit
from ledger.corrections.story import Story
from ledger.language import _, current_language
from ledger.store.journal import PAGE
from ledger.typed import natural
from projections.jsonl import export_lines
from projections.page import Shown, reel
from projections.page.cards import own_sheet
from projections.page.cases import case_shown
from projections.page.dice import dice_shown
from projections.page.steps import row_shown
from projections.sessions import current_session, session_numbered, span_of
from projections.timeline import as_played
from projections.viewer import Viewer

MOST_HEADINGS = 100


async def page(visit: Visit) -> object:
    title = await visit.read(lambda viewer, _story: viewer.campaign.world.title)
    reader = {"role": visit.link.role, "holder": visit.link.holder}
    return HTMLResponse("".join(visit.site.document.render(title, reader)))


async def outline(visit: Visit) -> object:
    return await visit.read(reel.outline)


async def stretch(visit: Visit) -> object:
    def project(viewer: Viewer, story: Story) -> Shown:
        session = session_numbered(story, visit.number("session"))
        span = reel.stretch_ending(session, visit.number("last"))
        found = reel.reel(viewer, story, span, bool(visit.number("corrected")))
        return found | {"session": reel.session_shown(session), "present": span[-1] == story.as_of}

    return await visit.read(project)


async def sessions(visit: Visit) -> object:
    def project(_viewer: Viewer, story: Story) -> list[Shown]:
        latest = range(1, current_session(story) + 1)[-MOST_HEADINGS:]
        return [reel.session_shown(session_numbered(story, number)) for number in latest]

    return await visit.read(project)


async def case(visit: Visit) -> object:
    return await visit.read(partial(case_shown, number=visit.number("entry") or 0))


async def dice(visit: Visit) -> object:
    session = visit.number("session")
    return await visit.read(
        lambda viewer, story: dice_shown(viewer, story, span_of(story, session)),
        visit.site.office.counter,
    )


async def stream(visit: Visit) -> object:
    live, resumed = visit.site.live, visit.request.headers.get("last-event-id")
    after = natural(resumed) if resumed else visit.number("after")
    events = live.stream(visit.link, current_language(), live.last if after is None else after)
    return StreamingResponse(events, media_type="text/event-stream")


async def chain(visit: Visit) -> object:
    """A piece of the players' export, for a page to hash by itself."""
    first, count = visit.number("first") or 1, min(visit.number("count") or PAGE, PAGE)

    def project(_viewer: Viewer, story: Story) -> Shown:
        if not (span := range(first, story.as_of + 1)[:count]):
            return {"previous": "", "lines": []}
        heading, *lines = map(json.loads, export_lines(story, span, players=True))
        return {"previous": heading["previous"], "lines": lines}

    return await visit.read(project)


async def sheet(visit: Visit) -> object:
    return await visit.read(lambda viewer, _story: own_sheet(viewer, int(visit.link.holder)))


async def roll(visit: Visit) -> object:
    throw, site, holder = await visit.body(rolling.Throw), visit.site, visit.link.holder
    if not site.limit.allows(holder):
        text = _("A player makes at most {limit} rolls a minute.")
        raise Denied(429, text.format(limit=rolling.ROLLS_A_MINUTE))
    entry = await site.office.roller.ask(
        lambda desk: rolling.roll(desk.campaign, int(holder), throw)
    )
    await site.live.look()
    row = await visit.read(lambda viewer, story: next(as_played(story, entry, entry)).row(viewer))
    return row_shown(row) | {"receipt": row.receipt}


async def command(visit: Visit) -> object:
    order = await visit.body(console.Order)
    reply = await visit.site.office.console.ask(partial(console.obey, order=order))
    await visit.site.live.look()
    return reply


async def all_links(visit: Visit) -> object:
    def shown(link: links.Link) -> Shown:
        url = link.url(visit.site.address)
        code = segno.make_qr(url).svg_data_uri(light="#fff")
        return {"holder": link.holder, "name": link.label, "url": url, "qr": code}

    return [*map(shown, visit.site.live.links)]


class Revocation(BaseModel):
    holder: str


async def revoke(visit: Visit) -> object:
    holder, site = (await visit.body(Revocation)).holder, visit.site
    if holder not in (link.holder for link in site.live.links):
        raise Denied(400, _("The request is not understood."))
    await site.office.roller.ask(lambda desk: links.renew(desk.campaign, [holder]))
    await site.live.look()
    return await all_links(visit)


class Door(NamedTuple):
    answer: Callable[[Visit], Awaitable[object]]  # with a response, or data to send as JSON
    method: str = "GET"
    role: str = ""  # the only one let in


DOORS = {
    "": Door(page),
    "outline": Door(outline),
    "reel": Door(stretch),
    "sessions": Door(sessions),
    "case": Door(case),
    "dice": Door(dice),
    "stream": Door(stream),
    "chain": Door(chain),
    "sheet": Door(sheet, role="player"),
    "roll": Door(roll, "POST", "player"),
    "command": Door(command, "POST", links.GM),
    "links": Door(all_links, role=links.GM),
    "revoke": Door(revoke, "POST", links.GM),
}
