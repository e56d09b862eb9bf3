"""Recording an action, and replying."""

from collections.abc import Iterator
from itertools import chain

from cli.desk import Desk
from cli.grammar import Request
from cli.show import rows
from cli.text import Line, Styled
from ledger.actions.sessions import EndSession, Seal
from ledger.actions.table import ChangeSettings
from ledger.language import _
from ledger.scribe import Recorded
from projections.rows import Row, reply_to


def record(desk: Desk, request: Request) -> None:
    if isinstance(request.action, ChangeSettings) and not request.action.changes:
        _list_settings(desk)
    else:
        reply(desk, desk.campaign.record(request.action, request.dice, dry_run=request.dry_run))


def reply(desk: Desk, recorded: Recorded, row: Row | None = None) -> None:
    row, action = row or reply_to(desk.viewer, recorded), recorded.entry.outcome.action
    extra: dict[str, object] = {"dry_run": recorded.preview}
    lines = rows.reply(row)
    if isinstance(action, Seal) and row.receipt:
        extra |= {"commitment": action.commitment, "seed": action.seed or None}
        title, values = recorded.edit.world.title, {_("commitment"): action.commitment}
        if isinstance(action, EndSession):
            desk.session_ended = True
            title += " · " + _("Session {number}").format(number=row.session)
            values = {_("seed"): action.seed, _("next"): action.commitment}
        lines = chain(lines, rows.to_paste(title, values | {_("receipt"): row.receipt}))
    desk.reply(lambda: row.as_json() | extra, lines)


def _list_settings(desk: Desk) -> None:
    in_force = desk.campaign.world.settings
    settings = [
        {
            "key": each.key,
            "value": in_force.get(each.key, each.default),
            "default": each.default,
            "meaning": _(each.meaning),
            "book": _(each.book),
        }
        for each in desk.campaign.game.settings
    ]

    def lines() -> Iterator[Line]:
        for each in settings:
            standing = _("house rule") if each["key"] in in_force else _("default")
            yield [
                Styled(f"{each['key']}={each['value']}", "strong"),
                Styled(f"  [{standing}]", "wary"),
            ]
            yield [rows.INDENT, str(each["meaning"])]
            yield [rows.INDENT, Styled(_("The book: {text}").format(text=each["book"]), "quiet")]
        if not settings:
            yield [_("This game has no house rules to set.")]

    desk.reply(lambda: {"settings": settings}, lines())
