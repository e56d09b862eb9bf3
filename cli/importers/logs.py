"""Reading a dice log, whichever tool wrote it, into rolls ordered by session."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cli.importers.bots import shows_faces
from cli.importers.columns import FIELDS
from cli.importers.discord import read_discord, read_discord_table
from cli.importers.formulas import dice_in
from cli.importers.foundry import read_foundry
from cli.importers.roll20 import read_roll20
from cli.importers.rolls import Collector, DiceLog, contents, tidy
from cli.importers.sheets import read_sheets
from cli.importers.tables import Table, csv_table, xlsx_tables
from cli.importers.times import in_sessions
from cli.importers.worlds import chat_in, is_leveldb, read_world, users_beside
from ledger.dice.expression import die_name
from ledger.errors import Refused
from ledger.files import text_of
from ledger.i18n import _

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second, old or locked, gets advice
_JSON = re.compile(r'^\s*(?:\{\s*["}]|\[\s*[{\[\]])', re.MULTILINE)
_HTML = re.compile(r"^\s*(?:<[!?a-z]|var msgdata)", re.MULTILINE | re.IGNORECASE)
_CHAT_MARKUP = re.compile(r"msgdata|class\s*=", re.IGNORECASE)  # more than a tag in a sheet's cell
_FOUNDRY_TEXT = re.compile(r"\[\d[^\]\n]*\d:\d\d[^\]\n]*\] ")
_DISCORD_JSON = re.compile(r'\{\s*"(?:guild|channel|messages|dateRange|exportedAt)"\s*:')
_DIE = re.compile(r"(?:1?d)?([1-9][0-9]{0,5}|1000000|f|%)", re.IGNORECASE)


class _Options(NamedTuple):
    columns: Mapping[str, str]
    die: str
    day_first: bool | None
    sheets: Sequence[str]


def read_log(
    path: Path,
    columns: Mapping[str, str] = MappingProxyType({}),
    die: str | None = None,
    *,
    day_first: bool | None = None,
    sheets: Sequence[str] = (),
) -> DiceLog:
    """The options are for sheets. `columns` maps a field to a header, or to "" to ignore it."""
    chosen = {_field(field): header.strip() for field, header in columns.items()}
    options = _Options(chosen, "" if die is None else _die(die), day_first, sheets)
    found = Collector()
    path = chat_in(path) if path.is_dir() else path
    if path.is_dir():
        read_world(path, found)
    else:
        _read_file(path, options, found)
    skipped = sorted(found.skipped, key=lambda each: (each.position.sheet, each.position.line))
    return DiceLog(in_sessions(found.rolls), skipped, found.remarks, found.understood)


def _read_file(path: Path, options: _Options, collector: Collector) -> None:
    data = contents(path)
    if data.startswith(_WORKBOOKS):
        tables = xlsx_tables(data, options.columns, options.die, options.sheets, collector)
        return _read_tables(tables, path, options, collector)
    if path.name == "messages.db" and is_leveldb(path.with_suffix("")):
        text = _("This world has a newer chat than this file: import the world's folder.")
        collector.remark(text, path.name)
    text = text_of(data)
    if not (start := text.lstrip()[:500]):
        return None
    if _DISCORD_JSON.match(start):
        return read_discord(text, collector)
    if _FOUNDRY_TEXT.match(start) and ("-" * 27 in text or not shows_faces(text)):
        raise Refused(
            _("This text comes from Foundry's Export Chat Log, which omits faces and whispers."),
            _("Import the world's folder instead, which is in Data/worlds."),
        )
    if _JSON.search(start) and not _HTML.match(start):
        return read_foundry(text, users_beside(path), collector)
    if _HTML.match(start) or (_HTML.search(start) and _CHAT_MARKUP.search(text)):
        return read_roll20(text, collector)
    return _read_tables([csv_table(text, options.columns, options.die)], path, options, collector)


def _read_tables(tables: list[Table], path: Path, options: _Options, collector: Collector) -> None:
    for table in tables:
        if table.layout.is_discord:
            private = path.name.startswith("Direct Messages")  # as the exporter names them
            read_discord_table(table, private, options.day_first, collector)
    sheets = [table for table in tables if not table.layout.is_discord]
    read_sheets(sheets, options.die, options.day_first, collector)


def _field(name: str) -> str:
    if (field := name.strip().lower()) not in FIELDS:
        raise Refused(
            _("{name} is not a field of a roll."),
            _("In --column FIELD=HEADER, the field is one of: {fields}."),
            name=tidy(name),
            fields=", ".join(FIELDS),
        )
    return field


def _die(name: str) -> str:
    if not ((found := _DIE.fullmatch(name.strip())) and (dice := dice_in(f"d{found[1]}"))):
        raise Refused(_("{name} is not a die."), _("Name one like d20, d6 or dF."), name=tidy(name))
    return die_name(dice[0].sides)
