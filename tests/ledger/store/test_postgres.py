import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ledger.errors import StoreError
from ledger.store import open_store
from tests.ledger.store.checks import open_shell, refusal
from tests.ledger.store.processes import receipts
from tests.postgres import PASSWORD
from tests.table import Table

TERMINATE = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'gm'"


@pytest.fixture
def club(postgres):
    table = Table(postgres.new_location())
    table.play("init Club --game basic", "add character Ana --life 100", "hit Ana 1")
    return table


def seeds(table):
    with closing(open_store(table.location)) as store:
        return store.secrets.read()


def test_a_campaign_moves_there_and_back_in_mid_session(played, postgres):
    there, back = Table(postgres.new_location()), Table("back.db")
    played.play(["backup", there.location])
    there.play(["backup", back.location])
    assert receipts(played) == receipts(there) == receipts(back)
    assert seeds(played) == seeds(there) == seeds(back)
    rolls = [table.json("roll 20d20")["rolls"] for table in (played, there, back)]
    assert rolls[0] == rolls[1] == rolls[2]
    there.play("session end", "verify")


def test_a_statement_cut_short_by_ctrl_c_blocks_no_later_one(club):
    with club.open() as campaign:
        with pytest.raises(KeyboardInterrupt), campaign.store.database.connected() as connection:
            connection.pgconn.send_query(b"SELECT 1")
            raise KeyboardInterrupt
        assert campaign["Ana"].life == 99


def test_campaigns_of_one_database_keep_apart(club, postgres):
    other = Table(f"{postgres.url()}?campaign=Été-2")
    assert "no campaign" in refusal(other, "status")
    other.play("init Other --game excidium")
    assert (other.json("status")["entry"], club.json("status")["entry"]) == (1, 3)
    assert "already exists" in refusal(other, ["backup", club.location])


@pytest.mark.parametrize("name", ["", "a%22b", "a;b", "x" * 51])
def test_a_name_that_cannot_be_a_schema_is_refused(postgres, name):
    assert "name in the URL" in refusal(Table(f"{postgres.url()}?campaign={name}"), "status")


def test_a_role_without_rights_is_told_so(club, postgres):
    postgres.sql(f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'")
    assert "permission denied" in refusal(Table(club.location.replace("gm:", "guest:")), "status")


def test_a_shell_recovers_from_a_lost_connection_and_from_a_crash(club, postgres):
    with open_shell(club) as type_line:
        assert json.loads(type_line("hit Ana 1"))["entry"] == 4
        postgres.sql(TERMINATE)
        assert "PostgreSQL did not answer" in type_line("hit Ana 1")
        assert json.loads(type_line("hit Ana 1"))["entry"] == 5
        postgres.crash()
        try:
            assert "PostgreSQL did not answer" in type_line("hit Ana 1")
            assert "PostgreSQL did not answer" in refusal(club, "hit Ana 1")
        finally:
            postgres.start()
        assert json.loads(type_line("hit Ana 1"))["entry"] == 6
    assert club.sheet("Ana")["life"] == 96
    club.play("verify")


def test_a_connection_lost_within_a_transaction_records_none_of_it(club, postgres):
    with club.open() as campaign:
        hit = campaign.entry(3).outcome.action
        with pytest.raises(StoreError), campaign.transaction():
            campaign.record(hit)
            postgres.sql(TERMINATE)
            with pytest.raises(StoreError) as failure:
                campaign.record(hit)
        assert "Nothing was recorded" in failure.value.hint
        assert campaign.record(hit).entry.number == 4


def test_a_commit_whose_answer_is_lost_is_neither_doubled_nor_denied(club, postgres, monkeypatch):
    from ledger.store.postgres import PostgreSQL

    query = PostgreSQL.query

    def cut_after_commit(database, sql, *values):
        rows = query(database, sql, *values)
        if sql == "COMMIT":
            postgres.sql(TERMINATE)
            query(database, "SELECT 1")
        return rows

    with monkeypatch.context() as patch:
        patch.setattr(PostgreSQL, "query", cut_after_commit)
        assert "may or may not be recorded" in refusal(club, "amend 3 hit Ana 7")
    assert (club.json("status")["entry"], club.sheet("Ana")["life"]) == (4, 93)


@pytest.mark.parametrize(
    "template",
    [
        "postgresql://nobody:{password}@{server}/club",
        "postgresql://gm:{password}@{server}/nowhere",
        "postgresql://gm:{password}@{server}/club?colour=red",
        "postgresql://gm:{password}%zz@{server}/club",
        "postgresql://gm:{password}%ff@{server}/club",
        "postgresql://gm:{password}\udcff@{server}/club",
        "postgresql://gm:a@{password}@{server}/club",
        "postgresql://{server}/{password}@{server}/club",
        "postgresql://{server}?{password}@{server}/club",
        "postgresql://{server}/club?user=nobody&password={password}",
        "postgresq://gm:{password}@{server}/club",
        "postgresql+psycopg://gm:{password}@{server}/club",
        "postgresql:/gm:{password}@{server}/club",
        "postgresql//gm:{password}@{server}/club",
        " postgresql://gm:{password}@{server}/club",
        "gm:{password}@{server}/club",
        "host=127.0.0.1 password={password}",
    ],
)
def test_a_faulty_url_is_refused_without_its_password(sanctuary, postgres, template):
    url = template.format(password=PASSWORD, server=f"127.0.0.1:{postgres.port}")
    said = [refusal(Table(url), line) for line in ("status", "init X --game basic", "salvage x")]
    said += [refusal(sanctuary, [command, url]) for command in ("backup", "verify")]
    assert PASSWORD[:6] not in str(said)
    assert [path.name for path in Path().iterdir()] == ["campaign.db"]


def test_a_url_in_the_wrong_place_is_refused_without_its_password(sanctuary, postgres):
    url = postgres.new_location()
    Path("script.txt").write_text(f"backup {url}")
    lines = (url, f"status Mû {url}", f"import {url}", f"run {url}", f"export -o {url}")
    said = [refusal(sanctuary, line) for line in (*lines, "run script.txt", f"status --fil={url}")]
    assert PASSWORD[:6] not in str(said)


def test_the_demo_names_its_campaign_without_the_password(postgres):
    said = Table(postgres.new_location()).play("demo")
    assert "postgresql://127.0.0.1" in said and PASSWORD not in said


def test_the_password_may_come_from_the_environment(club, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    Table(club.location.replace(f":{PASSWORD}", "")).play("status")


def test_without_psycopg_the_refusal_says_what_to_install(club):
    program = "import sys; sys.modules['psycopg'] = None; import cli; sys.exit(cli.main())"
    command = [sys.executable, "-c", program, "--file", club.location, "status"]
    assert 'install ".[postgres]"' in subprocess.run(command, capture_output=True, text=True).stderr
