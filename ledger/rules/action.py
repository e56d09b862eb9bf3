"""What a GM asks for. The command line is generated from these models."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ledger.dice.roll import Roll
from ledger.i18n import N_
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.model.entity import Entity
from ledger.rules import parsing
from ledger.rules.context import Context
from ledger.rules.lookup import Ref

MAX_NAME = 80
MAX_TEXT = 10_000


class Refers(NamedTuple):
    """Marks a field that is given as a name, and stored as an identity."""

    to: type[Entity]


class Syntax(NamedTuple):
    """How a field is typed on a command line."""

    metavar: str
    read: Callable[[str], Any] = str
    words: bool = False  # takes the remaining words as one text
    write: Callable[[Any], str] = str
    rest: bool = False  # takes, as they are, the options that its command does not have


CharacterRef = Annotated[Ref, Refers(Character), Syntax(N_("NAME"))]
ArmourRef = Annotated[Ref, Refers(Armour), Syntax(N_("ARMOUR"))]
AnyRef = Annotated[Ref, Refers(Entity), Syntax(N_("NAME"))]
MaybeCharacter = Annotated[Ref | None, Refers(Character), Syntax(N_("NAME"))]
Characters = Annotated[list[Ref], Field(max_length=1000), Refers(Character), Syntax(N_("NAME"))]
Entities = Annotated[list[Ref], Field(max_length=1000), Refers(Entity), Syntax(N_("NAME"))]

_BOUNDED = Field(ge=-parsing.MAX_NUMBER, le=parsing.MAX_NUMBER)
_NATURAL = Field(ge=0, le=parsing.MAX_NUMBER)
Number = Annotated[int, _BOUNDED, Syntax("N", parsing.number)]
MaybeNumber = Annotated[int | None, _BOUNDED, Syntax("N", parsing.number)]
Natural = Annotated[int, _NATURAL, Syntax("N", parsing.natural)]
Positive = Annotated[Natural, Field(ge=1)]
MaybeNatural = Annotated[int | None, _NATURAL, Syntax("N", parsing.natural)]
Minutes = Annotated[
    int | float,
    Field(ge=1 / 60, le=parsing.MAX_MINUTES),
    Syntax(N_("DURATION"), parsing.duration, write=parsing.as_duration),
]
# Unlike pydantic's own coercion, this reports a number that is too long to write as invalid.
_NUMBER_AS_TEXT = BeforeValidator(lambda value: str(value) if type(value) is int else value)
Amount = Annotated[str, Field(coerce_numbers_to_str=True), _NUMBER_AS_TEXT, Syntax(N_("AMOUNT"))]
Name = Annotated[str, Field(max_length=MAX_NAME), Syntax(N_("NAME"))]
Text = Annotated[str, Field(max_length=MAX_TEXT), Syntax(N_("TEXT"))]
Words = Annotated[str, Field(max_length=MAX_TEXT), Syntax(N_("TEXT"), words=True)]
Label = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
TraitChanges = Annotated[list[Name], Field(max_length=50), Syntax(N_("TRAIT+=N"))]
Trait = Annotated[
    str,
    Field(max_length=MAX_NAME, coerce_numbers_to_str=True),
    _NUMBER_AS_TEXT,
    Syntax(N_("TRAIT")),
]
Assignments = Annotated[list[Text], Field(max_length=200), Syntax(N_("TRAIT=N"))]


class Action(BaseModel):
    """Fields at their default are not stored, so a default is part of the stored format.

    The limits on a field apply to input alone: what is stored is read by its bare types.
    """

    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True)

    kind: ClassVar[str]  # stored, so never renamed: the verb, after "GAME." if it is one game's
    summary: ClassVar[str] = ""
    example: ClassVar[str] = ""
    arguments: ClassVar[tuple[str, ...]] = ()  # the fields typed without an option's name
    correctable: ClassVar[bool] = True
    backstage: ClassVar[bool] = False
    notable: ClassVar[bool] = False  # a recap tells it, even if nobody falls
    reaches_retired: ClassVar[bool] = False
    filled_in: ClassVar[tuple[str, ...]] = ()  # the fields that the ledger gives, and nobody types
    doers: ClassVar[tuple[str, ...]] = ("by",)  # the options that name who does it
    values: ClassVar[tuple[str, ...]] = ()  # the @variables that its rules give
    own_values: ClassVar[tuple[str, ...]] = ()  # those of them that rest on the roller alone
    actor: ClassVar[str] = ""  # the field that names who makes it; a macro fills it in
    aim: ClassVar[str] = ""  # and the one for its targets
    each: ClassVar[tuple[str, ...]] = ()  # the fields of one name that also take a group
    outlined: ClassVar[bool] = False  # it reads everyone, so players read only its outline
    public: ClassVar[tuple[str, ...]] = ("note",)  # what players read of it, unless it is secret
    private: ClassVar[tuple[str, ...]] = ()  # what they never read, even of a whole entry

    note: Text = Field(default="", description=N_("A remark to keep with the entry."))
    secret: bool = Field(default=False, description=N_("Hide the entry from the players."))
    force: bool = Field(default=False, description=N_("Overrule a rule's refusal."))

    def decide(self, context: Context) -> None:
        raise NotImplementedError

    def is_backstage(self) -> bool:
        """Whether it only prepares someone, and so is secret if they are."""
        return self.backstage

    def ends_a_secret(self, entity: Entity) -> bool:
        """Whether it takes away something that players never knew of, and so is secret too."""
        return False

    def check(self) -> None:
        """Refuse fields that could never go together, whatever the state. A macro is held to it."""

    def published(self) -> tuple[str, ...]:
        return self.public

    def among(self, members: list[Character | Armour]) -> list[Character | Armour]:
        """Those of a group's members whom it reaches."""
        return members

    def costs(self) -> Sequence[str]:
        """What its actor pays first, as `POOL` or `POOL=N`."""
        return ()

    def traits_read(self) -> Sequence[str]:
        """Those of its actor that its fields name, outside any dice."""
        return ()

    def retyped(self) -> Self:
        """With the fields that the ledger has replaced as they were typed."""
        return self

    def roles(self) -> Sequence[str]:
        """Those of its rolls in order, if it has several: in a correction, each keeps its faces."""
        return ()

    def succeeded(self, rolls: list[Roll]) -> bool | None:
        """None for an action that is not judged."""
        verdicts = [roll.success for roll in rolls if roll.success is not None]
        return any(verdicts) if verdicts else None

    @classmethod
    @cache
    def verb(cls) -> str:
        return cls.kind.rpartition(".")[2]

    def identified(self, find: Callable[[Ref, type[Entity]], Ref]) -> Self:
        """The same action, with what `find` gives for each name or identity."""
        found: dict[str, Any] = {}
        for field, kind in references(type(self)).items():
            if isinstance(value := getattr(self, field), list):
                found[field] = [find(each, kind) for each in value]
            elif value is not None:
                found[field] = find(value, kind)
        return self.model_copy(update=found) if found else self

    def named(self) -> list[int]:
        """The identities that an identified action names."""
        named: list[int] = []
        fields = self.__dict__
        for field in references(type(self)):
            if isinstance(value := fields[field], int):
                named.append(value)
            elif isinstance(value, list):
                named += value
        return named


class Deed(Action):
    """Something that someone makes, and may have to pay for."""

    actor = "by"

    spend: Annotated[list[Name], Field(max_length=20), Syntax(N_("POOL[=N]"))] = Field(
        default=[], description=N_("Pay from this pool first; repeat it for several.")
    )

    def costs(self) -> Sequence[str]:
        return self.spend


@cache
def references(action: type[Action]) -> dict[str, type[Entity]]:
    return {
        name: mark.to
        for name, field in action.model_fields.items()
        for mark in field.metadata
        if isinstance(mark, Refers)
    }
