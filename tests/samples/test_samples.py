"""Campaigns as released formats stored them. Never make one again: add new ones beside them."""

import json
import shutil
from pathlib import Path

import pytest

SAMPLES = sorted(Path(__file__).parent.glob("*.db"))
_LASTING = ("entry", "kind", "session", "clock", "receipt", "undone", "changes")


def answers(table):
    """What must never change: no wording, and no key that a later release may add."""

    def rows(line):
        return [
            {key: row[key] for key in _LASTING}
            | {"rolls": [[roll["dice"], roll["total"], roll["source"]] for roll in row["rolls"]]}
            for row in table.json(line)["entries"]
        ]

    return {"status": table.json("status"), "log": rows("log"), "replay": rows("replay 1")}


def holds(found, expected):
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def test_there_is_a_sample_of_each_game():
    assert {"1-basic", "1-excidium", "1-saint-seiya"} <= {each.stem for each in SAMPLES}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_stored_campaign_opens_verifies_and_gives_the_same_answers(table, sample):
    shutil.copy(sample, table.location)
    expected = json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))
    assert table.json(f"verify --receipt {expected['log'][-1]['receipt']}")["ok"]
    assert holds(answers(table), expected)
    table.play("rebuild")
    assert holds(answers(table), expected)
    table.play("undo", "redo", "roll d20", "session end")
    assert table.json("verify")["ok"]
