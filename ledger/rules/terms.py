"""The words shown for stored values, and what each condition means. A game adds its own."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from ledger.i18n import N_, _, ngettext, pgettext


class Condition(NamedTuple):
    alert: str = ""  # what a reply calls out when it comes; only a serious condition has one
    now: str = ""  # how a correction says that it comes, and that it no longer does
    no_longer: str = ""
    can_act: bool = True
    is_death: bool = False
    is_usual: bool = False  # `status` leaves it unsaid


_TERMS: dict[str, str] = {}
_TERM_LISTS: set[str] = set()
CONDITIONS: dict[str, Condition] = defaultdict(Condition)
NEXT_STEPS: dict[str, str] = {}  # by kind of pending item, the command that settles it


def define_terms(words: Mapping[str, str]) -> None:
    _TERMS.update(words)


def define_term_lists(fields: Mapping[str, str]) -> None:
    """Fields of a sheet whose values are lists of terms."""
    define_terms(fields)
    _TERM_LISTS.update(fields)


def define_condition(key: str, word: str, meaning: Condition) -> str:
    _TERMS[key], CONDITIONS[key] = word, meaning
    return key


def define_pending(key: str, word: str, next_step: str = "ruling {name} …") -> str:
    _TERMS[key], NEXT_STEPS[key] = word, next_step
    return key


def term(key: str, *, armour: bool = False) -> str:
    if armour and key == "dead":  # an armour is feminine in French
        return pgettext("armour", "dead")
    if key.startswith("pools."):  # a field of a change, such as `pools.arrows.max`
        name = key.removeprefix("pools.")
        return _("maximum {pool}").format(pool=name[:-4]) if name.endswith(".max") else name
    return _(_TERMS[key]) if key in _TERMS else key


def own_term(field: str, gauge: str) -> str:
    """For someone whose gauge has this label: an android's life is its Structure."""
    if gauge == "structure" and field in ("life", "max_life"):
        return term(field.replace("life", gauge))
    return term(gauge if field == "life" else field)


def modifier(key: str) -> str:
    """What adds to a roll: a `(circumstance)`, an `@value` of the rules, or a trait as it is."""
    known = key if key.startswith("(") else f"@{key}"
    return term(known) if known in _TERMS else key


def points(gauge: str, amount: int) -> str:
    """Such as `3 life`. Anything but a gauge is given by its word."""
    texts = {"life": _("{n} life"), "structure": _("{n} Structure")}
    return texts[gauge].format(n=amount) if gauge in texts else f"{amount} {gauge}"


def rounds_in_words(rounds: int) -> str:
    return ngettext("{n} round", "{n} rounds", rounds).format(n=rounds)


def shown(field: str, value: Any, *, armour: bool = False) -> str:
    """A field of a sheet."""
    if value is None or value == []:
        return "–"
    if field in ("condition", "place"):
        return term(value, armour=armour)
    if isinstance(value, dict):
        return ", ".join(f"{term(key)} {each}" for key, each in value.items()) or "–"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, list):
        return ", ".join(map(term if field in _TERM_LISTS else str, value))
    return str(value)


define_condition("active", N_("active"), Condition(is_usual=True))
define_condition(
    "down",
    N_("down"),
    Condition(
        N_("{name} is down"), N_("{name} now falls"), N_("{name} no longer falls"), can_act=False
    ),
)
define_condition(
    "dead",
    N_("dead"),
    Condition(
        N_("{name} is dead"),
        N_("{name} now dies"),
        N_("{name} no longer dies"),
        can_act=False,
        is_death=True,
    ),
)
define_terms(
    {
        # Fields
        "name": N_("name"),
        "life": N_("life"),
        "max_life": N_("maximum life"),
        "condition": N_("condition"),
        "penalty": N_("penalty"),
        "xp": N_("XP"),
        "npc": N_("NPC"),
        "retired": N_("retired"),
        "pending": N_("pending"),
        "clock": N_("clock"),
        "structure": N_("Structure"),
        "max_structure": N_("maximum Structure"),
        "temporary_life": N_("temporary life"),
        "effects": N_("effects"),
        "pools": N_("pools"),
        "macros": N_("macros"),
        "notes": N_("notes"),
        "round": N_("round"),
        "turn": N_("turn"),
        "fight": N_("fight"),
        "all": N_("all"),
        # Rolls: roles, modifiers and sources
        "roll": N_("roll"),
        "check": N_("check"),
        "damage": N_("damage"),
        "healing": N_("healing"),
        "success": N_("success"),
        "failure": N_("failure"),
        "(score)": N_("score"),
        "(bonus)": N_("bonus"),
        "(malus)": N_("malus"),
        "(wounds)": N_("wounds"),
        "(effects)": N_("effects"),
        "initiative": N_("initiative"),
        "opposed": N_("opposed check"),
        "ledger": N_("ledger dice"),
        "physical": N_("physical dice"),
        "imported": N_("imported dice"),
        "amended": N_("faces given by the GM in a correction"),
        "stand-in": N_("stand-in dice"),
        # Kinds of entry, for when players may not read the rest
        "hit": N_("hit"),
        "heal": N_("healing"),
        "rest": N_("rest"),
        "wait": N_("time passes"),
        "add-character": N_("arrival"),
        "set": N_("sheet edited"),
        "rename": N_("new name"),
        "retire": N_("leaves play"),
        "setting": N_("house rule"),
        "fight-start": N_("the fight starts"),
        "fight-join": N_("the order changes"),
        "fight-leave": N_("leaves the fight"),
        "fight-end": N_("the fight ends"),
        "next": N_("next turn"),
        "effect": N_("effect"),
        "lift": N_("effect lifted"),
        "pool": N_("pool"),
        "spend": N_("spending"),
        "gain": N_("gain"),
        "macro": N_("macro"),
        "use": N_("action"),
        "note": N_("note"),
        # Standings of a rule
        "book": N_("book"),
        "default": N_("default"),
        "house": N_("house rule"),
        "ruling": N_("GM's ruling"),
    }
)
