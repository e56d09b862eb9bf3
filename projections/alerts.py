"""What a GM must not miss in a reply."""

from ledger.armour import Armour
from ledger.being import Being
from ledger.changes import Change
from ledger.edit import Edit
from ledger.language import N_, _
from ledger.names import as_typed
from ledger.terms import term

GRAVE = {
    "down": N_("{name} is down"),
    "unconscious": N_("{name} falls unconscious"),
    "coma": N_("{name} is in a coma"),
    "impaired": N_("{name} suffers structural damage"),
    "dead": N_("{name} is dead"),
    "destroyed": N_("{name} is destroyed"),
    "broken": N_("The armour {name} is broken"),
}
_NEXT_STEP = {
    "stay-up": "stay-up {name}",
    "structural-damage": "ruling {name} …",
    "blood-protection": "improve {name} protection --blood N --structure N",
    "blood-cosmos": "improve {name} cosmos --blood N",
}


def call_outs(changes: list[Change], edit: Edit) -> list[str]:
    lines = []
    for who, name, field, before, after in changes:
        if field == "condition":
            armour = isinstance(edit.find(who), Armour)
            if armour and before == "dead":
                lines.append(_("The armour {name} lives again").format(name=name))
            elif armour and after == "dead":
                lines.append(_("The armour {name} is dead").format(name=name))
            elif after in GRAVE:
                lines.append(_(GRAVE[after]).format(name=name))
    return lines


def reminders(changes: list[Change], edit: Edit) -> list[str]:
    """What is left for the GM to do, or to know."""
    lines = []
    for change in changes:
        if change.field in ("protection_given", "attributes_given") and not (
            change.before and change.after
        ):
            text = (
                _("{name} now gives its {what}")
                if change.after
                else _("{name} stops giving its {what}")
            )
            what = term(change.field.removesuffix("_given"))
            lines.append(text.format(name=change.name, what=what))
    for who, before in edit.before.items():
        if being := edit.world.get(who):
            new = [kind for kind in being.pending if not before or kind not in before.pending]
            lines += [_("Pending: {item}").format(item=pending(being, kind)) for kind in new]
            gone = [kind for kind in before.pending if kind not in being.pending] if before else []
            text = _("No longer pending: {name}, {item}")
            lines += [text.format(name=being.name, item=term(kind)) for kind in gone]
            if before and "hidden" in before.mask and "hidden" not in being.mask:
                lines.append(_("The players now know of {name}").format(name=being.name))
    return lines


def pending(being: Being, kind: str) -> str:
    command = _NEXT_STEP.get(kind, _NEXT_STEP["structural-damage"]).format(
        name=as_typed(being.name)
    )
    return f"{being.name}, {term(kind)} ({command})"
