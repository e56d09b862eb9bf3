"""The marker that says which release last wrote to a campaign."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ledger import versions
from ledger.actions import RollDice
from ledger.store.indexes import _MARKS
from ledger.versions import FORMAT, NewerFormat
from tests.ledger.store.checks import refusal, tamper
from tests.table import Table

SAMPLE = Path(__file__).parents[2] / "samples" / "1-basic.db"
SCHEMA = Path(__file__).with_name("format-1-postgresql.sql")
TABLES = ("stored_events", "vault", "checkpoints", "landmarks", "corrections", "revisions")
ROLL = RollDice(expression="1d6")


@pytest.fixture
def old(either_table, request, monkeypatch):
    """A campaign as format 1 stored it, met by a release that writes a later format."""
    if either_table.location.endswith(".db"):
        shutil.copy(SAMPLE, either_table.location)
    else:
        _load_sample(request.getfixturevalue("postgres"), either_table.location)
    monkeypatch.setattr(versions, "FORMAT", max(FORMAT, 2))
    return either_table


def _load_sample(server, location):
    import psycopg

    schema, uri = "campaign_" + location.rpartition("=")[2], f"{SAMPLE.as_uri()}?immutable=1"
    with psycopg.connect(server.url()) as there, closing(sqlite3.connect(uri, uri=True)) as file:
        there.execute(f"CREATE SCHEMA {schema}; SET search_path = {schema}; {SCHEMA.read_text()}")
        for table in TABLES:
            for row in file.execute(f"SELECT * FROM {table}"):
                there.execute(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(row))})", row)


def marker(table):
    in_file = table.location.endswith(".db")
    with table.open() as campaign:
        sql = "PRAGMA user_version" if in_file else "SELECT version FROM campaign_format"
        return campaign.store.database.value(sql)


def mark_as_newer(table):
    in_file = table.location.endswith(".db")
    start = "PRAGMA user_version" if in_file else "UPDATE campaign_format SET version"
    tamper(table, f"{start} = {FORMAT + 1}")


def test_reading_an_older_campaign_leaves_it_as_it_is(old):
    old.play("status", "log", "verify", "export", "roll 1d6 --dry-run", "backup copy.db")
    refusal(old, "hit Nobody 1")
    assert marker(old) == 1
    if old.location.endswith(".db"):
        assert Path(old.location).read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("line", ["roll 1d6", "undo", "rebuild"])
def test_the_first_writing_raises_the_marker(old, line):
    old.play(line, "verify")
    assert marker(old) == versions.FORMAT


def test_the_marker_is_kept_or_lost_with_the_entry(old):
    with old.open() as campaign:
        with pytest.raises(ZeroDivisionError), campaign.transaction():
            campaign.record(ROLL)
            raise ZeroDivisionError
        assert marker(old) == 1
        with campaign.transaction():
            campaign.record(ROLL, dry_run=True)
            campaign.record(ROLL)
    assert marker(old) == versions.FORMAT


def test_a_new_campaign_has_this_releases_marker(either_table):
    either_table.play("init X --game basic")
    assert marker(either_table) == FORMAT


def test_a_newer_format_is_refused_by_name(either_played):
    either_played.play("backup old.db")
    mark_as_newer(either_played)
    in_file = ["salvage saved.db", "restore old.db"] * either_played.location.endswith(".db")
    for line in ("status", "hit Ana 1", "verify", "rebuild", "backup copy.db", *in_file):
        assert f"format {FORMAT + 1}" in refusal(either_played, line)
    Table("old.db").play("verify")


def test_an_open_campaign_stops_writing_once_a_newer_release_has(either_played):
    with either_played.open() as campaign:
        last = campaign.record(ROLL).entry.number
        mark_as_newer(either_played)
        for _again in range(2):
            with pytest.raises(NewerFormat, match=f"format {FORMAT + 1}"):
                campaign.record(ROLL)
        assert campaign.last == last


def test_freshness_is_read_from_the_indexes_that_either_format_made(sanctuary, tmp_path):
    for path in (sanctuary.location, shutil.copy(SAMPLE, tmp_path)):
        with closing(sqlite3.connect(path)) as database:
            plan = str(database.execute(f"EXPLAIN QUERY PLAN {_MARKS}").fetchall())
        assert "landmark_entries" in plan and "correction_entries" in plan
