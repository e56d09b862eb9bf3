"""export."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

from cli.command import command, flag, option
from cli.commands.options import Session, maybe_number
from cli.desk import Desk, Place
from ledger.files import new_file
from ledger.language import N_, _
from ledger.typed import one_of
from projections.sessions import span_of
from projections.viewer import Viewer

# The module in `cli.exports` whose `export(viewer, story, span)` yields each format's text.
FORMATS = {"jsonl": "record", "csv": "spreadsheet", "md": "recap", "html": "page"}


@command(
    N_("Write the campaign out: the record, a spreadsheet, a recap or a page."),
    "export --format md --players -o recap.md",
    Place.SHELL,
)
def export(
    desk: Desk,
    format: Annotated[
        str, option("|".join(FORMATS), N_("Else that of the file's name, or jsonl."))
    ] = "",
    session: Session = "",
    players: Annotated[bool, flag("--players", N_("Leave out secrets and NPCs' numbers."))] = False,
    output: Annotated[str, option(N_("FILE"), N_("A new file to write."), "--output", "-o")] = "",
) -> None:
    suffix = Path(output).suffix.lower()[1:]
    format = one_of(*FORMATS)(format) if format else suffix if suffix in FORMATS else "jsonl"
    story = desk.campaign.story()
    span = span_of(story, maybe_number(session))
    module = import_module(f"cli.exports.{FORMATS[format]}")
    texts = module.export(Viewer(desk.campaign, players), story, span)
    if output in ("", "-"):
        desk.out.stream.writelines(texts)
        return
    with (
        desk.errors.progress(_("Exporting")),
        new_file(Path(output)) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(texts)
    desk.reply(
        lambda: {"path": output, "format": format}, [[_("Wrote {path}.").format(path=output)]]
    )
