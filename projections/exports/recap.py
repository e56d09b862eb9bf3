"""Markdown: a recap of each session, as corrected, to post to the group."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from ledger.corrections.history import History
from ledger.i18n import _
from ledger.model.armour import Armour
from ledger.model.world import World
from ledger.rules.game import is_dead
from ledger.rules.terms import term
from projections.parts import read_in_parts, session_parts
from projections.recap.highlights import Highlights
from projections.recap.moments import Moment
from projections.recap.scenes import Story
from projections.sessions import Session, sessions_in
from projections.status import Card, cards_of, gauge_in_words, standing_in_words, state_in_words
from projections.text.formatting import plain
from projections.viewer import Viewer

_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&@]|:(?=//)|^[-+]")


def export(viewer: Viewer, history: History, span: range) -> Iterator[str]:
    yield f"# {_text(viewer.campaign.world.title)}\n"
    if not viewer.players:
        warning = _("The GM's copy, with secrets. Export with --players to post it.")
        yield f"\n*{_text(warning)}*\n"
    yield from read_in_parts(_sessions, viewer, history, session_parts(sessions_in(history, span)))


def _sessions(viewer: Viewer, history: History, span: range) -> Iterator[str]:
    return ("".join(_session(viewer, history, each)) for each in sessions_in(history, span))


def _text(text: str) -> str:
    """Nothing that a user typed becomes markup, a link or a mention."""
    return _MARKUP.sub(r"\\\g<0>", plain(text))


def _section(heading: str, items: list[str]) -> Iterator[str]:
    if heading:
        yield f"\n### {_text(heading)}\n"
    if items:
        yield "\n" + "".join(f"- {each}\n" for each in items)


def _labelled(label: str, text: str) -> str:
    return _("{what}: {result}").format(what=f"**{_text(label)}**", result=_text(text))


def _session(viewer: Viewer, history: History, session: Session) -> Iterator[str]:
    timeline, last = viewer.timeline(history), session.entries[-1]
    story, highlights = Story(viewer.campaign.game), Highlights()
    for applied in timeline.corrected(session.entries[0], last):
        story.add(applied)
        highlights.add(applied)
    yield f"\n## {_text(session.heading())}\n"
    scenes = [
        (each, moments) for each in story.scenes if (moments := each.moments()) or each.is_fight
    ]
    for scene, moments in scenes:
        yield from _section(scene.heading(), [*_in_order(moments, scene.rounds > 1)])
        if totals := scene.totals():
            yield f"\n{_('Over the whole fight:')}\n" if moments else ""
            yield from _section("", [_moment(each) for each in totals])
    if not scenes:
        yield f"\n{_('Nobody fell, and nothing was noted.')}\n"
    if items := [_labelled(*each) for each in highlights.in_words()]:
        yield from _section(_("Highlights"), items)
    if items := [*_standings(viewer, timeline.corrected_at(last))]:
        yield from _section(_("How everyone ended"), items)
    receipt = _("Receipt, to check the dice: {receipt}")
    yield f"\n{receipt.format(receipt=f'`{history.entry(last).receipt}`')}\n"


def _in_order(moments: list[Moment], by_round: bool) -> Iterator[str]:
    """An item for each moment, or for each round that has any."""
    for (number, _secret), group in groupby(moments, attrgetter("round", "secret")):
        texts = [_moment(each) for each in group]
        if number and by_round:
            label = _("Round {round}").format(round=number)
            yield _("{what}: {result}").format(what=label, result=" ".join(texts))
        else:
            yield from texts


def _moment(moment: Moment) -> str:
    parts = [f"\\[{_('secret')}\\]"] if moment.secret else []
    for texts, style in ((moment.sentences, ""), (moment.call_outs, "**"), (moment.notes, "*")):
        for each in texts:
            parts.append(style + _text(each) + style + ("" if each[-1] in ".!?…" else "."))
    return " ".join(parts)


def _standings(viewer: Viewer, world: World) -> Iterator[str]:
    """A line for each; for players, one for the NPCs of whom there is the same thing to say."""
    yield from map(_text, state_in_words(viewer.campaign.game.table_sheet(world.table)))
    others = defaultdict(list)
    for card in sorted(cards_of(viewer, world), key=lambda card: card.entity.npc):
        if card.gauge:
            yield _labelled(card.entity.name, " · ".join(_facts(card)))
        elif facts := " · ".join(_facts(card)):
            others[facts].append(card.entity.name)
    yield from (_labelled(", ".join(names), facts) for facts, names in others.items())


def _facts(card: Card) -> Iterator[str]:
    entity = card.entity
    yield from map(gauge_in_words, [card.gauge, *card.other_gauges] if card.gauge else [])
    if is_dead(entity):
        yield term(entity.condition, armour=isinstance(entity, Armour))
        return
    yield from standing_in_words(card)
    if wearer := card.sheet.get("wearer"):
        yield _("worn by {name}").format(name=wearer)
    yield from (effect["name"] for effect in card.sheet.get("effects", ()))
    yield from (_("Pending: {item}").format(item=term(kind)) for kind in card.pending)
