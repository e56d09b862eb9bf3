"""Where `add character --like NAME --from FILE` finds its sheet."""

from collections.abc import Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from msgspec.json import encode
from msgspec.structs import replace

from ledger.actions.macros import named_words
from ledger.actions.sheets import AddCharacter
from ledger.errors import Refused, StoreError
from ledger.files import text_of
from ledger.games import game_named
from ledger.i18n import _, current_language
from ledger.locations import without_passwords
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.model.entity import NOBODY
from ledger.model.world import World
from ledger.names import as_typed, closest, name_key
from ledger.rules.action import Action
from ledger.rules.game import Game, Template
from ledger.rules.lookup import UnknownName, identify, listed
from ledger.store import open_store
from ledger.visibility.masks import UNKNOWN

MAX_BESTIARY = 32 * 2**20  # bytes


def with_template(game: Game, action: Action, reads_files: bool) -> Action:
    """The action with the sheet itself, so that nothing depends on that file afterwards."""
    if not isinstance(action, AddCharacter) or not action.from_:
        return action
    if not reads_files:
        raise Refused(_("{name} cannot be used here."), name="--from")
    if not isinstance(name := action.like, str):
        raise Refused(_("--from needs --like NAME."))
    find = _in_file if action.from_.lower().endswith(".json") else _in_campaign
    template = find(game, action.from_, name)
    return action.model_copy(
        update={
            "like": None,
            "from_": without_passwords(action.from_),
            "template": encode(template).decode(),
            "secret": action.secret or template.character.hidden,  # as any copy of them would be
        }
    )


def _in_campaign(game: Game, location: str, name: str) -> Template:
    try:
        store = open_store(location)
    except StoreError as error:
        error.hint = _("--from takes another campaign, or a file of monsters that ends in .json.")
        raise
    with closing(store):
        world = store.snapshots.world_at(store.journal.last())
    if game_named(world.game) is not game:
        raise Refused(_("{path} is a campaign of another game."), path=location)
    if not isinstance(model := world[identify(name, Character, world)], Character):
        raise Refused(_("{name} is an armour, and this needs a character."), name=model.name)
    armour = world.get(model.armour or NOBODY)
    return Template(_with_names(model, world), armour if isinstance(armour, Armour) else None)


def _with_names(model: Character, world: World) -> Character:
    """In another campaign, an identity in a macro would be someone else's."""

    def name_of(who: int) -> str:
        return entity.name if (entity := world.get(who)) else UNKNOWN

    macros = {
        key: replace(each, words=named_words(each, name_of)) for key, each in model.macros.items()
    }
    return replace(model, macros=macros)


def _in_file(game: Game, path: str, name: str) -> Template:
    state = Path(path).stat()
    if state.st_size > MAX_BESTIARY or not Path(path).is_file():
        raise Refused(_("A bestiary is a file of at most {limit} MB."), limit=MAX_BESTIARY >> 20)
    sheets = _read(game, Path(path).resolve(), state.st_mtime_ns, current_language())
    if found := sheets.get(name_key(name)):
        return found
    names = [each.character.name for each in sheets.values()]
    near = [each for each in names if name_key(each).startswith(name_key(name))]
    near = near or closest(name, names)
    text, hint = _("Nobody here is called “{name}”."), _("Did you mean {names}?") if near else ""
    raise UnknownName(text, hint, name=name[:100], names=listed([*map(as_typed, near)]))


@lru_cache(maxsize=1)
def _read(game: Game, path: Path, _modified: int, _language: str) -> Mapping[str, Template]:
    sheets = game.read_bestiary(text_of(path.read_bytes()).encode())
    return {name_key(name): each for name, each in sheets.items()}
