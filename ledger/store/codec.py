"""Entries to bytes and back. See docs/format.md."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from ledger.being import Event
from ledger.dice.roll import Roll
from ledger.entry import Entry, Lines, Outcome
from ledger.language import _
from ledger.rules import Step
from ledger.store import chain
from ledger.store.database import FORMAT, Damaged, NewerFormat
from ledger.store.kinds import AnyEvent, action_of_kind


@dataclass(slots=True)
class Header:
    format: int
    entry: int
    time: str
    session: int
    clock: int
    draws: int


@dataclass(slots=True)
class _Details:
    """An outcome but for its events, which have their own line so that a fold reads no more."""

    entry: int
    kind: str
    action: dict[str, Any]
    rules: int
    rolls: list[Roll] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    undone: bool = False
    tied_to: int | None = None
    forced_by: int | None = None
    amendment: int | None = None


_EVENTS = TypeAdapter(list[AnyEvent])
_DETAILS = TypeAdapter(_Details)
_HEADER = TypeAdapter(Header)
read_events = cast("Callable[[bytes], list[Event]]", _EVENTS.validator.validate_json)


def write_outcome(outcome: Outcome) -> Lines:
    action = outcome.action
    details = _Details(
        entry=outcome.entry,
        kind=action.kind,
        action=action.model_dump(exclude_defaults=True),
        rules=outcome.rules,
        rolls=outcome.rolls,
        steps=outcome.steps,
        undone=outcome.undone,
        tied_to=outcome.tied_to,
        forced_by=outcome.forced_by,
        amendment=outcome.amendment,
    )
    return (
        _DETAILS.serializer.to_json(details, exclude_defaults=True),
        _EVENTS.serializer.to_json(outcome.events),
    )


def events_in(number: int, line: bytes) -> list[Event]:
    try:
        return read_events(line) if line != b"[]" else []
    except ValueError as error:
        raise unreadable(number) from error


def read_outcome(lines: Lines, events: list[Event] | None = None) -> Outcome:
    """`events` spares reading them again."""
    try:
        stored: _Details = _DETAILS.validator.validate_json(lines[0])
        action = action_of_kind(stored.kind).__pydantic_validator__.validate_python(stored.action)
    except ValueError as error:
        raise Damaged(_("an entry cannot be read")) from error
    events = events or events_in(stored.entry, lines[1])
    return Outcome(
        *(stored.entry, action, stored.rules, stored.rolls, stored.steps, events),
        *(stored.undone, stored.tied_to, stored.forced_by, stored.amendment),
    )


def own_lines(stored: bytes) -> Lines:
    rest, _newline, events = stored.rpartition(b"\n")
    return rest.rpartition(b"\n")[2], events


def header_of(entry: Entry) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "entry": entry.number,
        "time": entry.time,
        "session": entry.session,
        "clock": entry.clock,
        "draws": entry.draws,
    }


def write_entry(entry: Entry, public_part: dict[str, Any], previous: bytes) -> bytes:
    private = [b'{"salt":"%s","draws":%d}' % (secrets.token_hex(16).encode(), entry.secret_draws)]
    private += [line for lines in entry.revisions for line in lines]
    private += write_outcome(entry.outcome)
    return chain.frame(previous, to_json(header_of(entry) | public_part), b"\n".join(private))


def read_header(public: bytes) -> Header:
    header: Header = _HEADER.validator.validate_json(public)
    if header.format > FORMAT:
        raise NewerFormat(header.format)
    return header


def read_entry(number: int, stored: bytes) -> Entry:
    try:
        _hash, public, private, *revised, details, events = stored.split(b"\n")
        header, secret_draws = read_header(public), int(from_json(private)["draws"])
        revisions = list(zip(revised[::2], revised[1::2], strict=True)) if revised else ()
        outcome = read_outcome((details, events))
    except (ValueError, LookupError, TypeError, AttributeError, Damaged) as error:
        raise unreadable(number) from error
    return Entry(
        *(number, header.time, header.session, header.clock, header.draws, secret_draws),
        *(outcome, revisions, stored),
    )


def unreadable(number: int) -> Damaged:
    return Damaged(_("entry #{number} cannot be read").format(number=number))
