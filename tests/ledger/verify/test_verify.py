"""Each test forges a record, as a GM who holds the file could."""

import json
import sqlite3
from contextlib import closing

import pytest

from ledger.store import chain
from tests.table import Table


@pytest.fixture
def evening(sanctuary):
    """Ledger dice at #5, #7 and #8, a correction at #9, and the seed revealed at #10."""
    sanctuary.play(
        "roll 4d20", "hit Aethys 775", "roll 2d6 --secret", "hit Mû 1d6", "undo 6", "session end"
    )
    sanctuary.play("roll 1d20", "roll 1d20 --dice 4")
    sanctuary.receipts = {row["entry"]: row["receipt"] for row in sanctuary.json("log")["entries"]}
    return sanctuary


def stored(table):
    with closing(sqlite3.connect(table.location)) as database:
        return database.execute(
            "SELECT topic, state FROM stored_events ORDER BY originator_version"
        ).fetchall()


def rehashed(rows):
    previous = chain.GENESIS
    for kind, state in rows:
        state = chain.frame(previous, *chain.unframe(state)[1:])
        previous = state[:64]
        yield kind, state


def store(table, rows):
    with closing(sqlite3.connect(table.location)) as database, database:
        database.execute("DELETE FROM stored_events")
        numbered = [(number, *row) for number, row in enumerate(rows, 1) if row]
        database.executemany("INSERT INTO stored_events VALUES ('campaign', ?, ?, ?)", numbered)


def altered(rows, number, old, new):
    kind, state = rows[number - 1]
    assert old.encode() in state
    return [*rows[: number - 1], (kind, state.replace(old.encode(), new.encode())), *rows[number:]]


def problems(table, *words):
    reply = table.attempt(["verify", "--json", *words])
    report = json.loads(reply.out)
    assert reply.status == (not report["ok"]) == bool(report["problems"])
    found = {}
    for each in report["problems"]:
        found[each["entry"]] = found.get(each["entry"], "") + each["text"]
    return found


def test_a_sound_record_holds_and_counts_what_it_could_not_check(evening):
    report = evening.json(f"verify --receipt {evening.receipts[5]}")
    assert (report["ok"], report["entries"]) == (True, 12)
    assert report["checked"] == {"faces": 7, "outcomes": 12, "receipts": 1}
    assert (report["unchecked"]["unrevealed"], report["unchecked"]["physical"]) == (1, 1)


def test_every_altered_entry_is_reported(evening):
    store(
        evening,
        altered(altered(stored(evening), 2, "9000", "9001"), 12, '"dice":[4]', '"dice":[5]'),
    )
    found = problems(evening)
    assert "hash" in found[2] and "hash" in found[12] and "total" in found[12]


def test_a_reader_of_many_problems_is_sent_to_the_first(evening):
    store(evening, altered(stored(evening), 2, "9000", "9001"))
    assert "may only follow from #2" in evening.attempt("verify").out


def test_a_dropped_or_reordered_entry_is_reported(evening):
    rows = stored(evening)
    store(evening, [*rows[:6], None, *rows[7:]])
    assert "missing" in problems(evening)[7]
    store(evening, [*rows[:4], rows[5], rows[4], *rows[6:]])
    assert {5, 6} <= problems(evening).keys()


def test_a_rehashed_outcome_still_breaks_the_rules(evening):
    store(evening, rehashed(altered(stored(evening), 6, '"amount":75', '"amount":5')))
    found = problems(evening)
    assert "rules" in found[6] and "hash" not in found[6]


def test_a_rehashed_correction_is_made_again(evening):
    store(evening, rehashed(altered(stored(evening), 9, '"life":9000', '"life":8000')))
    assert "correction" in problems(evening)[9]


@pytest.mark.parametrize("forged", [6, 16, 18, 44])
def test_a_forged_correction_is_found_among_many(sanctuary, forged):
    sanctuary.play(*["hit Mû 5", "undo"] * 20)
    store(sanctuary, rehashed(altered(stored(sanctuary), forged, '"life":900', '"life":800')))
    found = problems(sanctuary)
    assert min(found) == forged and "correction" in found[forged]


def test_a_rehashed_face_is_not_the_seed_s(evening):
    (roll,) = evening.json("audit 5")["rolls"]
    luckier = [face % 20 + 1 for face in roll["dice"]]
    rows = altered(
        stored(evening), 5, *(str(faces).replace(" ", "") for faces in (roll["dice"], luckier))
    )
    store(
        evening, rehashed(altered(rows, 5, f'"total":{roll["total"]}', f'"total":{sum(luckier)}'))
    )
    assert problems(evening) == {5: "Its faces are not those that the seed gives."}
    assert evening.attempt("audit 5").status == 1


def test_a_roll_with_more_dice_than_faces_fails_its_audit(evening):
    store(
        evening,
        rehashed(altered(stored(evening), 5, '[20,20,20,20],"dice', '[20,20,20,20,20],"dice')),
    )
    assert "impossible" in problems(evening)[5]
    assert "does not check out" in evening.attempt("audit 5").out


def test_a_skipped_draw_is_a_gap_in_the_counter(evening):
    rows = altered(stored(evening), 11, '"counter":5', '"counter":6')
    store(evening, rehashed(rows))
    assert "counter" in problems(evening)[11]


def test_another_seed_breaks_the_commitment(evening):
    seed = json.loads(chain.unframe(stored(evening)[9][1])[1])["action"]["seed"]
    store(evening, rehashed(altered(stored(evening), 10, seed, "f" * 64)))
    assert "committed" in problems(evening)[10]


def test_only_a_receipt_catches_a_consistent_rewrite_or_a_cut_tail(evening):
    rows = stored(evening)
    forged = altered(altered(rows, 12, '"dice":[4]', '"dice":[20]'), 12, '"total":4', '"total":20')
    store(evening, rehashed(forged))
    assert problems(evening) == problems(evening, "--receipt", evening.receipts[11]) == {}
    assert "receipt" in problems(evening, "--receipt", evening.receipts[12])[12]
    store(evening, rows[:11])
    assert "lacks" in problems(evening, "--receipt", evening.receipts[12])[12]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE revisions SET undone = 0",
        "DELETE FROM landmarks WHERE tag = 'session:2'",
        "UPDATE checkpoints SET state = x'00'",
    ],
)
def test_derived_data_must_agree_and_rebuild_mends_it(evening, statement):
    before = evening.json("log")
    with closing(sqlite3.connect(evening.location)) as database, database:
        database.execute(statement)
    assert "derived" in "".join(problems(evening).values())
    evening.play("rebuild")
    assert problems(evening) == {} and evening.json("log") == before


@pytest.mark.parametrize("options", ["", "--players", "--session 2"])
def test_an_export_checks_against_the_same_receipts(evening, tmp_path, options):
    path, nobody = tmp_path / "record.jsonl", Table(tmp_path / "none.db")
    evening.play(f"export {options} -o {path}")
    assert problems(nobody, path, "--receipt", evening.receipts[12]) == {}
    heading, *lines = path.read_text().splitlines(keepends=True)
    forgeries = {
        "altered": [*lines[:-1], lines[-1].replace("[4]", "[20]")],
        "dropped": [*lines[:-2], lines[-1]],
        "reordered": [*lines[:-2], lines[-1], lines[-2]],
        "cut": lines[:-1],
        "garbled": [*lines[:-1], "{\n"],
    }
    for name, forged in forgeries.items():
        path.write_text("".join([heading, *forged]))
        assert problems(nobody, path), name


def test_a_rehashed_players_export_is_caught_by_the_seed_and_by_a_receipt(evening, tmp_path):
    heading, *lines = map(json.loads, evening.play("export --players").splitlines())
    public = json.loads(lines[4]["public"])
    roll = public["rolls"][0]
    roll["dice"] = [face % 20 + 1 for face in roll["dice"]]
    roll["total"] = sum(roll["dice"])
    lines[4]["public"], previous = json.dumps(public), chain.GENESIS
    for line in lines:
        previous = chain.link(previous, line["public"].encode(), line["private_digest"].encode())
        line["hash"] = previous.decode()
    path = tmp_path / "forged.jsonl"
    path.write_text("\n".join(map(json.dumps, [heading, *lines])))
    assert list(problems(evening, path)) == [5]
    assert list(problems(evening, path, "--receipt", evening.receipts[8])) == [5, 8]


def test_an_export_comes_back_as_the_same_campaign_with_new_seeds(evening, tmp_path):
    path, copy = tmp_path / "record.jsonl", Table(tmp_path / "copy.db")
    evening.play(f"export -o {path}")
    copy.play(f"import {path}")
    assert copy.json("log")["entries"][:12] == evening.json("log")["entries"]
    copy.play("roll d6", "session end")
    report = copy.json(f"verify --receipt {evening.receipts[12]}")
    assert report["ok"] and report["unchecked"]["lost_seed"] == 1
    assert "already exists" in evening.refuses(f"import {path}")


def test_a_long_campaign_is_shared_out_among_processes(evening, tmp_path, monkeypatch):
    monkeypatch.setattr("ledger.verify.campaign.PART", 100)
    monkeypatch.setattr("ledger.parallel.PART", 100)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    script = tmp_path / "long.txt"
    script.write_text("hit Mû 1d6\nheal Mû 5\nundo\n" * 400 + "session end\n")
    evening.play(f"run {script}", "undo 8")
    assert evening.json("verify")["checked"]["outcomes"] == 1214
    store(evening, altered(stored(evening), 701, '"amount":"5"', '"amount":"6"'))
    assert 701 in problems(evening)


def test_an_unreadable_line_accuses_no_other_entry(evening, tmp_path):
    path = tmp_path / "record.jsonl"
    path.write_text(evening.play("export") + "junk\n")
    assert min(problems(evening, path)) == 13


@pytest.mark.parametrize(
    "forged",
    ["null", '"x"', '{"entry":6,"undone":1' + "0" * 30 + "}", '{"action":' + "[" * 100_000],
    ids=["null", "text", "huge", "deep"],
)
def test_any_shape_of_revision_is_a_problem_and_no_crash(evening, tmp_path, forged):
    lines = [json.loads(line) for line in evening.play("export").splitlines()]
    salt, _revision, *rest = lines[9]["private"].split("\n")
    lines[9]["private"] = "\n".join([salt, forged, *rest])
    path = tmp_path / "record.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    assert 9 in problems(evening, path)
    assert "does not verify" in Table(tmp_path / "copy.db").attempt(f"import {path}").err
