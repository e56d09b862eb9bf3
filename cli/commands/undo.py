"""undo, redo, amend and insert."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, NamedTuple

from cli.commands.options import Entry, Words
from cli.commands.record import reply
from cli.invocation import Invocation
from cli.parsing.actions import DryRun, changes_from, request_from
from cli.parsing.catalogue import action_named
from cli.parsing.command import Command, command, flag, option
from ledger.app.writer import Recorded
from ledger.corrections.recompute import LaterEntriesImpossible
from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.names import as_typed
from ledger.rules.action import MAX_TEXT
from ledger.rules.parsing import entry_number
from projections.rows import MOST_CONSEQUENCES, reply_to

Reason = Annotated[str, option(N_("TEXT"), N_("Why the correction is made."))]
Cascade = Annotated[
    bool, flag("--cascade", N_("Take back the later entries that become impossible."))
]
Force = Annotated[bool, flag("--force", N_("Keep those of them that a GM could have forced."))]
All = Annotated[bool, flag("--all", N_("List every later entry whose outcome changes."))]


class _Options(NamedTuple):
    reason: str
    cascade: bool
    force: bool
    dry_run: bool
    all: bool

    def words(self) -> list[str]:
        flags = {"--force": self.force, "--dry-run": self.dry_run, "--all": self.all}
        reason = ["--reason", self.reason] if self.reason else []
        return [name for name, given in flags.items() if given] + reason


def _toggle(verb: str, summary: str, example: str) -> Command:
    @command(summary, example, name=verb)
    def run(
        call: Invocation,
        entry: Entry = "",
        reason: Reason = "",
        cascade: Cascade = False,
        force: Force = False,
        dry_run: DryRun = False,
        all: All = False,
    ) -> None:
        method = call.campaign.undo if verb == "undo" else call.campaign.redo
        number = entry_number(entry) if entry else None
        options = _Options(reason, cascade, force, dry_run, all)
        _correct(call, partial(method, number), options, [verb, entry.lstrip("#")], [])

    return run


def _rewrite(verb: str, summary: str, example: str) -> Command:
    last = ("--reason", "--cascade", "--all", "--dry-run")

    @command(summary, example, name=verb, ends_with_command=True, may_come_last=last)
    def run(
        call: Invocation,
        entry: Entry,
        words: Words,
        reason: Reason = "",
        cascade: Cascade = False,
        force: Force = False,
        dry_run: DryRun = False,
        all: All = False,
    ) -> None:
        number = entry_number(entry)
        method: Callable[..., Recorded] = (
            call.campaign.amend if verb == "amend" else call.campaign.insert
        )
        is_changes = verb == "amend" and ("=" in words[0] or words[0].startswith("--"))
        action, dice, preview = (
            changes_from(words) if is_changes else request_from(*action_named(call, words))
        )
        options = _Options(reason, cascade, force, dry_run or preview, all)
        _correct(
            call, partial(method, number, action, dice), options, [verb], [str(number), *words]
        )

    return run


def _correct(
    call: Invocation,
    method: Callable[..., Recorded],
    options: _Options,
    before: list[str],
    after: list[str],
) -> None:
    """`before` and `after` are the words around its options, for a refusal to suggest again."""
    reason, cascade, force, dry_run, everything = options
    if len(reason) > MAX_TEXT:
        text = _("{what} is too long: the limit is {limit}.")
        raise Refused(text, what="--reason", limit=MAX_TEXT)
    try:
        recorded = method(reason=reason, cascade=cascade, force=force, dry_run=dry_run)
    except LaterEntriesImpossible as refusal:
        ways = ["--cascade", "--force"] if refusal.can_be_forced else ["--cascade"]
        retyped = ([*before, way, *options.words(), *after] for way in ways)
        refusal.commands = [" ".join(map(as_typed, filter(None, words))) for words in retyped]
        raise
    reply(
        call, recorded, reply_to(call.campaign, recorded, None if everything else MOST_CONSEQUENCES)
    )


undo = _toggle("undo", N_("Take back the latest action, or any entry however old."), "undo 5")
redo = _toggle("redo", N_("Bring back what an undo took."), "redo")
amend = _rewrite(
    "amend",
    N_("Say what an entry should have been, whole or as FIELD=VALUE. Its dice keep their faces."),
    "amend 4 amount=675",
)
insert = _rewrite("insert", N_("Add a forgotten command just before an entry."), "insert 6 wait 1h")
