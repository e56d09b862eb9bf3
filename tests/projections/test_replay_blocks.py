"""The exported page takes short cuts. It must hold what a server would work out afresh."""

import pytest

from projections.audit import audit
from projections.fairness import stats
from projections.page.course import course_shown
from projections.page.dialogs import case_shown, dice_shown
from projections.page.replay import replay_blocks
from projections.page.stretches import Stretch
from projections.viewer import Viewer
from tests.ledger.visibility.twins import Twins


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_an_export_holds_what_is_served(tmp_path, monkeypatch, seed, players):
    monkeypatch.setattr("projections.page.stretches.STRETCH_ENTRIES", 9)
    with Twins(tmp_path, seed, True, monkeypatch).twins[0].table.open() as campaign:
        viewer, history = Viewer(campaign, players), campaign.story()
        whole = range(1, history.as_of + 1)
        blocks = dict(replay_blocks(viewer, history, whole, lambda *block: block))
        for name, block in blocks.items():
            kind, _dash, number = name.rpartition("-")
            if kind == "played":
                check_stretch(viewer, history, blocks, range(block["first"], int(number) + 1))
        for session in blocks["sessions"]:
            span, name = range(session["first"], session["last"] + 1), session["number"]
            played = blocks[f"played-course-{name}"]
            corrected = blocks.get(f"corrected-course-{name}", played)
            assert played == course_shown(viewer, history, span)
            assert corrected == course_shown(viewer, history, span, corrected=True)
        dice = blocks.get("dice-all", blocks["dice-1"])
        assert dice == dice_shown(stats(viewer, history, whole, None))


def check_stretch(viewer, history, blocks, span):
    played = blocks[f"played-{span[-1]}"]
    corrected = blocks.get(f"corrected-{span[-1]}", played)
    held = {step["entry"]: step for step in played["steps"]}
    steps = [held[step] if isinstance(step, int) else step for step in corrected["steps"]]
    assert corrected | {"steps": steps} == Stretch(viewer, history, span, corrected=True).shown()
    for number in {step["entry"] for step in (*held.values(), *steps) if "rolls" in step}:
        case = dict(blocks[f"cases-{span[-1]}"][number])
        if case["row"] == number:
            case["row"] = {k: v for k, v in held[number].items() if k not in ("cast", "fight")}
        assert case == case_shown(audit(viewer, history, number), range(history.as_of + 1))


def test_each_roll_names_the_correction_that_renamed_its_roller(excidium):
    excidium.play("check Ana tir", "check Doc tir", "check Ana tir")
    for entry in (2, 3, 4):
        excidium.play(f"amend {entry} name=Other{entry}")
    with excidium.open() as campaign:
        viewer, history = Viewer(campaign), campaign.story()
        cases = dict(replay_blocks(viewer, history, range(1, 11), lambda *block: block))["cases-10"]
        verdicts = [cases[number]["verdict"]["text"] for number in (5, 6, 7)]
        assert verdicts == [audit(viewer, history, number).verdict.text for number in (5, 6, 7)]
    assert verdicts[0] == verdicts[2] != verdicts[1]
