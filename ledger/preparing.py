"""From an action as typed to one that can be decided."""

from ledger.action import Action, references
from ledger.lookup import identify, starting_with
from ledger.world import World


def prepared(action: Action, *worlds: World) -> Action:
    """Names are read in the first world that knows them; the last is where the action happens."""
    for field, kind in references(type(action)).items():
        names = getattr(action, field)
        if isinstance(names, list) and any(str(name).endswith("*") for name in names):
            crowds = [
                starting_with(name[:-1], kind, worlds[-1]) if str(name).endswith("*") else [name]
                for name in names
            ]
            action = action.model_copy(update={field: [who for each in crowds for who in each]})
    action = action.identified(lambda name, kind: identify(name, kind, *worlds))
    if action.is_backstage():
        named = filter(None, map(worlds[-1].get, action.named()))
        if any("hidden" in being.mask for being in named):
            return action.model_copy(update={"secret": True})
    return action
