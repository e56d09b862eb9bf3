"""The Python API, which the command line uses too. See docs/python.md."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from os import PathLike, fsencode
from typing import Self

from ledger.actions.corrections import Amend, Correction, Insert, Redo, Undo
from ledger.actions.sessions import EndSession, Init, Reseed
from ledger.app.bestiaries import with_template
from ledger.app.corrections import correct, latest
from ledger.app.public_timeline import Hindsight, PublicTimeline
from ledger.app.writer import Recorded, Writer
from ledger.corrections.history import History
from ledger.dice.sources import FaceSource
from ledger.errors import Damaged, Refused, quoted
from ledger.games import game_named
from ledger.i18n import _
from ledger.locations import Location, without_passwords
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.model.entity import Entity
from ledger.model.world import World
from ledger.rules.action import Action
from ledger.rules.decision import prepared
from ledger.rules.entry import Entry
from ledger.rules.game import Game
from ledger.rules.lookup import AmbiguousName, Ref, UnknownName, identify
from ledger.rules.schema import build
from ledger.store import Store, new_store, open_store

_STREAM = re.compile(r"player:[0-9]+:[0-9a-f]{32}")
_OPTIONS = ("reason", "cascade", "force")


class Campaign:
    """One campaign, for one thread at a time. Any number of processes may have it open."""

    def __init__(self, store: Store) -> None:
        self.store, self.writer = store, Writer(store)
        self.hindsight = Hindsight(store)
        self.reads_files = True  # a server opens no file for those who connect to it

    @classmethod
    def create(cls, location: Location, title: str, game: str = "basic") -> Self:
        with cls.starting(location, title, game):
            pass
        return cls.open(location)

    @classmethod
    @contextmanager
    def starting(cls, location: Location, title: str, game: str) -> Iterator[tuple[Self, Recorded]]:
        """A new campaign and its first entry. It appears, whole, when the block ends."""
        init = build(
            Init, {"title": title.strip() if isinstance(title, str) else title, "game": game}
        )
        with new_store(_location(location)) as store:
            campaign = cls(store)
            with campaign.writer.writing():
                first = campaign.writer.record(init, FaceSource())
            yield campaign, first

    @classmethod
    def open(cls, location: Location) -> Self:
        return cls(open_store(_location(location)))

    def reseed(self) -> Recorded:
        """Give a copy seeds of its own."""
        with self.writer.writing():
            return self.writer.record(Reseed(), FaceSource())

    @property
    def backup_is_due(self) -> bool:
        """Whether the end of a session has been committed here, and not yet backed up."""
        return self.writer.backup_is_due and not self.store.database.in_transaction

    def flush(self) -> None:
        """Leave nothing that is committed outside the campaign's one file."""
        self.store.database.flush()

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @property
    def location(self) -> str:
        """Fit to print: it holds no password."""
        return self.store.database.location

    @property
    def world(self) -> World:
        """The present state. Later entries do not change what is returned."""
        self.writer.catch_up()
        if not self.writer.last:
            raise Damaged(_("it has no entries"))
        return self.writer.world.copy()

    @cached_property
    def game(self) -> Game:
        return game_named(self.writer.world.game or self.world.game)

    @property
    def last(self) -> int:
        return self.store.journal.last()

    def __getitem__(self, name: Ref) -> Character | Armour:
        world = self.world
        who = identify(name, Entity, world) if isinstance(name, str) else name
        if type(who) is not int or not (entity := world.get(who)):
            raise UnknownName(_("Nobody here has the identity {who}."), who=quoted(name))
        return entity.copy()

    def __contains__(self, name: Ref) -> bool:
        try:
            return bool(self[name])
        except (UnknownName, AmbiguousName):
            return False

    def entry(self, number: int) -> Entry:
        return self.store.journal.entry(number)

    def world_at(self, number: int) -> World:
        """The state as the table saw it just after an entry."""
        return self.store.snapshots.world_at(self.entry(number).number)

    def public_world(self) -> World:
        """Those in play at present, as the players know them."""
        history = self.story()
        return PublicTimeline(history, self.game, self.hindsight).played_at(history.as_of)

    def story(self) -> History:
        self.store.require_fresh()
        _game = self.game  # loading it defines the rules and the terms that its entries cite
        return History(self.store, self.last)

    def transaction(self, *, dry_run: bool = False) -> AbstractContextManager[None]:
        """Keep all the entries recorded inside it, or none."""
        return self.writer.writing(preview=dry_run)

    def record(
        self, action: Action, dice: Sequence[int] = (), *, dry_run: bool = False, stream: str = ""
    ) -> Recorded:
        """`dice` are the faces of real dice; `stream` is that of a player's own roll."""
        action, dice = self._checked(action), _faces(dice)
        with self.writer.writing(preview=dry_run):
            tip = self.writer.tip
            if (
                isinstance(action, EndSession)
                and tip
                and isinstance(tip.outcome.action, EndSession)
            ):
                raise Refused(_("Session {number} has already ended."), number=tip.session)
            if stream != "" and not self._is_unused(stream):
                raise Refused(_("{stream} is not a player's unused nonce."), stream=quoted(stream))
            action = prepared(action, self.writer.world)
            return self.writer.record(action, self.writer.faces(action, dice, stream))

    def undo(
        self, entry: int | None = None, *, dry_run: bool = False, **options: object
    ) -> Recorded:
        """Take back an entry, or the latest that stands. Options: `reason`, `cascade`, `force`."""
        return self._correct(Undo, entry, options, dry_run)

    def redo(
        self, entry: int | None = None, *, dry_run: bool = False, **options: object
    ) -> Recorded:
        return self._correct(Redo, entry, options, dry_run)

    def amend(
        self,
        entry: int,
        action: Action | list[str],
        dice: Sequence[int] = (),
        *,
        dry_run: bool = False,
        **options: object,
    ) -> Recorded:
        """Give the whole action, or a list of `FIELD=VALUE` to change those alone."""
        is_changes = isinstance(action, list) and all(isinstance(each, str) for each in action)
        command = action if is_changes else self._checked(action)
        return self._correct(Amend, self.entry(entry).number, options, dry_run, command, dice)

    def insert(
        self,
        entry: int,
        action: Action,
        dice: Sequence[int] = (),
        *,
        dry_run: bool = False,
        **options: object,
    ) -> Recorded:
        command = self._checked(action)
        return self._correct(Insert, self.entry(entry).number, options, dry_run, command, dice)

    def _correct(
        self,
        kind: type[Correction],
        entry: int | None,
        options: dict[str, object],
        dry_run: bool,
        command: Action | Sequence[str] | None = None,
        dice: Sequence[int] = (),
    ) -> Recorded:
        for option in options.keys() - _OPTIONS:
            text, hint = _("A correction has no option {name}."), _("Choose from: {choices}.")
            raise Refused(text, hint, name=quoted(option), choices=", ".join(_OPTIONS))
        if entry is None:  # chosen before waiting for the lock, so a race cannot change its aim
            entry = latest(self.story(), kind)
        asked = build(kind, {"entry": self.entry(entry).number, **options})
        with self.writer.writing(preview=dry_run):
            return correct(self.writer, asked, command, _faces(dice))

    def _checked(self, action: object) -> Action:
        """A copy that is validated again, since a model can be made or changed without it."""
        own = (
            self.game.verbs.get(action.verb())
            if isinstance(action, Action) and hasattr(action, "kind")
            else None
        )
        if not own or type(action) is not own:
            raise Refused(
                _("{kind} is not an action of this campaign's game."),
                _("Use {module}.{name}.") if own else "",
                kind=type(action).__name__,
                module=own and own.__module__,
                name=own and own.__name__,
            )
        given = {
            name: value
            for name, value in vars(action).items()
            if name != "note" or name in action.model_fields_set
        }
        checked = build(own, given)
        if checked.secret and not checked.correctable:
            raise Refused(_("The start and the end of a session cannot be secret."))
        return with_template(self.game, checked, self.reads_files)

    def _is_unused(self, stream: object) -> bool:
        is_nonce = isinstance(stream, str) and _STREAM.fullmatch(stream)
        return bool(is_nonce) and not self.store.indexes.tagged_after(str(stream), 1)


def _location(location: object) -> Location:
    with suppress(UnicodeError):
        if isinstance(location, str | PathLike) and b"\0" not in fsencode(location):
            return location
    raise Refused(
        _("{value} is not a path or a URL."),
        value=quoted(without_passwords(location) if isinstance(location, str) else location),
    )


def _faces(dice: object) -> list[int]:
    if (
        not isinstance(dice, Sequence)
        or isinstance(dice, str | bytes)
        or any(type(face) is not int for face in dice)
    ):
        raise Refused(
            _("The faces of dice are a list of whole numbers, not {value}."), value=quoted(dice)
        )
    return list(dice)
