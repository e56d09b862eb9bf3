"""A command: a function whose parameters typer reads from the words that follow its name."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import typer
from typer._click import exceptions
from typer.core import TyperArgument, TyperOption

from cli.desk import Desk, Place
from ledger.errors import Refused
from ledger.language import _

Parameter = TyperArgument | TyperOption
_NEGATIVE = re.compile(r"-(?:[\d(@ ,]|d[\d%f])", re.IGNORECASE)
_SHIELD = "\0"  # hides a minus sign from typer, which would take `-2` for an option


class WrongUsage(Refused):
    pass


@dataclass
class Command:
    name: str
    summary: str
    example: str
    signature: Sequence[inspect.Parameter]
    run: Callable[..., int | None]  # takes the desk, then the parameters; returns an exit status
    place: Place = Place.WEB
    ends_with_command: bool = False  # its own options then come before its arguments

    @cached_property
    def _parser(self) -> Any:
        def parameters() -> None: ...

        vars(parameters)["__signature__"] = inspect.Signature(self.signature)
        parameters.__annotations__ = {each.name: each.annotation for each in self.signature}
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        settings = {"allow_interspersed_args": not self.ends_with_command, "allow_extra_args": True}
        app.command(self.name, add_help_option=False, context_settings=settings)(parameters)
        return typer.main.get_command(app)

    @property
    def parameters(self) -> list[Parameter]:
        return list(self._parser.params)

    def parse(self, words: Sequence[str]) -> dict[str, Any]:
        shielded = [_SHIELD + word if _NEGATIVE.match(word) else word for word in words]
        try:
            context = self._parser.make_context(self.name, shielded)
        except exceptions.UsageError as error:
            raise self.wrong_usage(_explained(error)) from None
        if context.args:
            text = _("“{text}” is one word too many.")
            raise self.wrong_usage(text.format(text=_unshielded(context.args[0])[:40]))
        return {name: _unshielded(value) for name, value in context.params.items()}

    def wrong_usage(self, text: str) -> WrongUsage:
        hint = _("For example: campaign {example}")
        return WrongUsage(text, hint.format(example=self.example))


def _unshielded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [each.removeprefix(_SHIELD) for each in value]
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def label(parameter: Any) -> str:
    return str(parameter.opts[0] if isinstance(parameter, TyperOption) else _(parameter.metavar))


def _explained(error: exceptions.UsageError) -> str:
    """Typer's own messages are in English only."""
    if isinstance(error, exceptions.NoSuchOption):
        text = _("This command has no option {option} in this game.").format(
            option=error.option_name
        )
        near = ", ".join(error.possibilities or ())
        return f"{text} {_('Did you mean {near}?').format(near=near)}" if near else text
    if isinstance(error, exceptions.MissingParameter):
        return _("{what} is missing.").format(what=label(error.param))
    if isinstance(error, exceptions.BadParameter):
        return _("{what} cannot take this value.").format(what=label(error.param))
    if isinstance(error, exceptions.BadOptionUsage):
        return _("{what} lacks its value, or takes none.").format(what=error.option_name)
    return _("The command is incomplete.")


def command(
    summary: str, example: str, place: Place = Place.WEB, *, ends_with_command: bool = False
) -> Callable[[Callable[..., int | None]], Command]:
    def decorate(run: Callable[..., int | None]) -> Command:
        desk, *signature = inspect.signature(run).parameters.values()
        assert desk.annotation is Desk
        return Command(
            run.__name__.rstrip("_"), summary, example, signature, run, place, ends_with_command
        )

    return decorate


def option(metavar: str, meaning: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning)


def flag(name: str, meaning: str) -> Any:
    return typer.Option(name, help=meaning)


def argument(metavar: str) -> Any:
    return typer.Argument(metavar=metavar)
