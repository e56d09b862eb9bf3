"""audit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from cli.commands.options import Entry, Receipts
from cli.invocation import Invocation
from cli.parsing.command import command, flag
from cli.terminal import rows
from cli.terminal.reasons import reason_lines
from cli.terminal.text import Hanging, Line, Styled, padded, widest
from ledger.i18n import N_, _
from ledger.rules.parsing import entry_number
from ledger.verify.report import Receipt
from projections.audit import CaseFile
from projections.audit import audit as case_file
from projections.text.facts import facts_of
from projections.viewer import Viewer

_STYLES = {"proved": "good", "consistent": "good", "failed": "alarm"}


@command(N_("Open the case file of a disputed roll."), "audit 7")
def audit(
    call: Invocation,
    entry: Entry,
    receipt: Receipts = None,
    players: Annotated[
        bool, flag("--players", N_("Only what players may know, to paste in the group's chat."))
    ] = False,
) -> int:
    receipts = [Receipt.read(each) for each in receipt or ()]
    case = case_file(
        Viewer(call.campaign, players), call.campaign.story(), entry_number(entry), receipts
    )
    call.reply(case.as_json, _lines(case), long=True)
    return int(case.verdict.kind == "failed")


def _lines(case: CaseFile) -> Iterator[Line]:
    row, groups = case.explanation.row, facts_of(case)
    width = widest([label for facts in groups for label, _value in facts])
    yield from ([Hanging(case.cause)], [])
    yield rows.headline(row)
    yield [
        Styled(_("Verdict: "), "strong"),
        Styled(case.verdict.text, _STYLES.get(case.verdict.kind, "wary")),
    ]
    yield []
    for facts in groups:
        for label, value in facts:
            yield [rows.INDENT, Styled(padded(label, width), "quiet"), "  ", Hanging(value)]
        yield []
    if followed := [*reason_lines(case.explanation), *rows.effects(replace(row, note=""))]:
        yield from ([Styled(_("What followed"), "strong")], *followed, [])
    for title, others in case.related().items():
        yield [Styled(title, "strong")]
        yield from (line for other in others for line in rows.brief(case.as_played(other)))
        yield []
