"""What is worth telling of one entry."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.actions.fights import EndFight, StartFight
from ledger.actions.imports import ImportedRoll
from ledger.actions.table import Note, Rest, Wait
from ledger.app.timeline import Applied
from ledger.i18n import _, ngettext
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.rules.action import Action
from ledger.rules.entry import Outcome
from ledger.rules.game import Game, is_dead
from ledger.rules.terms import CONDITIONS
from ledger.visibility.public import SecretAction
from projections.recap.blows import Blow, blows_in_words, doers, names_in_words
from projections.text.changes import pairs
from projections.text.formatting import capitalised, said_once
from projections.text.narration import headline


class Moment(NamedTuple):
    sentences: Sequence[str]
    call_outs: Sequence[str] = ()
    notes: Sequence[str] = ()  # in the GM's own words
    secret: bool = False
    round: int = 0


def moment_of(game: Game, applied: Applied, blows: list[Blow]) -> Moment | None:
    """None if nothing happens in it but these blows."""
    action, notes = applied.outcome.action, _notes(applied.outcome.action)
    changed = [(before, after) for before, after in pairs(applied.change_set) if before]
    felled = [after for before, after in changed if _falls(before, after) and doers(applied, after)]
    call_outs = said_once(
        (after.name, text)
        for before, after in changed
        if (text := game.alert(before, after)) and not (after in felled and _needs_no_more(after))
    )
    sentences = [*_fellings(applied, felled)]
    sentences += said_once((each[1].name, text) for each in changed if (text := _turn(*each)))
    has_headline = _has_headline(applied.outcome) or (isinstance(action, Wait) and bool(blows))
    if not (has_headline or sentences or call_outs or notes):
        return None
    sentences[:0] = blows_in_words(each for each in blows if each.target not in felled)
    if has_headline or not (sentences or call_outs or isinstance(action, Note)):
        sentences.insert(0, headline(applied.outcome, applied.change_set, applied.entry.session))
    fight = applied.change_set.world.table.fight or applied.change_set.table_before.fight
    return Moment(sentences, call_outs, notes, is_secret(applied), fight.round if fight else 0)


def is_secret(applied: Applied) -> bool:
    """Only in the GM's copy: all that players have of a secret entry is what it did in the open."""
    return applied.outcome.secret and not isinstance(applied.outcome.action, SecretAction)


def _notes(action: Action) -> list[str]:
    if isinstance(action, ImportedRoll):
        return []
    texts = [action.text] if isinstance(action, Note) and not action.about else []
    return [capitalised(text) for each in (*texts, action.note) if (text := each.strip())]


def _has_headline(outcome: Outcome) -> bool:
    """A fight's start and end make a scene, and a plain note speaks for itself."""
    action = outcome.action
    if isinstance(action, StartFight | EndFight) or (isinstance(action, Note) and not action.about):
        return False
    return isinstance(action, Rest) or bool(action.notable and outcome.steps)


def _can_act(entity: Character | Armour) -> bool:
    return CONDITIONS[entity.condition].can_act


def _falls(before: Character | Armour, after: Character | Armour) -> bool:
    """Whoever is left with something pending, such as a check to stay up, has not fallen yet."""
    if isinstance(after, Armour) or {*after.pending} - {*before.pending}:
        return False
    return _can_act(before) > _can_act(after) or is_dead(after) > is_dead(before)


def _needs_no_more(felled: Character | Armour) -> bool:
    """Whether "fells" or "kills" says enough."""
    return felled.npc or felled.condition == "down"


def _fellings(applied: Applied, felled: list[Character | Armour]) -> Iterator[str]:
    victims = defaultdict(list)
    for each in felled:
        names = tuple(doer.name for doer in doers(applied, each))
        victims[names, each.condition == "dead"].append(each.name)
    for (names, is_killed), targets in victims.items():
        text = (
            ngettext("{names} kills {targets}", "{names} kill {targets}", len(names))
            if is_killed
            else ngettext("{names} fells {targets}", "{names} fell {targets}", len(names))
        )
        yield text.format(names=names_in_words(names), targets=names_in_words(targets))


def _turn(before: Character | Armour, after: Character | Armour) -> str:
    """A change that no game calls out."""
    if before.name != after.name:
        return _("{old} is now called {new}").format(old=before.name, new=after.name)
    if isinstance(after, Armour):
        return ""
    if after.retired > before.retired and not after.npc:
        return _("{name} leaves play").format(name=after.name)
    rises = _can_act(after) > _can_act(before)
    return _("{name} is on their feet").format(name=after.name) if rises else ""
