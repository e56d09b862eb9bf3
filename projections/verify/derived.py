"""That the indexes and checkpoints are those that the entries give."""

from ledger.corrections.story import Story
from ledger.entry import Entry
from ledger.errors import Refused
from ledger.language import _
from ledger.store import Store
from ledger.store.checkpoints import CORRECTED, PLAYED
from ledger.store.indexes import rows_for
from ledger.world import World
from projections.verify.report import Report


def stale() -> str:
    return _("The derived data disagrees with the entries; campaign rebuild makes it again.")


class DerivedCheck:
    def __init__(self, store: Store, span: range, report: Report, session: int) -> None:
        self.store, self.span, self.report, self.session = store, span, report, session
        self.index_rows = 0
        self.checkpoints: set[int] = set()
        try:
            self.checkpoints.update(store.checkpoints.between(span.start, span.stop - 1))
        except Refused as error:
            report.fault(span.start, error.text)

    def check_entry(self, entry: Entry) -> None:
        session, self.session = self.session, entry.session
        for table, rows in rows_for(entry, session).items():
            self.index_rows += len(rows)
            if not self._holds(table, rows):
                self.report.fault(entry.number, stale())

    def _holds(self, table: str, rows: list[tuple[object, ...]]) -> bool:
        try:
            return all(self.store.indexes.holds(table, row) for row in rows)
        except Refused:
            return False

    def check_played(self, checkpoint: int, world: World) -> None:
        try:
            agrees = self.store.checkpoints.load(PLAYED, checkpoint) == world
        except Refused:
            agrees = False
        if not agrees:
            self.report.fault(checkpoint, stale())

    def check_corrected(self, story: Story) -> None:
        checkpoints, number = self.store.checkpoints, self.span.start
        try:
            for number, world in story.reached_checkpoints(self.span.start, self.span.stop - 1):
                # A correction made while we verify moves these checkpoints on.
                if world != checkpoints.load(CORRECTED, number) and story.is_latest():
                    return self.report.fault(number, stale())
        except Refused:
            self.report.fault(number, stale())
