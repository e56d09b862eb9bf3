"""An entry's arithmetic, with the standing of each rule."""

from collections.abc import Iterator

from cli.show import rows
from cli.text import Hanging, Line, Styled
from ledger.terms import term
from projections.explanation import Explanation

_STYLES = {"book": "good", "default": "wary", "house": "entry", "ruling": "bad"}


def reason_lines(explanation: Explanation) -> Iterator[Line]:
    for arithmetic, citations in explanation.reasons:
        if arithmetic and arithmetic != explanation.row.text:
            yield [rows.INDENT, arithmetic]
        for standing, text in citations:
            yield [rows.INDENT, Styled(f"  [{term(standing)}] ", _STYLES[standing]), Hanging(text)]


def explained(explanation: Explanation) -> Iterator[Line]:
    yield rows.headline(explanation.row)
    yield from rows.dice_lines(explanation.row)
    yield from reason_lines(explanation)
    yield from rows.effects(explanation.row)
