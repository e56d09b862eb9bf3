"""export."""

import json
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

from cli.commands.options import Session, maybe_number
from cli.invocation import Invocation, Place
from cli.parsing.command import command, flag, option
from ledger.files import new_file
from ledger.i18n import N_, _
from ledger.rules.parsing import one_of
from projections.sessions import span_of

# The module whose `export(viewer, history, span)` yields each format's text.
FORMATS = {
    "jsonl": "projections.exports.record",
    "csv": "projections.exports.spreadsheet",
    "md": "projections.exports.recap",
    "html": "cli.web.export",
}


@command(
    N_("Write the campaign out: the record, a spreadsheet, a recap or a page."),
    "export --format md --players -o recap.md",
    Place.SHELL,
)
def export(
    call: Invocation,
    format: Annotated[
        str, option("|".join(FORMATS), N_("Else that of the file's name, or jsonl."))
    ] = "",
    session: Session = "",
    players: Annotated[bool, flag("--players", N_("Leave out secrets and NPCs' numbers."))] = False,
    output: Annotated[str, option(N_("FILE"), N_("A new file to write."), "--output", "-o")] = "",
) -> None:
    suffix = Path(output).suffix.lower()[1:]
    format = one_of(*FORMATS)(format) if format else suffix if suffix in FORMATS else "jsonl"
    history = call.campaign.story()
    span = span_of(history, maybe_number(session))
    module = import_module(FORMATS[format])
    texts = module.export(call.viewer._replace(players=players), history, span)
    if output in ("", "-"):
        # PowerShell reads what it redirects in the console's code page, which would break hashes.
        escape = format == "jsonl" and sys.platform == "win32"
        call.out.write_whole(map(_ascii_json, texts) if escape else texts)
        return
    with (
        call.errors.progress(_("Exporting")),
        new_file(Path(output)) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(texts)
    call.reply(
        lambda: {"path": output, "format": format}, [[_("Wrote {path}.").format(path=output)]]
    )


def _ascii_json(text: str) -> str:
    return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)
