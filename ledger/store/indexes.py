"""Tables derived from the entries, so that no question needs a scan. All are disposable."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.actions.corrections import CORRECTIONS, Amend, Correction, Insert
from ledger.actions.imports import Import
from ledger.actions.sessions import Commitment, EndSession, Init, Reseed, StartSession
from ledger.errors import StoreError
from ledger.i18n import _
from ledger.rules.entry import STREAM, Entry, Lines
from ledger.store.database import Database, MissingTable
from ledger.store.formats.codec import read_details
from ledger.store.snapshots import PLAYED

COMMITMENT, IMPORT = "seal", "import"
_TABLES = {
    "landmarks": "tag TEXT, entry BIGINT, PRIMARY KEY (tag, entry)",
    "corrections": "entry BIGINT PRIMARY KEY, reach BIGINT, inserted_before BIGINT",
    "revisions": "entry BIGINT, correction BIGINT, undone INTEGER, tied_to BIGINT, "
    "details {blob}, events {blob}, PRIMARY KEY (entry, correction)",
}
_INDEXES = (
    "landmarks_in_order ON landmarks (entry)",
    "insertions ON corrections (reach) WHERE inserted_before IS NOT NULL",
    "undone ON revisions (correction) WHERE undone = 1",
    "tied ON revisions (tied_to) WHERE tied_to IS NOT NULL",
)
Rows = dict[str, list[tuple[object, ...]]]


class Version(NamedTuple):
    correction: int
    undone: bool
    lines: Lines


def rows_for(entry: Entry, previous_session: int) -> Rows:
    """What an entry adds to each table."""
    action, number = entry.outcome.action, entry.number
    tags = [f"session:{entry.session}"] if entry.session != previous_session else []
    if entry.revisions and isinstance(action, Correction):
        before = action.entry if isinstance(action, Insert) else None
        rows: Rows = {"corrections": [(number, action.reach, before)], "revisions": []}
        for details, events in entry.revisions:
            new = read_details(details)
            row = (new.entry, number, int(new.undone), new.tied_to, details, events)
            rows["revisions"].append(row)
    else:
        rows = {}
        if not action.correctable:
            tags.append(COMMITMENT if isinstance(action, Commitment) else f"start:{entry.session}")
        elif type(action) is Import:
            tags.append(IMPORT)
        for roll in entry.outcome.rolls:
            if roll.stream.startswith("player:") and roll.stream not in tags:
                tags.append(roll.stream)
    if tags:
        rows["landmarks"] = [(tag, number) for tag in tags]
    return rows


class Indexes:
    def __init__(self, database: Database) -> None:
        self.database = database

    def reset(self) -> None:
        for table, columns in _TABLES.items():
            self.database.query(f"DROP TABLE IF EXISTS {table}")
            self.database.query(f"CREATE TABLE {table} ({columns.format(blob=self.database.blob)})")
        for index in _INDEXES:
            self.database.query(f"CREATE INDEX {index}")

    def add(self, entry: Entry, previous_session: int) -> None:
        for table, rows in rows_for(entry, previous_session).items():
            if rows:
                marks = ", ".join("?" * len(rows[0]))
                self.database.write_many(f"INSERT INTO {table} VALUES ({marks})", rows)

    def holds(self, table: str, row: tuple[object, ...]) -> bool:
        key = {"landmarks": "tag = ? AND entry = ?", "corrections": "entry = ?"}
        where = key.get(table, "entry = ? AND correction = ?")
        found = self.database.query(
            f"SELECT * FROM {table} WHERE {where}", *row[: where.count("?")]
        )
        return found == [row]

    def size(self, last: int) -> int:
        """How many rows the entries up to `last` should account for."""
        columns = {"landmarks": "entry", "corrections": "entry", "revisions": "correction"}
        return sum(
            self.database.value(f"SELECT count(*) FROM {table} WHERE {column} <= ?", last)
            for table, column in columns.items()
        )

    def tagged_before(self, tag: str, last: int) -> int | None:
        sql = "SELECT max(entry) FROM landmarks WHERE tag = ? AND entry <= ?"
        number: int | None = self.database.value(sql, tag, last)
        return number

    def tagged_after(self, tag: str, first: int) -> int | None:
        sql = "SELECT min(entry) FROM landmarks WHERE tag = ? AND entry >= ?"
        number: int | None = self.database.value(sql, tag, first)
        return number

    def latest_commitment(self, kind: str, last: int) -> int | None:
        number: int | None = self.database.value(
            "SELECT max(entry) FROM landmarks JOIN stored_events ON originator_id = ? "
            "AND originator_version = entry WHERE tag = ? AND entry <= ? AND topic = ?",
            *(STREAM, COMMITMENT, last, kind),
        )
        return number

    def revisions(self, first: int, last: int, as_of: int) -> dict[int, list[Version]]:
        """Those of each entry in a range, oldest first."""
        found: dict[int, list[Version]] = {}
        for entry, correction, undone, details, events in self.database.query(
            "SELECT entry, correction, undone, details, events FROM revisions "
            "WHERE entry BETWEEN ? AND ? AND correction <= ? ORDER BY entry, correction",
            *(first, last, as_of),
        ):
            found.setdefault(entry, []).append(Version(correction, bool(undone), (details, events)))
        return found

    def insertions(self, first: int, last: int, as_of: int) -> list[tuple[int, int]]:
        """Each insertion whose place is in a range, and the entry that it goes before."""
        rows = self.database.query(
            "SELECT entry, inserted_before FROM corrections "
            "WHERE inserted_before IS NOT NULL AND reach BETWEEN ? AND ?",
            *(first, last),
        )
        return sorted(row for row in rows if row[0] <= as_of)

    def furthest_reach(self, first: int, last: int) -> int | None:
        """The earliest place changed by the corrections in a range."""
        sql = "SELECT min(reach) FROM corrections WHERE entry BETWEEN ? AND ?"
        reach: int | None = self.database.value(sql, first, last)
        return reach

    def reaches(self, first: int, last: int) -> set[int]:
        """The place changed by each correction in a range."""
        sql = "SELECT reach FROM corrections WHERE entry BETWEEN ? AND ?"
        return {reach for (reach,) in self.database.query(sql, first, last)}

    def changed_before(self, place: int, since: int, as_of: int) -> bool:
        """Whether a correction after an entry has changed anything that precedes a place."""
        sql = (
            "SELECT 1 FROM corrections WHERE entry > ? AND entry <= ? "
            "AND (reach < ? OR reach = ? AND inserted_before IS NOT NULL) LIMIT 1"
        )
        return bool(self.database.query(sql, since, as_of, place, place))

    def corrected_after(self, number: int) -> bool:
        return bool(
            self.database.query("SELECT 1 FROM corrections WHERE entry > ? LIMIT 1", number)
        )

    def has_ties(self, entry: int, as_of: int) -> bool:
        sql = "SELECT 1 FROM revisions WHERE tied_to = ? AND correction <= ? LIMIT 1"
        return bool(self.database.query(sql, entry, as_of))

    def last_undone(self, as_of: int) -> int | None:
        """What the latest `undo` took, of those whose work still stands."""
        number: int | None = self.database.value(
            "SELECT entry FROM revisions AS taken WHERE undone = 1 AND tied_to IS NULL "
            "AND correction <= ? AND NOT EXISTS (SELECT 1 FROM revisions AS later "
            "WHERE later.entry = taken.entry AND later.correction > taken.correction "
            "AND later.correction <= ? AND later.undone = 0) "
            "AND NOT EXISTS (SELECT 1 FROM stored_events WHERE originator_id = ? "
            "AND originator_version = taken.correction AND topic = ?) "
            "ORDER BY correction DESC LIMIT 1",
            *(as_of, as_of, STREAM, Amend.kind),
        )
        return number


def _of_kinds(kinds: Iterable[str]) -> str:
    """Not with `IN`: in an index's condition, SQLite would make a table of it for each entry."""
    return " OR ".join(f"topic = '{kind}'" for kind in sorted(kinds))


_CORRECTION = _of_kinds(CORRECTIONS)
_LANDMARK = _of_kinds(each.kind for each in (Init, Reseed, StartSession, EndSession, Import))
_LATEST = "SELECT max(originator_version) FROM stored_events WHERE"
# One statement sees one moment, whoever is writing. It locks tables in the order of `rebuild`.
_MARKS = f"""SELECT
    (SELECT max(entry) FROM checkpoints WHERE line = '{PLAYED}'),
    (SELECT max(entry) FROM landmarks),
    (SELECT max(entry) FROM corrections),
    (SELECT correction FROM revisions WHERE correction = (SELECT max(entry) FROM corrections)
        AND entry >= (SELECT reach FROM corrections ORDER BY entry DESC LIMIT 1) LIMIT 1),
    ({_LATEST} originator_id = '{STREAM}'), ({_LATEST} {_LANDMARK}), ({_LATEST} {_CORRECTION})"""


class Stale(StoreError):
    def __init__(self) -> None:
        hint = _("No entry is lost by making it again: campaign rebuild")
        super().__init__(_("The campaign's derived data is missing or out of date."), hint)


def index_journal(database: Database) -> None:
    """The database keeps these two by itself, so they hold even when our tables do not."""
    for name, condition in (("landmark_entries", _LANDMARK), ("correction_entries", _CORRECTION)):
        database.query(f"DROP INDEX IF EXISTS {name}")
        database.query(
            f"CREATE INDEX {name} ON stored_events (originator_version) WHERE {condition}"
        )


def require_fresh(database: Database) -> None:
    try:
        marks = [mark if isinstance(mark, int) else 0 for mark in database.query(_MARKS)[0]]
    except MissingTable:
        raise Stale from None
    snapshot, landmark, correction, revision, last, landmark_due, correction_due = marks
    if max(snapshot, landmark, correction) > last:
        text = _("The campaign is damaged: the entries after #{last} are gone.")
        hint = _("Use a backup, or save what is left with campaign salvage NEW_FILE.")
        raise StoreError(text, hint, last=last)
    if not snapshot or landmark < landmark_due or not correction == revision == correction_due:
        raise Stale
