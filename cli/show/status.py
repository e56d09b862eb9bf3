"""The status screen."""

from collections.abc import Iterator

from cli.text import Hanging, Line, Styled, padded, widest
from ledger.armour import Armour
from ledger.game import Game, Gauge
from ledger.language import _
from ledger.terms import term
from projections import alerts
from projections.status import Card, Status
from projections.wording import game_time, shown

CROWD = 8  # with more NPCs than this, they are grouped
_UNREMARKABLE = ("active", "intact")


def bar(gauge: Gauge, width: int) -> list[Styled]:
    share = max(0, min(gauge.value, gauge.maximum)) / gauge.maximum
    filled = min(max(round(share * width), share > 0), width - (share < 1))
    style = "good" if share > 0.5 else "wary" if share > 0.25 else "bad"
    return [Styled("█" * filled, style), Styled("░" * (width - filled), "quiet")]


def reading(card: Card) -> str:
    return f"{card.gauge.value}/{card.gauge.maximum}" if card.gauge else ""


def _remarks(card: Card) -> str:
    sheet, armour = card.sheet, isinstance(card.being, Armour)
    remarks = [term("structure")] if "laws" in sheet else []
    if "hidden" in card.being.mask:
        remarks.append(_("hidden from players"))
    if sheet.get("penalty"):
        remarks.append(f"{term('penalty')} {sheet['penalty']}")
    if armour:
        given, own = sheet["protection_given"], sheet["protection"]
        worn = sheet["place"] == "worn"
        remarks += [] if worn else [term(sheet["place"])]
        remarks.append(f"{term('protection')} {f'{given}/' if worn and given != own else ''}{own}")
    if "laws" in sheet:
        bound = _("bound by Laws {laws}") if sheet["laws"] else _("free of the Laws")
        remarks.append(bound.format(laws=shown("laws", sheet["laws"])))
    if sheet.get("xp"):
        remarks.append(f"{sheet['xp']} {term('xp')}")
    return " · ".join(remarks)


def _rows(cards: list[Card], everyone: list[Card]) -> Iterator[Line]:
    names = widest([card.sheet["name"] for card in everyone], most=18) + 2
    numbers = widest([reading(card) for card in everyone])
    listed = {card.being.id for card in cards}
    for card in cards:
        being, condition = card.being, card.sheet["condition"]
        armour = isinstance(being, Armour)
        name = ("└ " if isinstance(being, Armour) and being.wearer in listed else "") + being.name
        state = "" if condition in _UNREMARKABLE else f"{term(condition, armour=armour)}  "
        yield [
            Styled(padded(name, names) + " ", "" if armour else "strong"),
            *(bar(card.gauge, 16) if card.gauge else ()),
            f" {reading(card):>{numbers}}  ",
            Styled(state, "alarm" if condition in alerts.GRAVE else "wary"),
            Hanging(_remarks(card)),
        ]


def _under_their_wearers(cards: list[Card]) -> list[Card]:
    listed = {card.being.id for card in cards}

    def rank(card: Card) -> tuple[bool, int, bool]:
        if not isinstance(being := card.being, Armour):
            return False, being.id, False
        return (False, being.wearer, True) if being.wearer in listed else (True, being.id, True)

    return sorted(cards, key=rank)


def _crowd(cards: list[Card], everyone: list[Card], width: int) -> Iterator[Line]:
    """Armoured NPCs keep their rows; the wounded go in columns, and the rest in lists."""
    lists: dict[str, list[str]] = {}
    wounded, full_rows = [], []
    for card in cards:
        being, gauge = card.being, card.gauge
        if isinstance(being, Armour) or being.armour or "hidden" in being.mask or not gauge:
            full_rows.append(card)
        elif being.condition != "active":
            lists.setdefault(term(being.condition), []).append(f"{being.name}\xa0{gauge.value}")
        elif gauge.value >= gauge.maximum and not being.penalty:
            lists.setdefault(_("unhurt"), []).append(f"{being.name}\xa0{gauge.value}")
        else:
            wounded.append((being.name, gauge, f"{reading(card)} {being.penalty or ''}".strip()))
    yield from _rows(full_rows, everyone)
    names = widest([name for name, _gauge, _text in wounded], most=14)
    numbers = widest([text for _name, _gauge, text in wounded])
    across = max(1, (width + 2) // (names + numbers + 9))
    for start in range(0, len(wounded), across):
        yield [
            part
            for name, gauge, text in wounded[start : start + across]
            for part in (padded(name, names), " ", *bar(gauge, 5), f" {text:<{numbers}}  ")
        ]
    for state, members in lists.items():
        label = _("{what}: {result}").format(what=f"{state} ({len(members)})", result="")
        yield [Styled(label, "wary"), ", ".join(members)]


def screen(status: Status, game: Game, width: int) -> Iterator[Line]:
    world, cards = status.world, _under_their_wearers(status.cards)
    session = _("Session {number}").format(number=status.session)
    rest = " · ".join(("", _(game.title), session, game_time(world.clock), f"#{status.entry}"))
    yield from ([Styled(world.title, "strong"), Styled(rest, "quiet")], [])
    if not cards:
        yield [_("Nobody is in play yet. Start with: campaign add character --help")]
    foes = {
        card.being.id for card in cards if card.being.npc and not isinstance(card.being, Armour)
    }
    npcs = [each for each in cards if {each.being.id, getattr(each.being, "wearer", None)} & foes]
    yield from _rows([card for card in cards if card not in npcs], cards)
    if npcs:
        yield [Styled(_("NPCs"), "quiet")]
        yield from _crowd(npcs, cards, width) if len(foes) > CROWD else _rows(npcs, cards)
    if items := [alerts.pending(card.being, kind) for card in cards for kind in card.pending]:
        yield from ([], [Styled(_("Pending"), "wary")])
        yield from (["  ", item] for item in items)


def sheet_lines(card: Card) -> Iterator[Line]:
    fields = {key: value for key, value in card.sheet.items() if key not in ("name", "traits")}
    armour = isinstance(card.being, Armour)
    rows = [(term(key), shown(key, value, armour=armour)) for key, value in fields.items()]
    rows += [(trait, str(value)) for trait, value in card.sheet.get("traits", {}).items()]
    width = widest([label for label, _value in rows], most=30)
    yield []
    yield from (
        ["  ", Styled(padded(label, width), "quiet"), "  ", Hanging(value)] for label, value in rows
    )
