"""A long reading that is shared out must give the very text of one that is not."""

import os

import pytest

from projections.parts import even_parts, read_in_parts
from projections.viewer import Viewer
from tests.table import Table

EVENING = """
add character Ogre{n} --npc --life 30 --secret
fight start party
next
hit Ana 1d6
roll 1d20 --by Ana --secret
hit Ogre{n} 2d6
heal Ana 4
undo
fight end --retire
session end
"""


@pytest.fixture(scope="module")
def saga(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saga")
    (script := folder / "saga.txt").write_text("".join(EVENING.format(n=n) for n in range(12)))
    table = Table(folder / "saga.db")
    table.play("init Saga --game basic", "add character Ana --life 400", f"run {script}")
    table.play("amend 6 amount=3", "amend 16 secret=true", "undo 26")
    return table


def cut_small(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("ledger.parallel.PATIENCE_SECONDS", 60)
    for module in ("ledger.parallel", "projections.parts"):
        monkeypatch.setattr(f"{module}.PART", 14)


@pytest.mark.parametrize(
    "line",
    [
        "log --lang fr",
        "log --json",
        "export --format csv --lang fr",
        "export --format csv --players",
        "export --format md --players",
        "export --format html",
        "export --format html --players",
    ],
)
def test_the_parts_make_the_same_text(saga, monkeypatch, line):
    whole = saga.play(line)
    cut_small(monkeypatch)
    assert saga.play(line) == whole


def titles(viewer, _history, _part):
    yield viewer.campaign.world.title, viewer.players, os.getpid()


def test_a_helper_reads_as_the_same_viewer_and_only_the_same_campaign(
    saga, table, tmp_path, monkeypatch
):
    cut_small(monkeypatch)
    (script := tmp_path / "long.txt").write_text("wait 1h\n" * 200)
    table.play("init Another --game basic", f"run {script}")
    with saga.open() as campaign:
        history = campaign.story()
        parts = even_parts(range(1, history.as_of + 1))
        for location, processes in ((saga.location, 2), (table.location, 1)):
            found = {*read_in_parts(titles, Viewer(campaign, True, location), history, parts)}
            assert [each[:2] for each in found] == [("Saga", True)] * processes
