"""The faces and the total in one row of a sheet."""

import re
from contextlib import suppress
from functools import lru_cache
from math import floor

from cli.importers.formulas import dice_in, replay
from cli.importers.rolls import (
    UNSURE_TOTAL,
    Face,
    LeftOut,
    ShownRoll,
    check_faces,
    logged_roll,
    tidy,
    whole,
)
from ledger.app.imports import LoggedRoll
from ledger.dice.expression import FATE, face_meant
from ledger.i18n import _

_BLANKS = {"", "-", "--", "?", "null", "none", "nan", "n/a", "#n/a", "na", "unknown", "inconnu"}
_NUMBER = re.compile(r"(?:nat ?)?([+-]?\d{1,13})(?:[.,]0+)?")
_DECIMAL = re.compile(r"[+-]?\d{1,13}[.,]\d{1,20}")
_DOTTED = re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3}){1,3}")
_ACCOUNTING = re.compile(r"\((.+)\)|(.+)-")
_THOUSANDS = re.compile(r"(?<=[0-9])[ ,'’](?=[0-9]{3}\b)")
_BETWEEN_FACES = re.compile(r"[\s,;|/()\[\]]+")
_LONE_DIE = re.compile(r"1?d(?:[0-9]+|%|f)", re.IGNORECASE)
_SUM = re.compile(r"[\d\s,;|/()\[\]+-]+")
_SIGNED = re.compile(r"([+-]?)[\s(\[]{0,9}(\d{1,13})")
_AFTER_BRACKET = re.compile(r"[(\[]([^()\[\]]+)[)\]](?:\s*[+-]\s*\d+)+")
_TOTAL_FIRST = re.compile(r"(\d{1,13})\s*\((\d{1,13}(?:\s*[+-]\s*\d{1,13})+)\)")
_MINUS = str.maketrans("−–", "--")
_ROLLED_ALONE = (20, 100)  # nobody adds two of these


@lru_cache(maxsize=4096)
def filled(cell: str) -> str:
    text = tidy(cell)
    return "" if text.lower() in _BLANKS else text


def whole_in(cell: str) -> int | None:
    number = _NUMBER.fullmatch(_THOUSANDS.sub("", tidy(cell).replace("−", "-")))
    return whole(int(number[1])) if number else None


def _formula(cell: str) -> str:
    formula = filled(cell).translate(_MINUS)
    return f"d{formula}" if formula.isdecimal() else formula  # a column of sides


@lru_cache(maxsize=1 << 16)
def read_dice(
    formula: str, cell: str, total: str, die: str, total_only: bool
) -> tuple[LoggedRoll, list[tuple[str, str]]]:
    """The row's roll, with no key, and what is in doubt about it, each remark with its cell.

    `total_only` says that the sheet has one column for both faces and total.
    """
    formula, remarks = _formula(formula), list[tuple[str, str]]()
    if not (mentions := dice_in(formula or die)):
        raise LeftOut(_("The row names no die."))
    written, equals, stated = re.sub(r"\*\*|~~|`", "", cell).translate(_MINUS).partition("=")
    found = _TOTAL_FIRST.fullmatch(written.strip())
    if found and int(found[1]) == sum(_signed(found[2])):
        written, equals, stated = found[2], "=", found[1]  # as in `18 (15 + 3)`
    if not formula and _is_out_of(written, mentions[0].sides):
        raise LeftOut(_("It could be one face out of so many, or two faces. Leave out the “/”."))
    if total_only and (equals or not _NUMBER.fullmatch(written.strip().lower())):
        total = ""
    elif total_only and formula and not _LONE_DIE.fullmatch(formula):
        raise LeftOut(_("The row gives a total but no faces."))
    total = filled(total) or filled(stated)
    fate = any(mention.sides == FATE for mention in mentions)
    is_sum = not fate and _SUM.fullmatch(written) and re.search(r"\d[\s()\[\]]*[+-]", written)
    if not is_sum:
        dice = _faces(written, fate)
    elif formula:
        dice = _without_bonus(formula, written, whole_in(total))
    else:
        dice, doubt = _before_bonus(written.strip(), mentions[0].sides)
        remarks += [(doubt, cell)] if doubt else []
    is_bare_zero = dice == [0] and _LONE_DIE.fullmatch(formula or die)
    if 0 in dice:
        dice = [*map(face_meant, dice, _dice_behind(formula, dice, die)[0])]
    sides, dropped = _dice_behind(formula, dice, die)
    value = read_total(total, formula, dice)
    if is_bare_zero and value == 0:  # the total repeats the face as it was written
        value = dice[0]
    if total and value is None:
        remarks.append((_(UNSURE_TOTAL), total))
    faces = [Face(sides[n], face, n in dropped) for n, face in enumerate(dice)]
    # Without a formula, the total may hold a bonus that we know nothing of.
    shown = ShownRoll(formula or f"{len(dice)}{die}", faces, value, checkable=bool(formula))
    return logged_roll(shown), remarks


def _signed(cell: str) -> list[int]:
    return [int(sign + digits) for sign, digits in _SIGNED.findall(cell)]


def _is_out_of(cell: str, sides: int) -> bool:
    """Whether it reads as `12/20` does."""
    return sides in _ROLLED_ALONE and bool(re.fullmatch(rf"\s*\d+\s*/\s*{sides}\s*", cell))


@lru_cache(maxsize=1 << 16)
def plain_dice(formula: str, cell: str, die: str, total_only: bool) -> str:
    """The dice of a row if every number in its cell can be a face, else nothing.

    The keys of rows are stored in campaigns, and rest on this reading: it must not widen.
    """
    formula = _formula(formula)
    mentions = dice_in(formula or die)
    with suppress(LeftOut):
        dice = _faces(cell, any(mention.sides == FATE for mention in mentions))
        is_total = total_only and len(dice) == 1 and not _LONE_DIE.fullmatch(formula)
        if mentions and (not formula or (_count_fits(formula, dice) and not is_total)):
            sides, _dropped = _dice_behind(formula, dice, die)
            check_faces(sides, dice)
            return f"{sides}|{dice}"
    return ""


def read_total(cell: str, formula: str, faces: list[int]) -> float | None:
    """Where a number can be read in two ways, as (2) or 1.205 can, the faces decide."""
    text = tidy(cell).lower().translate(_MINUS)
    if marked := _ACCOUNTING.fullmatch(text):
        usual, readings = (
            None,
            [n * sign for n in _readings(marked[1] or marked[2]) for sign in (-1, 1)],
        )
    else:
        readings = _readings(text)
        usual = readings[0] if len(readings) == 1 else whole_in(text)
    if len(readings) > 1 and (outcome := replay(formula, faces)):
        return next((each for each in readings if floor(each) == outcome[0]), usual)
    return usual


def _readings(text: str) -> list[float]:
    readings: list[float | None] = [whole_in(text)]
    if _DOTTED.fullmatch(text):
        readings.append(int(text.replace(".", "")))
    if _DECIMAL.fullmatch(text):
        readings.append(float(text.replace(",", ".")))
    return [
        each
        for each in dict.fromkeys(readings)
        if each is not None and whole(floor(each)) is not None
    ]


def _faces(cell: str, fate: bool = False) -> list[int]:
    cell = cell.strip().lower().replace("−", "-")
    if cell in _BLANKS and not (fate and cell == "-"):
        raise LeftOut(_("No face is written down."))
    if fate:
        cell = re.sub(r"[+-](?![1-9])", r" \g<0>1 ", cell)
    elif number := _NUMBER.fullmatch(cell):
        return [int(number[1])]
    words = _BETWEEN_FACES.sub(" ", cell.replace("+", " ")).split()
    numbers = [int(found[1]) for word in words if (found := _NUMBER.fullmatch(word))]
    if len(numbers) < len(words):
        raise LeftOut(_("The faces are not whole numbers."))
    return numbers


def _without_bonus(formula: str, cell: str, total: int | None) -> list[int]:
    """The faces in a sum such as `(6, 13) + 2`, going by the formula's own terms."""
    if bracketed := _AFTER_BRACKET.fullmatch(cell.strip()):
        inside = _faces(bracketed[1])
        if replay(formula, inside) or len(dice_in(formula)) == 1:
            return inside
    signed = _signed(cell)
    numbers = [abs(number) for number in signed]
    terms = re.findall(r"[+-]?[^+-]+", re.sub(r"\[[^\[\]]*\]|\s", "", formula))
    is_face = [
        bool(dice)
        for dice in map(dice_in, terms)
        for _number in range(sum(mention.number for mention in dice) or 1)
    ]
    bonuses = [bonus for bonus in map(whole_in, terms) if bonus is not None]
    # The bonuses stand where the formula has them, or come last: one by one, or added up.
    readings = [
        numbers[: -len(last)] for last in (bonuses, [sum(bonuses)]) if signed[-len(last) :] == last
    ]
    if len(is_face) == len(numbers) and not all(is_face):
        readings.append([number for number, face in zip(numbers, is_face, strict=True) if face])
    for faces in (*readings, numbers):
        if outcome := replay(formula, faces):
            if faces is numbers and readings and sum(signed) == total != outcome[0]:
                raise LeftOut(_("The row gives a total but no faces."))  # `7 + 3`, for 2d6+3
            return faces
    return next((faces for faces in readings if _count_fits(formula, faces)), numbers)


def _before_bonus(cell: str, sides: int) -> tuple[list[int], str]:
    """The faces in a sum that has no formula, and what is doubtful in that reading."""
    if bracketed := _AFTER_BRACKET.fullmatch(cell):
        return _faces(bracketed[1]), ""
    if sides in _ROLLED_ALONE or re.search(r"-|[(\[]\s*\+", cell):
        first = re.split(r"(?<=.)[+-]", cell)[0]
        return _faces(first), _("With no formula, what follows the sign is taken for a bonus.")
    return _faces(cell), _("With no formula, what follows the sign is taken for a face.")


def _count_fits(formula: str, faces: list[int]) -> bool:
    mentions = dice_in(formula)
    extra = len(faces) - sum(mention.number for mention in mentions)
    rolls_again = any(set(mention.modifiers) & set("!xr") for mention in mentions)
    return extra == 0 or (extra > 0 and rolls_again)


def _dice_behind(formula: str, faces: list[int], die: str) -> tuple[list[int], list[int]]:
    """The sides of each face's die, and which were dropped."""
    if not formula:
        return [dice_in(die)[0].sides] * len(faces), []
    if outcome := replay(formula, faces):
        return outcome[1].sides, sorted(outcome[1].dropped)
    sides = [mention.sides for mention in dice_in(formula) for _die in range(mention.number)]
    if len(sides) == len(faces):
        return sides, []
    if _count_fits(formula, faces) and len(set(sides)) == 1:
        return sides[:1] * len(faces), []
    raise LeftOut(_("The number of faces does not fit the formula."))
