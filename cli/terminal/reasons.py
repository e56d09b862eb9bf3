"""An entry with its arithmetic, and the standing of each rule that it cites."""

from collections.abc import Iterator

from cli.terminal.rows import INDENT, dice_lines, effects, headline, readings
from cli.terminal.text import Hanging, Line, Styled
from ledger.rules.terms import term
from projections.explanation import Explanation

_STYLES = {"book": "good", "default": "wary", "house": "entry", "ruling": "bad"}


def reason_lines(explanation: Explanation) -> Iterator[Line]:
    for arithmetic, citations in explanation.reasons:
        if arithmetic and arithmetic != explanation.row.text:
            yield [INDENT, arithmetic]
        for standing, text in citations:
            yield [INDENT, Styled(f"  [{term(standing)}] ", _STYLES[standing]), Hanging(text)]


def explained(explanation: Explanation) -> Iterator[Line]:
    yield headline(explanation.row)
    yield from dice_lines(explanation.row)
    yield from readings(explanation.row)
    yield from reason_lines(explanation)
    yield from effects(explanation.row)
