"""undo, redo, amend and insert."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from cli.catalogue import action_named
from cli.command import command, flag, option
from cli.commands.options import Entry, Words
from cli.commands.recording import reply
from cli.desk import Desk
from cli.grammar import DryRun, request_from
from cli.words import quoted
from ledger.action import MAX_TEXT
from ledger.corrections.result import LaterEntriesImpossible
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.scribe import Recorded
from ledger.typed import entry_number
from projections.rows import reply_to
from projections.undo import consequences

Reason = Annotated[str, option(N_("TEXT"), N_("Why the correction is made."))]
Cascade = Annotated[
    bool, flag("--cascade", N_("Take back the later entries that become impossible."))
]
Force = Annotated[bool, flag("--force", N_("Keep those of them that a GM could have forced."))]
All = Annotated[bool, flag("--all", N_("List every later entry whose outcome changes."))]


def _toggle(verb: str) -> Callable[..., None]:
    def run(
        desk: Desk,
        entry: Entry = "",
        reason: Reason = "",
        cascade: Cascade = False,
        force: Force = False,
        dry_run: DryRun = False,
        all: All = False,
    ) -> None:
        method = desk.campaign.undo if verb == "undo" else desk.campaign.redo
        number = entry_number(entry) if entry else None
        attempt = partial(method, number, cascade=cascade, force=force, dry_run=dry_run)
        _correct(desk, attempt, reason, all, [verb, entry.lstrip("#")])

    run.__name__ = verb
    return run


def _rewrite(verb: str) -> Callable[..., None]:
    def run(
        desk: Desk,
        entry: Entry,
        words: Words,
        reason: Reason = "",
        cascade: Cascade = False,
        force: Force = False,
        dry_run: DryRun = False,
        all: All = False,
    ) -> None:
        # Three of its options are no command's, so they may come last too
        cascade, all = cascade or "--cascade" in words, all or "--all" in words
        words = [word for word in words if word not in ("--cascade", "--all")]
        if "--reason" in words[:-1]:
            del words[at := words.index("--reason")]
            reason = words.pop(at)
        action, dice, preview = request_from(*action_named(desk, words))
        method = desk.campaign.amend if verb == "amend" else desk.campaign.insert
        attempt = partial(
            method,
            entry_number(entry),
            action,
            dice,
            cascade=cascade,
            force=force,
            dry_run=dry_run or preview,
        )
        _correct(desk, attempt, reason, all, [verb, entry.lstrip("#"), *words])

    run.__name__ = verb
    return run


def _correct(
    desk: Desk,
    attempt: Callable[..., Recorded],
    reason: str,
    everything: bool,
    words: Sequence[str],
) -> None:
    if len(reason) > MAX_TEXT:
        raise Refused(
            _("{what} is too long: the limit is {limit}."), what="--reason", limit=MAX_TEXT
        )
    try:
        recorded = attempt(reason=reason)
    except LaterEntriesImpossible as refusal:
        verb, *rest = (quoted(word) for word in words if word)
        ways = ["--cascade", "--force"] if refusal.can_be_forced else ["--cascade"]
        late = verb in ("undo", "redo")
        refusal.commands = [
            " ".join([verb, *rest, way] if late else [verb, way, *rest]) for way in ways
        ]
        raise
    row = reply_to(desk.viewer, recorded)
    if everything:
        row.consequences = list(consequences(desk.viewer, recorded.entry, recorded.edit))
        row.more_consequences = 0
    reply(desk, recorded, row)


undo = command(N_("Take back the latest action, or any entry however old."), "undo 5")(
    _toggle("undo")
)
redo = command(N_("Bring back what an undo took."), "redo")(_toggle("redo"))
amend = command(
    N_("Say what an entry should have been. Its dice keep their faces."),
    "amend 4 hit Aethys 675",
    ends_with_command=True,
)(_rewrite("amend"))
insert = command(
    N_("Add a forgotten command just before an entry."), "insert 6 wait 1h", ends_with_command=True
)(_rewrite("insert"))
