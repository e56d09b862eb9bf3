"""Entries and states, to bytes and back. See docs/format.md.

A stored name is looked up in a closed table of kinds and events, and never imported.
"""

import re
import secrets
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Required, TypedDict, Union

from msgspec import Raw, Struct, field
from msgspec.json import Decoder, encode
from msgspec.structs import asdict

from ledger.actions import COMMON
from ledger.actions.corrections import Amend, Insert, Redo, Undo
from ledger.actions.imports import Import, ImportedRoll
from ledger.actions.sessions import Init, Reseed
from ledger.dice.roll import Roll
from ledger.errors import Damaged
from ledger.games import GAMES, game_named
from ledger.i18n import _
from ledger.model import armour, character, entity, table
from ledger.model.archive import LARGEST_STATE, Archive, Packed, pack, unpack
from ledger.model.entity import Event
from ledger.model.table import Table
from ledger.model.world import World, read_entity
from ledger.rules.action import Action
from ledger.rules.citations import Step
from ledger.rules.entry import Entry, Lines, Outcome
from ledger.store import chain
from ledger.store.formats.public import read_header

NOT_JSON = (ValueError, RecursionError)
_EVENTS = (*entity.EVENTS, *character.EVENTS, *armour.EVENTS, *table.EVENTS)
_ACTIONS: tuple[type[Action], ...] = (
    *COMMON,
    Init,
    Reseed,
    Undo,
    Redo,
    Amend,
    Insert,
    Import,
    ImportedRoll,
)
_GAME_EVENT = re.compile(rb'\{"event":"([\w-]+)\.')


class _PrivateHeader(Struct, gc=False):
    salt: str
    draws: int


class Details(Struct, omit_defaults=True, gc=False):
    """An outcome but for its events, which have their own line so that a fold reads no more."""

    entry: int
    kind: str
    action: Raw
    rules: int
    rolls: list[Roll] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    undone: bool = False
    tied_to: int | None = None
    forced_by: int | None = None
    amendment: int | None = None
    reads: list[int | str] | None = None
    groups: dict[str, list[int | str]] = field(default_factory=dict)
    concealed: bool = False
    cast: list[int] = field(default_factory=list)


class _Reads(Struct, gc=False):
    reads: list[int | str] | None = None


read_details = Decoder(Details).decode
_read_reads = Decoder(_Reads).decode
_read_private_header = Decoder(_PrivateHeader).decode


@cache
def _events_decoder(game: str) -> Callable[[bytes], list[Event]]:
    events = (*_EVENTS, *(game_named(game).events if game in GAMES else ()))
    return Decoder(list[Union[events]]).decode  # type: ignore[valid-type]  # noqa: UP007


_read_common_events = _events_decoder("")


def read_events(line: bytes) -> list[Event]:
    try:
        return _read_common_events(line)
    except ValueError:
        if not (found := _GAME_EVENT.search(line)):
            raise
        return _events_decoder(found[1].decode())(line)


@cache
def _action_decoder(kind: str) -> tuple[Action, Callable[[bytes], dict[str, Any]]]:
    """An action at its defaults, and a reader of fields that ignores the limits put on input."""
    game = kind.rpartition(".")[0]
    for model in game_named(game).actions if game in GAMES else _ACTIONS:
        if model.kind == kind:
            types = {
                name: Required[each.annotation] if each.is_required() else each.annotation
                for name, each in model.model_fields.items()
            }
            required = [name for name, each in model.model_fields.items() if each.is_required()]
            blank = model.model_construct(set(), **dict.fromkeys(required))
            return blank, Decoder(TypedDict("Stored", types, total=False)).decode  # type: ignore[operator]
    raise ValueError(f"unknown kind {kind[:40]!r}")


@lru_cache(maxsize=1024)  # a table types the same few commands again and again
def _read_action(kind: str, fields: bytes) -> Action:
    blank, read = _action_decoder(kind)
    return blank.model_copy(update=read(fields))


def write_outcome(outcome: Outcome) -> Lines:
    action = outcome.action
    details = Details(
        outcome.entry,
        action.kind,
        Raw(action.__pydantic_serializer__.to_json(action, exclude_defaults=True)),
        outcome.rules,
        outcome.rolls,
        outcome.steps,
        outcome.undone,
        outcome.tied_to,
        outcome.forced_by,
        outcome.amendment,
        outcome.reads,
        outcome.groups,
        outcome.concealed,
        outcome.cast,
    )
    return encode(details), encode(outcome.events)


def read_outcome(lines: Lines) -> Outcome:
    try:
        stored = read_details(lines[0])
        action, events = _read_action(stored.kind, bytes(stored.action)), read_events(lines[1])
    except NOT_JSON as error:
        raise Damaged(_("an entry cannot be read")) from error
    return Outcome(
        stored.entry,
        action,
        stored.rules,
        stored.rolls,
        stored.steps,
        events,
        stored.undone,
        stored.tied_to,
        stored.forced_by,
        stored.amendment,
        stored.reads,
        stored.groups,
        stored.concealed,
        stored.cast,
    )


def reads_and_events(number: int, lines: Lines) -> tuple[list[int | str] | None, list[Event]]:
    """Enough of an outcome to tell whether a correction can bear on it."""
    try:
        return _read_reads(lines[0]).reads, read_events(lines[1])
    except NOT_JSON as error:
        raise unreadable(number) from error


def write_entry(entry: Entry, public: bytes, previous: bytes) -> bytes:
    private = [encode(_PrivateHeader(secrets.token_hex(16), entry.secret_draws))]
    private += [line for lines in entry.revisions for line in lines]
    private += write_outcome(entry.outcome)
    return chain.frame(previous, public, b"\n".join(private))


def read_entry(number: int, stored: bytes) -> Entry:
    try:
        header = read_header(chain.public_of(stored))
        _hash, _public, private, *revised, details, events = stored.split(b"\n")
        return Entry(
            number,
            header.time,
            header.session,
            header.clock,
            header.draws,
            _read_private_header(private).draws,
            read_outcome((details, events)),
            list(zip(revised[::2], revised[1::2], strict=True)) if revised else (),
            stored,
            header.format,
        )
    except (*NOT_JSON, TypeError, AttributeError, Damaged) as error:
        raise unreadable(number) from error


def unreadable(number: int) -> Damaged:
    return Damaged(_("entry #{number} cannot be read").format(number=number))


def own_lines(stored: bytes) -> Lines:
    rest, _newline, events = stored.rpartition(b"\n")
    return rest.rpartition(b"\n")[2], events


def own_events(stored: bytes) -> bytes:
    return stored[stored.rfind(b"\n") + 1 :]


def fold_line(world: World, number: int, events: bytes) -> None:
    if events != b"[]":
        try:
            for event in read_events(events):
                world.apply(event)
        except (*NOT_JSON, LookupError, TypeError, AttributeError) as error:
            raise unreadable(number) from error


class _Snapshot(Table, kw_only=True):
    names: dict[str, int] = field(default_factory=dict)
    at_hand: dict[int, Any] = field(default_factory=dict)  # its fields say what each is
    shelves: dict[int, Packed] = field(default_factory=dict)
    shelved: dict[int, str] = field(default_factory=dict)  # format 1 had these in their place


def write_world(world: World) -> bytes:
    others = {"names": world.names, "at_hand": world.present, "shelves": world.archive.packed()}
    return pack(asdict(world.table) | others).data


@lru_cache(maxsize=1)  # a shell or a page starts from the same snapshot again and again
def read_world(state: bytes) -> World:
    saved = unpack(state, _Snapshot)
    if sum(shelf.size for shelf in saved.shelves.values()) > LARGEST_STATE:
        raise ValueError("the shelves are too large")
    present = {who: read_entity(fields) for who, fields in saved.at_hand.items()}
    own = Table(**{name: getattr(saved, name) for name in Table.__struct_fields__})
    (archive := Archive(saved.shelves)).update(saved.shelved)
    return World(own, saved.names, present, archive)
