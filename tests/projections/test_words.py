"""Replies say what is true, briefly, and as a GM would."""

import pytest

from projections.audit import audit
from projections.viewer import Viewer


@pytest.fixture
def guards(excidium):
    excidium.play("add character Garde --npc --count 8 constitution=6 tir=17")
    return excidium


def test_a_grenade_takes_a_line_for_each_guard(guards):
    for line in ("hit Garde* 18", "undo"):
        reply = guards.play(line).splitlines()
        assert len([each for each in reply if "→" in each]) == 8 and len(reply) <= 13
        assert all("penalty" in each for each in reply if "→" in each)
    assert guards.json("hit Garde* 18")["alerts"] == [
        "Garde1 is in a coma, and likewise for " + ", ".join(f"Garde{n}" for n in range(2, 9))
    ]


def test_an_attack_on_a_group_names_the_attacker_first(guards):
    reply = guards.json("attack Ana Garde* --skill tir --damage 1 --dice 1,19,1,19,1,19,1,19")
    assert reply["text"] == "Attack: Ana → Garde1 and 7 others"


def test_a_group_can_make_a_check(guards):
    assert len(guards.json("check Garde* tir")["rolls"]) == 8


@pytest.mark.parametrize("line", ["hit ae 1500", "check Mû vigueur", "amend 2 hit Mû 3"])
def test_a_note_without_quotes_is_blamed_for_what_it_breaks(sanctuary, line):
    assert "--note 'Greatest Caution'" in sanctuary.refuses(f"{line} --note Greatest Caution")


def test_a_note_may_still_come_before_the_arguments(sanctuary):
    assert sanctuary.json("hit Mû --note boum 3")["note"] == "boum"
    assert "Nobody here is called" in sanctuary.refuses("hit --note boum Zed 3")


@pytest.mark.parametrize(
    ("lines", "french"),
    [
        (["hit Aethys 1310", "hit Aethys 105"], "Colombe ne perd rien"),
        (["hit Aethys 1500"], "Colombe meurt : son seuil était de -60"),
        (["withhold Colombe --protection 5"], "retient désormais 5 de Protection"),
        (["withhold Colombe --attributes all"], "retient désormais tout son bonus d'attributs"),
        (["rename Colombe Armure", "hit Aethys 1500"], "!! Armure morte : Armure"),
        (["heal Aethys 500"], "Aethys récupère 0 PV"),
        (["hit Mû 20", "heal Mû 500", "why 6"], "#6 Mû récupère 20 PV"),
        (["check Mû vigueur"], "jet de vigueur"),
        (["check Mû 12"], "jet de score 12"),
        (["check Mû intelligence"], "jet d'intelligence"),
        (["fight start Aethys=1", "next"], "au tour d'Aethys"),
        (["set Mû cosmos=3"], "Mû cosmos – → 3"),
        (["set Mû cosmos=3", "check Mû cosmos"], "(cosmos 3)"),
        (["ruling Colombe don cosmos=3"], "Colombe bonus de Cosmos 0 → 3"),
    ],
)
def test_french_at_the_sanctuary(sanctuary, lines, french):
    assert french in [sanctuary.says(f"{line} --lang fr") for line in lines][-1]


def test_an_android_has_structure_and_repairs(excidium):
    lines = ["hit Kilo 9", "repair Kilo --by Doc --dice 3", "heal Kilo 1", "odds hit Kilo 1d2"]
    lines += ["amend 5 hit Kilo 2", "why Kilo", "set Kilo robustesse=16", "status Kilo"]
    said = " ".join(excidium.says(f"{line} --lang fr") for line in lines)
    assert "Réparation pour Kilo" in said and "avec 25 de Structure" in said
    assert not any(word in said for word in ("Points de Vie", " PV", "Soins pour"))


def test_the_gap_and_the_name_of_a_game_are_put_in_french(excidium):
    line = "attack Ana Doc --skill tir --damage 1d6+@gap --dice 2,1 --lang fr"
    assert "(écart 10)" in excidium.says(line)
    assert "(Excidium 2.0)" in excidium.refuses("urn Ana --lang fr")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            "check Ana tir --malus 3 --dice 9",
            "Ana's roll fails because 9 is not under 9 (tir 12, malus -3).",
        ),
        (
            "roll 1d20+2 --difficulty 15 --dice 13",
            "The roll succeeds because 15 (13 on 1d20+2) reaches 15.",
        ),
        (
            "hit Ana 1d6 --dice 4",
            "The damage roll comes to 4, so Ana takes 4.",
        ),
        ("hit Ana 4", "No die was rolled in the open for this entry."),
    ],
)
def test_a_case_file_opens_with_the_cause(excidium, line, cause):
    excidium.play(line)
    assert excidium.json("audit 5")["cause"] == cause and excidium.says("audit 5").startswith(cause)


def test_a_player_learns_why_a_successful_parry_did_not_save_her(guards):
    guards.play("attack Garde1 Ana --skill tir --parry esquive --damage 1d6+@gap --dice 4,5,1")
    with guards.open() as campaign:
        cause = audit(Viewer(campaign, players=True), campaign.story(), 6).cause
    assert "parry stops only an attack whose margin is no greater" in cause
    assert "shows 1, before whatever only the GM knows" in cause
    assert cause.endswith("so Ana loses 9 life.") and "17" not in cause and "gap" not in cause


def test_no_rule_or_roll_gives_an_android_a_humans_words(excidium):
    lines = ["hit Kilo 14", "attack Doc Kilo --skill tir --damage 1 --dice 2", "forecast Kilo"]
    lines += ["repair Kilo --parts 1d2", "set Kilo robustesse=16", "why Kilo", "status"]
    said = " ".join(excidium.says(f"{line} --lang fr") for line in lines)
    assert "sous la Loi 1" in said and "Points de Vie" not in said and "guérison" not in said


@pytest.mark.parametrize(
    ("hit", "is_cited"), [("Ana 3", False), ("Ana 1d6", False), ("party 3", False), ("* 1d6", True)]
)
def test_only_a_roll_on_several_targets_is_rolled_once(excidium, hit, is_cited):
    excidium.play(f"hit {hit}")
    assert ("rolled once" in excidium.says("why 5")) == is_cited


def test_a_sheet_lists_damage_types_in_french(table):
    table.play("init Ford --game 5e", "add character Ana --life 9 --resist fire,nonmagical")
    assert "résistances feu, contondant non magique" in table.says("status Ana --lang fr")
    assert "– → froid" in table.says("set Ana --immune cold --lang fr")
    assert table.sheet("Ana")["immune"] == ["cold"]


def test_a_correction_says_what_is_no_longer_pending(table):
    table.play("init Ford --game 5e", "add character Odo --life 9", "hit Odo 9")
    table.play("fight start Odo=1", "next", "death-save Odo --dice 12")
    reply = table.says("amend 3 amount=1")
    assert "#5: no longer pending for Odo: death save" in reply
    assert "#6: it no longer settles anything for Odo" in reply
    assert "#5: now pending for Odo: death save" in table.says("amend 3 amount=9")


def test_a_correction_says_which_penalty_is_no_longer_lifted(excidium):
    excidium.play("hit Ana 14", "heal Ana 1")
    assert "#6: it lifts no penalty from Ana" in excidium.says("amend 5 amount=3")


def test_a_check_that_may_equal_its_trait_reads_in_terms_of_that_trait(table):
    table.play("init B --game basic", "add character Ana --life 9 luck=3")
    table.play("setting check_rule=under")
    assert "[3] at most 3: success" in table.says("check Ana luck --dice 3")
    assert "[4] au plus 3 : échec" in table.says("check Ana luck --dice 4 --lang fr")
    assert "succeeds because 3 is at most 3 (luck 3)" in table.says("audit 4")
    case = table.says("audit 5")
    assert "fails because 4 is over 3" in case and "target at most 3" in case
    assert "at most 3" in table.play("export --format html")
