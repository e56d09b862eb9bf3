"""A typer command that reads dice as people type them, and words its errors in their language."""

import inspect
import re
from collections.abc import Callable, Collection, Sequence
from itertools import islice, takewhile
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperOption
from typer.main import get_command

from cli.invocation import Invocation, Place
from cli.parsing.dice import AMOUNT, goes_on, without_comment
from ledger.dice.scanner import BadNotation
from ledger.errors import Refused
from ledger.i18n import _
from ledger.rules.lookup import NumberForName, UnknownName, UnknownTrait

Parameter = TyperArgument | TyperOption
TAKE_ANY_TEXT = ("--note", "--reason", "--grep", "--asset")  # even one that looks like an option
_NEGATIVE = re.compile(f"-(?:{AMOUNT.pattern})", re.IGNORECASE)
_LINE, _WORDS = f"{__name__}.line", f"{__name__}.words"  # keys of the context's `meta`
_SHIELD = "\0"  # hides a minus sign from typer, which would take `-2` for an option


class WrongUsage(Refused):
    """The words do not form a command."""


class Command(TyperCommand):
    """`run` takes the `Invocation`, then the values that were typed; it may return a status.

    Typer gives the contexts and the parser of its methods no public type, hence `Any`.
    """

    name: str

    def __init__(
        self,
        name: str,
        summary: str,
        example: str,
        signature: Sequence[inspect.Parameter],
        run: Callable[..., int | None],
        place: Place = Place.WEB,
        ends_with_command: bool = False,  # its own options then come before its arguments
        may_come_last: Collection[str] = (),  # but for these, which are always its own
        passes_options: bool = False,  # those that it does not have join its arguments
        takes_comment: bool = False,  # a `# comment` among its words is given as `comment`
    ) -> None:
        self.parameters = _parameters(signature)
        settings = {"allow_interspersed_args": not ends_with_command, "allow_extra_args": True}
        settings["ignore_unknown_options"] = passes_options
        super().__init__(
            name, params=[*self.parameters], context_settings=settings, add_help_option=False
        )
        self.summary, self.example, self.run = summary, example, run
        self.place, self.may_come_last = place, may_come_last
        self.takes_comment = takes_comment
        self._word_parser: Any = None

    def parse(self, words: Sequence[str]) -> dict[str, Any]:
        """The values that were typed, by parameter, without running the command."""
        return self.make_context(self.name, list(words)).params

    def invoke(self, ctx: Any) -> int:
        try:
            return ctx.invoke(self.run, ctx.obj, **ctx.params) or 0
        except (UnknownName, UnknownTrait) as refusal:
            _refuse_unquoted_text(words := ctx.meta[_WORDS])
            if isinstance(refusal, NumberForName) and "--dice" not in words:
                hint = _("A name is expected there. For example: campaign {example}")
                refusal.hint = hint.format(example=self.example)
            raise
        except BadNotation as refusal:  # in `hit Ana Bob`, Bob is taken for the amount
            if not AMOUNT.match(ctx.params.get("amount", "0")):
                refusal.text += " " + _("Is {what} missing?").format(what=_("AMOUNT"))
            raise

    def make_parser(self, ctx: Any) -> Any:
        """Made once, for speed: typer would make one for each line of a script or the shell."""
        if not self._word_parser:
            self._word_parser = super().make_parser(typer.Context(self, **self.context_settings))
        return self._word_parser

    def get_params(self, ctx: Any) -> list[Any]:
        """Less the options absent from the line, for speed: typer would convert each default."""
        if (line := ctx.meta.get(_LINE)) is None:
            return self.parameters
        return [
            each
            for each in self.parameters
            if each.required
            or isinstance(each, TyperArgument)
            or ("-" in line and any(name in line for name in each.opts))
        ]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args, comment = without_comment(args, TAKE_ANY_TEXT) if self.takes_comment else (args, "")
        words, faulty = _shielded(self._in_order(args)), None
        ctx.meta[_LINE], ctx.meta[_WORDS] = " ".join(words), [*args]
        try:
            extra = super().parse_args(ctx, words.copy())
        except typer.BadParameter as error:
            faulty, ctx.resilient_parsing = error.param, True  # read on, to say what was meant
            extra = super().parse_args(ctx, words)
        except typer.TyperException as error:
            raise self.wrong_usage(self._option_error(error)) from None
        ctx.params = values = {
            name: _unshielded(value)
            for name, value in ctx.params.items()
            if ctx.get_parameter_source(name).name == "COMMANDLINE"
        }
        for name in (each.name for each in self.parameters if extra and each.multiple):
            if values.get(name):  # as in `--asset sword shield`
                values[name], extra = values[name] + _unshielded(extra), []
        if extra:
            text = _("“{text}” is one word too many.")
            raise self.wrong_usage(text.format(text=_unshielded(extra[0])[:40]))
        self._refuse_ambiguous(words, values)
        values |= {"comment": comment} if comment else {}
        if isinstance(faulty, Parameter):
            typed = faulty.name in values
            text = _("{what} cannot take this value.") if typed else _("{what} is missing.")
            raise self.wrong_usage(text.format(what=label(self._meant(faulty, values))))
        return []

    def _refuse_ambiguous(self, words: Sequence[str], values: dict[str, Any]) -> None:
        """In `--hospital Vik Ana`, Ana could be a second value of the option, or an argument."""
        for parameter in self.parameters if "--" not in words else ():
            if not (parameter.multiple and parameter.name in values):
                continue
            lists = [
                values.get(each.name or "", ()) for each in self.parameters if each.nargs == -1
            ]
            for option, value, after in zip(words, words[1:], words[2:], strict=False):
                if option in parameter.opts and any(after in each for each in lists):
                    raise WrongUsage(
                        _("It is not clear whether {after} goes with {option}."),
                        _(
                            "If so, write {option} {value:typed} {option} {after:typed}; if not, "
                            "{after:typed} {option} {value:typed}"
                        ),
                        option=option,
                        value=value,
                        after=after,
                    )

    def _option_error(self, error: typer.TyperException) -> str:
        """Typer's own message is in English only."""
        name = getattr(error, "option_name", "")
        if any(name in each.opts for each in self.parameters):
            return _("{what} lacks its value, or takes none.").format(what=name)
        text = _("{option} is not an option of this command, in this game.").format(
            option=name[:40]
        )
        near = ", ".join(getattr(error, "possibilities", None) or ())
        return f"{text} {_('Did you mean {near}?').format(near=near)}" if near else text

    def _meant(self, empty: Parameter, values: dict[str, Any]) -> Parameter:
        """Typer gives the lone word of `hit Ana` to the amount, and leaves the names empty."""
        last = [each for each in self.parameters if isinstance(each, TyperArgument)][-1:]
        word = values.get(last[0].name or "") if last and empty.nargs == -1 else None
        return last[0] if isinstance(word, str) and not AMOUNT.match(word) else empty

    def _in_order(self, words: Sequence[str]) -> Sequence[str]:
        """Move the options that `may_come_last` to the front, where typer looks for them."""
        if not self.may_come_last:
            return words
        first, rest, waiting = list[str](), list[str](), iter(words)
        for word in waiting:
            group = [word, *islice(waiting, None if word == "--" else word in TAKE_ANY_TEXT)]
            lacks_its_text = word in TAKE_ANY_TEXT and len(group) == 1
            own = word.partition("=")[0] in self.may_come_last and not lacks_its_text
            (first if own else rest).extend(group)
        return first + rest

    def wrong_usage(self, text: str) -> WrongUsage:
        hint = _("For example: campaign {example}")
        return WrongUsage(text, hint.format(example=self.example))


def _parameters(signature: Sequence[inspect.Parameter]) -> list[Parameter]:
    """Typer reads parameters from a function, and an action's command has none of its own."""

    def function() -> None: ...

    vars(function)["__signature__"] = inspect.Signature(signature)
    function.__annotations__ = {each.name: each.annotation for each in signature}
    app = typer.Typer(add_completion=False)
    app.command()(function)
    return [each for each in get_command(app).params if isinstance(each, Parameter)]


def _refuse_unquoted_text(words: Sequence[str]) -> None:
    """In `hit Ana 3 --note two words`, `words` was taken for the amount, and `3` for a name."""
    for place, option in enumerate(words[1:], 1):
        text = [*takewhile(lambda word: not word.startswith("--"), words[place + 1 :])]
        if option in TAKE_ANY_TEXT and len(text) > 1 and not words[0].startswith("--"):
            raise WrongUsage(
                _("{option} takes one word, so “{rest}” was read as part of the command."),
                _("Put the text in quotes: {option} {text:typed}"),
                option=option,
                rest=" ".join(text[1:])[:40],
                text=" ".join(text)[:200],
            )


def _shielded(words: Sequence[str]) -> list[str]:
    """Hide minus signs from typer, and join dice typed with spaces, as in `2d6 + 3`."""
    joined: list[str] = []
    for word in words:
        if joined and goes_on(joined[-1].removeprefix(_SHIELD), word):
            joined[-1] += f" {word}"
        else:
            joined.append(_SHIELD + word if _NEGATIVE.match(word) else word)
    return joined


def _unshielded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [each.removeprefix(_SHIELD) for each in value]
    return value.removeprefix(_SHIELD) if isinstance(value, str) else value


def label(parameter: Parameter) -> str:
    return parameter.opts[0] if isinstance(parameter, TyperOption) else _(parameter.metavar or "")


def command(
    summary: str, example: str, place: Place = Place.WEB, *, name: str = "", **manner: Any
) -> Callable[[Callable[..., int | None]], Command]:
    """Make a `Command` of a function whose first parameter is the `Invocation`."""

    def decorate(run: Callable[..., int | None]) -> Command:
        call, *signature = inspect.signature(run).parameters.values()
        assert call.annotation is Invocation
        own_name = name or run.__name__.rstrip("_")
        return Command(own_name, summary, example, signature, run, place, **manner)

    return decorate


def option(metavar: str, meaning: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning)


def flag(name: str, meaning: str) -> Any:
    return typer.Option(name, help=meaning)


def argument(metavar: str) -> Any:
    return typer.Argument(metavar=metavar)
