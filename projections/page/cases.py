"""An entry's case file on the page, with the rules behind its arithmetic."""

from ledger.corrections.story import Story
from ledger.terms import term
from projections.audit import audit
from projections.case_facts import facts_of
from projections.page import Shown
from projections.page.steps import row_shown
from projections.viewer import Viewer


def case_shown(viewer: Viewer, story: Story, number: int) -> Shown:
    case = audit(viewer, story, number)
    row, reasons = case.explanation
    return {
        "row": row_shown(row),
        "facts": facts_of(case),
        "reasons": [
            [arithmetic, [(term(standing), text) for standing, text in citations]]
            for arithmetic, citations in reasons
        ],
        "related": [[title, [*map(row_shown, rows)]] for title, rows in case.related().items()],
        "verdict": case.verdict._asdict(),
    }
