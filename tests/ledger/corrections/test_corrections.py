import shlex

import pytest

from cli.parsing.words import split
from tests.table import unwrapped


def test_the_reply_tells_what_changed_later(sanctuary):
    sanctuary.play("hit Aethys 1000", "hit Aethys 1100", "wait 12h")
    reply = sanctuary.says("undo 5 --reason 'wrong target'")
    assert "Structure -100 → 270 damaged" in reply
    assert "#6: Colombe no longer dies" in reply and "#7: Colombe now gains 70 Structure" in reply
    assert "wrong target" in reply


def test_a_check_is_judged_again_on_the_same_face(excidium):
    excidium.play("hit Ana 12", "check Ana tir --dice 10")
    assert "#6: the check now succeeds" in excidium.says("undo 5")
    (roll,) = excidium.json("why 6")["rolls"]
    assert (roll["dice"], roll["success"]) == ([10], True)


def test_a_long_list_is_summarised_with_the_decisive_first(sanctuary):
    sanctuary.play("set Mû resistance=1", *["hit Mû 10"] * 12, "hit Mû 785")
    assert "--all" in sanctuary.says("undo 5 --dry-run")
    assert len(sanctuary.json("undo 5 --dry-run --all")["consequences"]) == 13
    reply = sanctuary.says("undo 5")
    assert "Mû now falls" in reply and "and 5 more: campaign why 19" in reply
    assert len(sanctuary.json("why 19")["consequences"]) == 13


def test_a_refusal_names_each_entry_and_the_commands_that_go_through(sanctuary):
    sanctuary.play("hit Aethys 1400", "sacrifice Mû Colombe")
    message = sanctuary.refuses("amend 5 hit Aethys 700")
    assert "#6 blood sacrifice: The armour Colombe is not dead" in message
    assert f"campaign --file {sanctuary.location} amend --cascade 5 hit Aethys 700" in message
    assert f"campaign --file {sanctuary.location} amend --force 5 hit Aethys 700" in message
    assert "--force" not in sanctuary.refuses("undo 4")


def test_reversing_a_cascade_restores_it_and_redo_repeats_it(sanctuary):
    sanctuary.play("hit Aethys 1400", "sacrifice Mû Colombe", "amend --cascade 5 hit Aethys 700")
    lives = [sanctuary.sheet("Mû")["life"]]
    for line in ("undo", "redo"):
        sanctuary.play(line)
        lives.append(sanctuary.sheet("Mû")["life"])
    assert lives == [900, 600, 900]


def test_no_die_is_rolled_twice(sanctuary):
    first = sanctuary.json("hit Mû 6d100")["rolls"][0]
    other = sanctuary.json("amend 5 hit Mû 6d20")
    assert other["rolls"][0]["correction"] == 6 and other["rolls"][0]["counter"] == 6
    assert "rolled by correction #6" in sanctuary.says("log")
    assert sanctuary.json("amend 5 hit Aethys 6d100+1")["rolls"][0]["dice"] == first["dice"]
    assert sanctuary.json("roll d6")["rolls"][0]["counter"] == 12


def test_a_face_that_the_gm_changed_is_labelled(sanctuary):
    sanctuary.play("roll 1d20 --dice 3", "amend 5 roll 1d20 --dice 20")
    assert "given by the GM in correction #6" in sanctuary.says("replay")
    assert "correction #6" in sanctuary.json("audit 5")["verdict_text"]


def test_insertions_keep_their_order_and_can_be_corrected(sanctuary):
    sanctuary.play(
        "note last", "insert 5 note a", "insert 5 note c", "insert 7 note b", "insert 6 note x"
    )
    sanctuary.play("amend 9 note first", "undo 8", "redo")
    texts = [row["text"] for row in sanctuary.json("replay")["entries"][4:]]
    assert texts == [f"Note: {each}" for each in ("first", "a", "b", "c", "last")]


def test_sessions_cannot_be_corrected_and_undo_steps_over_them(sanctuary):
    sanctuary.play("hit Mû 10", "session end", "session start Two")
    for line in (
        "undo 6",
        "amend 7 note no",
        "amend 5 session end",
        "insert 1 note no",
        "amend 5 undo",
    ):
        sanctuary.refuses(line)
    assert sanctuary.json("log")["next"] == {"undo": 5, "redo": None}
    assert sanctuary.json("undo")["corrects"] == 5


def test_undoing_an_undo_is_a_redo(sanctuary):
    sanctuary.play("hit Mû 10", "undo", "undo 6")
    assert sanctuary.sheet("Mû")["life"] == 890
    assert "has not been undone" in sanctuary.refuses("undo 6")


def test_a_correction_s_options_may_come_last(sanctuary):
    sanctuary.play("hit Mû 10", "amend 5 hit Mû 20 --dry-run")
    assert "Preview" in sanctuary.says("amend 5 --dry-run hit Mû 20")
    assert "Preview" in sanctuary.says("insert 5 --dry-run wait 1h")
    assert sanctuary.json("status")["entry"] == 5
    assert sanctuary.json("amend 5 hit Mû 20 --cascade --reason late")["note"] == "late"
    assert (
        sanctuary.json("amend 5 hit Mû 30 --note --all --reason=later")["note"] == "later · --all"
    )
    assert "--reason" in sanctuary.refuses("amend 5 hit Mû 20 --reason")


@pytest.mark.parametrize("splitter", [split, shlex.split])
def test_a_suggested_command_keeps_the_reason_as_text(sanctuary, splitter):
    reason = "l'erreur; $(date)"
    sanctuary.play("hit Mû 10")
    refusal = sanctuary.attempt(["undo", "4", "--reason", reason]).err
    suggested = refusal.splitlines()[-1].strip().removeprefix("campaign ")
    assert sanctuary.json(splitter(suggested))["note"] == reason


def test_a_preview_suggests_a_preview(sanctuary):
    sanctuary.play("hit Mû 10")
    assert sanctuary.refuses("undo 4 --dry-run --all").endswith("undo 4 --cascade --dry-run --all")


def test_one_who_had_left_play_by_then_needs_force(sanctuary):
    sanctuary.play("retire Mû", "hit Aethys 1", "ruling Mû back retired=false")
    assert "at this point of the story" in sanctuary.refuses("amend 6 hit Mû 1")
    sanctuary.play("amend --force 6 hit Mû 1")


def test_a_miss_that_becomes_a_hit_asks_for_its_faces(excidium):
    excidium.play("hit Ana 12", "attack Ana Doc --skill 12 --damage 1d6 --dice 10")
    attack = excidium.json("status")["entry"]
    assert f"first amend #{attack}" in excidium.refuses(f"undo {attack - 1}")


def test_settings_and_time_can_be_corrected_far_back(sanctuary, tmp_path):
    script = tmp_path / "long.txt"
    script.write_text("hit Colombe 1250\nsetting sacrifice_base=current\n" + "wait 1m\n" * 400)
    sanctuary.play(f"run {script}")
    before = sanctuary.json("status --at 300")
    sanctuary.play("amend 7 wait 12h", "undo 6")
    assert (sanctuary.sheet("Colombe")["structure"], sanctuary.json("status")["clock"]) == (
        20,
        1119,
    )
    assert sanctuary.json("status --at 300") == before
    assert "sacrifice_base=max" in unwrapped(sanctuary.play("setting"))
    assert sanctuary.json("verify")["ok"]


def test_force_lasts_only_as_long_as_it_is_needed(sanctuary):
    sanctuary.play("hit Aethys 1400", "sacrifice Mû Colombe")
    assert "#6: kept as the GM's ruling" in sanctuary.says("undo 5 --force")
    assert "no longer needs" in sanctuary.says("redo")
    sanctuary.refuses("undo 5")
    sanctuary.play("amend --force 5 hit Aethys 1", "undo", "redo")
    assert sanctuary.sheet("Mû")["life"] == 600 and sanctuary.json("verify")["ok"]


def test_a_patient_keeps_their_own_dice_or_takes_those_of_the_one_replaced(excidium):
    excidium.play("hit Ana Doc 10", "rest 1d --hospital Ana --hospital Doc --score 15 --dice 14,12")

    def faces(patients):
        reply = excidium.json(f"amend 6 rest 1d --hospital {patients} --score 15")
        return [roll["dice"] for roll in reply["rolls"]]

    assert faces("Doc --hospital Ana") == [[12], [14]] and faces("Doc") == [[12]]
    excidium.play("insert 6 add character Eve constitution=9")
    assert faces("Eve") == [[12]] and excidium.json("verify")["ok"]
