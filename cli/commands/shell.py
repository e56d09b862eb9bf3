"""shell and completion."""

from typing import Annotated

from cli.command import argument, command, option
from cli.completing import SCRIPTS, completions
from cli.desk import Desk, Place
from cli.text import plain
from ledger.language import N_
from ledger.typed import one_of


@command(
    N_("Type commands at a prompt, with completion and no start-up wait."), "shell", Place.PROCESS
)
def shell(desk: Desk) -> None:
    from cli.prompt import converse

    converse(desk)


@command(
    N_("Print the script that makes your shell complete commands and names."),
    "completion bash",
    Place.PROCESS,
)
def completion(
    desk: Desk,
    shell: Annotated[str, argument("|".join(SCRIPTS))],
    line: Annotated[
        str, option(N_("TEXT"), N_("Print the completions of this line instead."))
    ] = "",
) -> None:
    script = SCRIPTS[one_of(*SCRIPTS)(shell)]
    if not line:
        desk.out.stream.write(script)
        return
    _program, _space, line = line.lstrip().partition(" ")
    for word, _meaning in completions(desk, line)[1]:
        desk.out.stream.write(f"{plain(word)}\n")
