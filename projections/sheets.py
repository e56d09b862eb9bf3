"""What a sheet holds in every game: effects, pools, macros and notes."""

from collections.abc import Callable
from operator import attrgetter

from ledger.actions.macros import named_words
from ledger.i18n import _
from ledger.model.armour import Armour
from ledger.model.character import Character, Effect
from ledger.names import as_typed
from ledger.rules.game import Sheet
from ledger.rules.terms import own_term, rounds_in_words, shown, term
from projections.text.formatting import duration


def common_fields(
    entity: Character | Armour, clock_seconds: int, name_of: Callable[[int], str]
) -> Sheet:
    if isinstance(entity, Armour):
        return {"notes": [*entity.notes]}
    effects = sorted(entity.effects.values(), key=attrgetter("rank"))
    return {
        "temporary_life": entity.temporary_life,
        "effects": [_effect(each, clock_seconds) for each in effects],
        "pools": {
            each.name: {"value": each.value, "max": each.maximum} for each in entity.pools.values()
        },
        "macros": [
            {"name": each.name, "command": " ".join(map(as_typed, named_words(each, name_of)))}
            for each in entity.macros.values()
        ],
        "notes": [*entity.notes],
    }


def _effect(effect: Effect, clock_seconds: int) -> Sheet:
    return {
        "name": effect.name,
        "rounds": None if effect.until_end else effect.rounds or None,
        "until_end": effect.until_end,
        "seconds": None if effect.until is None else effect.until - clock_seconds,
        "changes": effect.changes,
        "bonus": effect.bonus,
        "damage": effect.damage or None,
    }


def effect_in_words(effect: Sheet) -> str:
    """Such as `blinded (2 rounds, -4)`."""
    details = []
    if rounds := effect["rounds"]:
        details.append(rounds_in_words(rounds))
    details += [_("to the end of a turn")] if effect["until_end"] else []
    details += [duration(effect["seconds"] / 60)] if effect["seconds"] else []
    details += [f"{effect['bonus']:+d}"] if effect["bonus"] else []
    details += [f"{trait} {amount:+d}" for trait, amount in effect["changes"].items()]
    details += [_("{amount} damage").format(amount=effect["damage"])] if effect["damage"] else []
    return f"{effect['name']} ({', '.join(details)})" if details else str(effect["name"])


def effects_in_words(sheet: Sheet) -> list[str]:
    return [effect_in_words(each) for each in sheet.get("effects", ())]


def pools_in_words(sheet: Sheet) -> list[str]:
    pools = [
        f"{name} {pool['value']}" + ("" if pool["max"] is None else f"/{pool['max']}")
        for name, pool in sheet.get("pools", {}).items()
    ]
    shield = sheet.get("temporary_life")
    return [f"{term('temporary_life')} {shield}", *pools] if shield else pools


def sheet_in_words(entity: Character | Armour, sheet: Sheet, gauge: str) -> list[tuple[str, str]]:
    """Each field with its label, then each trait as it was typed."""
    lists = {
        "effects": effects_in_words(sheet),
        "pools": pools_in_words(sheet | {"temporary_life": 0}),
        "macros": [f"{each['name']}: {each['command']}" for each in sheet.get("macros", ())],
        "notes": sheet.get("notes", ()),
    }
    armour = isinstance(entity, Armour)
    rows = [
        (own_term(key, gauge), shown(key, value, armour=armour))
        for key, value in sheet.items()
        if key not in ("name", "traits", "traits_now", *lists)
        and (value or key != "temporary_life")
    ]
    spellings = entity.spellings if isinstance(entity, Character) else {}
    traits, now = sheet.get("traits", {}), sheet.get("traits_now", {})
    for key in traits | now:
        text = _("{own}, now {now}") if key in now else "{own}"
        rows.append(
            (spellings.get(key, key), text.format(own=traits.get(key, "–"), now=now.get(key)))
        )
    return rows + [
        ("" if index else term(key), text)
        for key, texts in lists.items()
        for index, text in enumerate(texts)
    ]
