"""Every command, by name. A command's module is loaded only when it is typed."""

from collections.abc import Sequence
from importlib import import_module

from cli.command import Command, WrongUsage
from cli.desk import Desk
from cli.grammar import command_for, spoken
from ledger.action import Action
from ledger.errors import Refused
from ledger.games import GAMES, game_named
from ledger.language import N_, _
from ledger.names import closest

# By heading, then by module of `cli.commands`. Recording commands come from the game's actions.
GROUPS: dict[str, dict[str, tuple[str, ...]]] = {
    N_("Correct"): {"correcting": ("undo", "redo", "amend", "insert")},
    N_("Read"): {
        "status": ("status",),
        "timeline": ("log", "replay"),
        "explaining": ("history", "why"),
        "ahead": ("odds", "forecast"),
    },
    N_("Settle a dispute"): {"auditing": ("audit",), "verifying": ("verify",), "stats": ("stats",)},
    N_("Run the table"): {
        "starting": ("init", "demo"),
        "scripts": ("run",),
        "shell": ("shell", "completion"),
        "serving": ("serve",),
    },
    N_("Keep and share"): {
        "exporting": ("export",),
        "importing": ("import",),
        "keeping": ("backup", "salvage", "rebuild"),
    },
}
MODULES = {
    name: module for group in GROUPS.values() for module, names in group.items() for name in names
}
_SPELLINGS = {"armor": "armour"}


def built_in(name: str) -> Command:
    module = vars(import_module(f"cli.commands.{MODULES[name]}"))
    found: Command = module.get(f"{name}_") or module[name]
    return found


def verb_of(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    if words[0] in ("add", "session") and len(words) > 1:
        return f"{words[0]}-{_SPELLINGS.get(words[1], words[1])}", words[2:]
    return words[0], words[1:]


def action_named(desk: Desk, words: Sequence[str]) -> tuple[type[Action], Sequence[str]]:
    """The action of the campaign's game that these words start with, and the words after it."""
    verb, rest = verb_of(words)
    if (game := desk.game_if_any()) and verb in game.verbs:
        return game.verbs[verb], rest
    if verb in MODULES:
        raise WrongUsage(_("{name} records no action, and cannot be used here."), name=verb)
    if others := [each for each in map(game_named, GAMES) if verb in each.verbs]:
        raise Refused(
            _("{name} is a command of {games}, and this campaign plays {game}."),
            _("See its commands with campaign --help."),
            name=spoken(verb),
            games=", ".join(each.title for each in others),
            game=_(desk.campaign.game.title),
        )
    raise unknown_command(desk, words)


def command_named(desk: Desk, words: Sequence[str]) -> tuple[Command, Sequence[str]]:
    if words[0] in MODULES:
        return built_in(words[0]), words[1:]
    model, rest = action_named(desk, words)
    return command_for(model), rest


def command_names(desk: Desk) -> list[str]:
    game = desk.game_if_any()
    verbs = [verb for each in ([game] if game else map(game_named, GAMES)) for verb in each.verbs]
    return [*dict.fromkeys(map(spoken, verbs)), *MODULES]


def unknown_command(desk: Desk, words: Sequence[str]) -> WrongUsage:
    names = command_names(desk)
    near = [name for name in names if name.startswith(f"{words[0]} ")]
    typed = " ".join(words[: 2 if near else 1])
    near = near or closest(typed, names) or closest(" ".join(words[:2]), names)
    hint = _("Did you mean {near}?") if near else _("See its commands with campaign --help.")
    return WrongUsage(
        _("There is no command “{name}”."), hint, name=typed[:40], near=", ".join(near)
    )
