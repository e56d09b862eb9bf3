"""The GM's forms: one for each action, made from its field schema, and what sending one does."""

import re
from collections.abc import Mapping
from io import StringIO
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from cli.commands.backup import after_session
from cli.commands.record import reply
from cli.invocation import Invocation
from cli.parsing.words import quoted, split
from cli.terminal.output import Output
from cli.web.words import page_words
from ledger import Campaign
from ledger.actions import COMMON, macros
from ledger.actions.corrections import Amend
from ledger.actions.sessions import Commitment
from ledger.app.writer import Recorded
from ledger.corrections.plan import aimed
from ledger.corrections.recompute import LaterEntriesImpossible
from ledger.errors import Objection, Refused, StoreError
from ledger.i18n import N_, _
from ledger.model.world import ChangeSet
from ledger.rules import parsing
from ledger.rules.action import Action
from ledger.rules.game import Game
from ledger.rules.schema import FieldSchema, build, fields_of, spoken
from projections.page import Shown
from projections.page.rows import row_shown
from projections.rows import reply_to
from projections.text.narration import with_names

MOST_PREVIEWED = 50  # later entries that a correction changes
Typed = str | list[str] | bool  # a field's value, as it would be typed
_EXAMPLES = {"AMOUNT": "2d6+3", "EXPRESSION": "2d6+3", "DURATION": "8h", "ROUNDS|DURATION": "3r"}
_CONTROLS = {"NAME[=N]": "seats", "ACTION": "action", "TRAIT+=N": "changes"}
_ON_SHEETS = {"TRAIT": "traits", "POOL": "pools", "MACRO": "macros", "EFFECT": "effects"}
_OPTION = re.compile(r"(?<![\w“-])(?<!«\s)--[a-z][a-z-]*")  # unless it quotes what was typed
_AFTER_A_CLAUSE = re.compile(r"\s*[.,;:].*")
_LABELS = {
    "targets": N_("Targets"),
    "names": N_("Who"),
    "new": N_("New name"),
    "traits": N_("Traits"),
    "changes": N_("Changes"),
    "fields": N_("Changes"),
    "seats": N_("Who fights. A blank initiative is rolled, if the game has dice for it."),
    "options": N_("Further options, as on the command line."),
    "what": N_("What"),
    "npc": N_("An NPC: the players do not see their numbers."),
}


class SavedAction(BaseModel):
    """The form within a macro's form."""

    model_config = ConfigDict(extra="forbid")
    verb: str
    values: dict[str, Typed]


Values = dict[str, Typed | SavedAction]


class Correcting(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Literal["undo", "redo", "amend", "insert"]
    entry: int | None = None  # the latest, for an undo or a redo
    reason: str = ""
    cascade: bool = False
    force: bool = False


class FilledForm(BaseModel):
    model_config = ConfigDict(extra="forbid")
    verb: str = ""
    values: Values = {}
    dice: str = ""
    correction: Correcting | None = None
    preview: bool = False
    previewed_at: int | None = None  # record it only if this is still the last entry


def forms_of(game: Game) -> list[Shown]:
    common = {model.verb() for model in COMMON}
    return [
        {
            "verb": verb,
            "command": spoken(verb),
            "summary": _(model.summary),
            "common": verb in common,
            "correctable": model.correctable,
            "savable": verb in macros.VERBS,
            "actor": model.actor,
            "aim": model.aim,
            "fields": [_field_shown(game, each) for each in _in_order(model)],
        }
        for verb, model in game.verbs.items()
    ]


def _fields(model: type[Action]) -> dict[str, FieldSchema]:
    """The page names no file."""
    return {name: each for name, each in fields_of(model).items() if each.syntax.metavar != "FILE"}


def _in_order(model: type[Action]) -> list[FieldSchema]:
    """What must be given comes first, and what every deed may cost comes last."""
    return sorted(
        _fields(model).values(),
        key=lambda each: (not (each.is_argument or each.is_required), each.name == "spend"),
    )


def _field_shown(game: Game, field: FieldSchema) -> Shown:
    metavar = field.syntax.metavar
    suggestions = _suggestions(game, metavar)
    keys = [] if metavar == "KEY=VALUE" else suggestions  # a house rule has no other name
    return {
        "name": field.name,
        "label": _label(field),
        "control": _control(field),
        "many": _is_many(field),
        "required": field.is_required,
        "argument": field.is_argument,
        "general": field.name in Action.model_fields,
        "among": field.refers_to and field.refers_to.__name__.lower(),
        "suggestions": suggestions,
        "words": [(key, word) for key in keys if (word := game.word_for(key)) != key],
        "onSheets": next((key for word, key in _ON_SHEETS.items() if metavar.startswith(word)), ""),
        "example": _EXAMPLES.get(metavar, ""),
    }


def _is_many(field: FieldSchema) -> bool:
    return field.is_list and not (field.syntax.words or field.syntax.rest)


def _label(field: FieldSchema) -> str:
    if field.name in _LABELS:
        return _(_LABELS[field.name])
    if field.meaning or not field.is_argument:
        return _(field.meaning or field.key)
    return _("Amount") if field.syntax.metavar == "N" else field.label.capitalize()


def _control(field: FieldSchema) -> str:
    metavar = field.syntax.metavar
    if field.is_flag:
        return "flag"
    if field.refers_to:
        return "names"
    if metavar in _CONTROLS:
        return _CONTROLS[metavar]
    return "pairs" if field.holds_assignments else "choice" if metavar.islower() else "text"


def _suggestions(game: Game, metavar: str) -> list[str]:
    if metavar == "KEY=VALUE":
        return [*game.house_rules]
    if metavar == "FIELD=VALUE":
        return ["life", "condition", "npc", "retired"]
    if metavar.startswith("TRAIT"):
        return [*game.traits]
    return [*filter(str.islower, metavar.split("|")), *game.vocabulary(metavar)]


def form_of_entry(campaign: Campaign, number: int) -> Shown:
    """The form of an entry as it now stands, for `amend` to start from."""
    history = campaign.story()
    entry = aimed(history, Amend(entry=campaign.entry(number).number)).entry
    action = with_names(history.version(entry), ChangeSet(campaign.world))
    values = _as_typed(campaign.game, type(action), vars(action))
    return {"entry": entry, "verb": action.verb(), "values": values}


def _as_typed(game: Game, model: type[Action], values: Mapping[str, Any]) -> Values:
    typed = Values()
    for name, field in _fields(model).items():
        if (value := values.get(name, field.default)) == field.default:
            continue
        words = field.words(value)
        texts = words if field.is_argument else words[1::2]
        if _control(field) == "action":
            saved, own = macros.saved_fields(game.verbs, value)
            nested = {"verb": saved.verb(), "values": _as_typed(game, saved, own)}
            typed[name] = SavedAction.model_validate(nested)
        elif field.syntax.rest:
            typed[name] = " ".join(map(quoted, value))
        else:
            typed[name] = field.is_flag or (texts if _is_many(field) else texts[0])
    return typed


def submit(call: Invocation, form: FilledForm) -> Shown:
    """Record or preview a form. The answer has its `row`, or a `refusal`, or says it `moved`."""
    campaign, said = call.campaign, StringIO()
    call.out = call.errors = Output(said)
    try:
        with campaign.transaction(dry_run=form.preview):
            last = campaign.last
            if form.previewed_at not in (None, last):
                return {"moved": True}
            recorded = _record(campaign, form)
            row = reply_to(campaign, recorded, MOST_PREVIEWED)
    except StoreError:
        raise
    except Refused as refusal:
        return {"refusal": _refusal_shown(refusal, _labels(campaign.game, form))}
    if isinstance(recorded.entry.outcome.action, Commitment):
        reply(call, recorded, row)  # it has the lines to paste in the group's chat
    if campaign.backup_is_due:
        after_session(call)
    shown = row_shown(row) | {"reminders": row.reminders}
    return {"row": shown, "after": last, "text": said.getvalue()}


def _record(campaign: Campaign, form: FilledForm) -> Recorded:
    dice, asked = parsing.faces(form.dice) if form.dice.strip() else [], form.correction
    if not asked:
        return campaign.record(_action(campaign.game, form), dice, dry_run=form.preview)
    options = asked.model_dump(exclude={"kind", "entry"}) | {"dry_run": form.preview}
    if asked.kind in ("undo", "redo"):
        return (campaign.undo if asked.kind == "undo" else campaign.redo)(asked.entry, **options)
    if asked.kind == "insert":
        return campaign.insert(asked.entry or 0, _action(campaign.game, form), dice, **options)
    return campaign.amend(
        asked.entry or 0, _amendment(campaign, asked.entry or 0, form), dice, **options
    )


def _amendment(campaign: Campaign, entry: int, form: FilledForm) -> Action | list[str]:
    """Only what differs, where `FIELD=VALUE` can say it: that alone can open a secret entry."""
    action, former = _action(campaign.game, form), form_of_entry(campaign, entry)
    changed = [
        field
        for name, field in _fields(type(action)).items()
        if form.values.get(name) != former["values"].get(name)
    ]
    if former["verb"] != form.verb or any(field.is_list for field in changed):
        return action
    return [f"{field.key}={form.values.get(field.name, '')}" for field in changed]


def _known_fields(game: Game, form: FilledForm | SavedAction) -> dict[str, FieldSchema]:
    model = game.verbs.get(form.verb)
    if not model or form.values.keys() - _fields(model).keys():
        raise Refused(_("The request is not understood."))
    return _fields(model)


def _action(game: Game, form: FilledForm) -> Action:
    fields, values = _known_fields(game, form), {"note": ""}
    for name, typed in form.values.items():
        if isinstance(typed, SavedAction):
            typed = _words(game, typed)
        elif isinstance(typed, str) and fields[name].syntax.rest:
            typed = split(typed)
        values[name] = fields[name].read(typed)
    return build(game.verbs[form.verb], values)


def _words(game: Game, saved: SavedAction) -> list[str]:
    words = [saved.verb]
    for name, field in _known_fields(game, saved).items():
        typed = saved.values.get(name, False)
        if isinstance(typed, bool):
            words += [field.option] * typed
            continue
        for text in [typed] if isinstance(typed, str) else typed:
            words += [text] if field.is_argument else [field.option, text]
    return words


def _labels(game: Game, form: FilledForm | SavedAction) -> dict[str, str]:
    """By option, the label of the form's field that stands for it."""
    fields = _fields(model).values() if (model := game.verbs.get(form.verb)) else ()
    labels = {each.option: _label(each) for each in fields} | {"--dice": page_words()["realDice"]}
    for saved in form.values.values():
        labels |= _labels(game, saved) if isinstance(saved, SavedAction) else {}
    return labels


def _with_labels(text: str, labels: Mapping[str, str]) -> str:
    def labelled(option: re.Match[str]) -> str:
        if not (label := labels.get(option[0])):
            return option[0]
        return _("“{label}”").format(label=_AFTER_A_CLAUSE.sub("", label))

    return _OPTION.sub(labelled, text)


def _refusal_shown(refusal: Refused, labels: Mapping[str, str]) -> Shown:
    """The page has controls for what a hint would tell a terminal to type."""
    text = _with_labels(refusal.text, labels)
    later = refusal if isinstance(refusal, LaterEntriesImpossible) else None
    is_typing = "--" in refusal.hint or "campaign " in refusal.hint
    return {
        "text": text if is_typing else f"{text} {refusal.hint}".strip(),
        "details": refusal.details[:MOST_PREVIEWED],
        "cascade": bool(later),
        "forceLater": bool(later and later.can_be_forced),
        "force": isinstance(refusal, Objection),
    }
