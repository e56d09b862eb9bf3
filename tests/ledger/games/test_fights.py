"""Fights at the table: the replies, what is refused, and what players see."""

import json
from contextlib import closing
from io import StringIO

import pytest

from cli.invocation import Invocation
from cli.parsing.completion import completions
from cli.terminal.output import Output
from ledger.actions.macros import NAMING_OPTIONS, VERBS
from ledger.games import GAMES, game_named
from ledger.rules.schema import fields_of
from projections.status import status
from projections.viewer import Viewer
from tests.table import Table


@pytest.fixture
def brawl(table):
    table.play(
        "init Brawl --game basic",
        "add character Ana --life 20 Agilité=3",
        "add character Bob --life 20",
        "add character Orc --npc --count 5 --life 10",
        "pool Ana Flèches 3",
        "macro Ana Arc hit 1d6+@agilite --spend fleches",
        "fight start Ana=15 Bob=10 Orc*=5",
    )
    return table


def players_view(table):
    return "\n".join(table.play(f"export --players --format {each}") for each in ("csv", "md"))


def test_next_briefs_the_gm(brawl):
    brawl.play("effect Ana shaken --malus 2 --for 2r", "effect Bob dazed --for 1r")
    said = brawl.says("next")
    for part in (
        "Round 1: Ana's turn",
        "dazed ends for Bob",
        "Ana 20/20 · Flèches 3/3",
        "Effects: shaken (1 round, -2)",
        "Macros: Arc",
        "Next: Bob",
    ):
        assert part in said


def test_twenty_fighters_fit_one_screen(brawl):
    brawl.play("add character Rat --npc --count 13 --life 3", "fight join Rat*", "next")
    lines = brawl.play("status").splitlines()
    assert len(lines) == 22 and lines[2].startswith("> 15 Ana")


def test_a_crowd_gets_a_line_each_under_a_short_headline(brawl):
    reply = brawl.json("check Orc* 2 --difficulty 12 --dice 1,20,2,19,3")
    assert reply["text"] == "Check: Orc1 and 4 others"
    assert reply["crowd"][:2] == [
        "Orc1 checks score 2: failure [1]",
        "Orc2 checks score 2: success [20]",
    ]
    assert brawl.json("hit Orc* 1")["text"] == "Orc1 takes 1, and likewise for 4 others"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("spend Ana fleches 4", "Ana has 3 Flèches left, and needs 4"),
        ("spend Bob ki", "Bob has no pool “ki”"),
        ("macro Ana loop use loop", "A macro cannot be “use”"),
        ("macro Ana axe hit 1d8+@might", "no trait “might”"),
        ("macro Ana axe hit 1d8 --spend ki", "no pool “ki”"),
        ("macro Ana axe hit 1d8 --sharp", "--sharp is not an option"),
        ("macro Ana axe hit", "AMOUNT is missing"),
        ("macro Ana shove check 2 --vs Nobody", "Nobody here is called"),
        ("use Arc Orc1", "It is nobody's turn"),
        ("use Arc --by Ana", "needs a target"),
        ("effect Ana x --for 2r --until-end Bob", "Give one of"),
        ("effect Ana x --change agilite=3", "does not add"),
        ("fight join Nobody", "Nobody here is called"),
        ("effect Ana aid --change max_life+=5", "only changes traits"),
        ("effect Ana poison --for 3", "3r for three rounds"),
        ("hit 300 Ana", "A name is expected there"),
        ("fight join Ana 10", "fight join Ana=15"),
        ("hit Ana Bob", "Is AMOUNT missing?"),
    ],
)
def test_bad_input_names_its_cause(brawl, line, cause):
    assert cause in brawl.refuses(line)


def test_limits(brawl):
    brawl.play("add character Rat --npc --count 200 --life 3")
    assert "at most 200" in brawl.refuses("fight join Rat*")
    assert "at most 20000 dice" in brawl.refuses("roll 200d6 --by Rat*")


@pytest.mark.parametrize(
    "line",
    [
        "use Arc Orc1 Orc2 --by Ana --spend fleches --note aimed --dice 4",
        "macro party kick effect prone --for 1r --malus 2",
        "effect Ana Orc* 'on fire' --damage 1d4 --until-end Bob",
        "fight join Orc2=17 party",
        "macro Ana taunt effect vexed --until-end Bob",
        "pool Bob ki 4 --refill 1h",
        "spend Ana Flèches 2",
        "heal party full",
    ],
)
def test_an_entrys_command_types_it_again(brawl, line):
    first = brawl.json(line)
    brawl.play("undo")
    again = brawl.json(first["command"])
    assert (again["text"], again["changes"]) == (first["text"], first["changes"])


def test_a_correction_says_what_became_of_turns_and_effects(brawl):
    brawl.play("effect Ana shaken --for 2r", "next", "next")
    assert "shaken now ends for Ana" in brawl.says("amend 8 for=1r")
    assert "the turn goes to Bob instead of Ana" in brawl.says("amend 7 fight start Bob=9 Ana=1")


def test_odds_and_forecast_know_macros_effects_and_pools(brawl):
    assert len(brawl.json("odds use Arc Orc1 --by Ana")["outcomes"]) == 6
    brawl.play("pool Ana ki 2 --refill 1h", "spend Ana ki", "effect Ana cursed --for 3h")
    found = {each["kind"]: each["minutes"] for each in brawl.json("forecast Ana")["milestones"]}
    assert found == {"end of cursed": 180, "ki refilled, by resting": 60}


@pytest.mark.parametrize(
    ("line", "word"),
    [("use a", "Arc"), ("spend Ana fl", "Flèches"), ("lift Ana sh", "shaken"), ("fight j", "join")],
)
def test_tab_completes_labels(brawl, line, word):
    brawl.play("effect Ana shaken")
    call = Invocation(brawl.location, Output(StringIO()), Output(StringIO()))
    with closing(call):
        assert [each for each, _meaning in completions(call, line)[1]] == [word]


def test_a_hidden_npc_has_no_seat_no_dice_and_no_name_for_the_players(brawl, tmp_path):
    brawl.play(
        "add character Ghost --npc --life 30 --secret",
        "setting initiative=1d20+100",
        "effect Ghost burning --damage 1d4",
        "fight join Ghost",
        "next",
    )
    assert brawl.sheet("Ghost")["life"] < 30
    seen = players_view(brawl)
    brawl.play(["export", "--players", "-o", path := tmp_path / "players.jsonl"])
    assert "Round 1: the GM plays" in seen and "Ghost" not in seen and "burning" not in seen
    lines = map(json.loads, brawl.play("export --players").splitlines()[1:])
    assert not any(json.loads(each["public"]).get("rolls") for each in lines)
    brawl.play("session end", "verify", ["verify", path])
    with brawl.open() as campaign:
        seats = campaign.public_world().table.fight.seats
    assert [each.initiative for each in seats] == [15, 10, None, None, None, None, None]


def test_players_see_effects_but_not_a_secret_one_nor_how_long_an_npcs_lasts(brawl):
    brawl.play(
        "effect Ana hexed --by Orc1 --for 7r --damage 1d4+55",
        "effect Ana doomed --damage 1d1 --secret",
        "effect Orc1 slowed --by Ana --for 3r",
        "pool Orc1 rage 77",
        "note 'a hidden scar' --about Bob --secret",
        "note 'a red hat' --about Bob",
        "next",
    )
    with brawl.open() as campaign:
        ana, bob, orc, *_others = campaign.public_world().in_play()
    assert [(each.name, each.rounds, each.damage) for each in ana.effects.values()] == [
        ("hexed", 0, "")
    ]
    assert (orc.effects["slowed"].rounds, orc.pools, bob.notes) == (2, {}, ("a red hat",))
    assert not any(each in players_view(brawl) for each in ("doomed", "+55", "rage", "scar", "7r"))


def test_a_secret_fight_shows_with_its_first_open_turn(brawl):
    brawl.play("fight end", "fight start party --secret")
    with brawl.open() as campaign:
        assert campaign.public_world().table.fight is None
        brawl.play("next")
        assert campaign.public_world().table.fight.round == 1


def test_another_campaign_is_a_bestiary_that_can_then_go(sanctuary, tmp_path):
    bestiary = Table(path := tmp_path / "bestiary.db")
    bestiary.play(
        "init Foes --game saint-seiya",
        "add character Argent --npc --life 1500 resistance=50",
        "add armour Lézard --structure 700 --protection 8 --wearer Argent --gives resistance+=80",
        "pool Argent Cosmos 9",
        "macro Argent Vague hit 900 --spend Cosmos=3",
    )
    reply = sanctuary.json(["add", "character", "Misty", "--like", "argent", "--from", path])
    assert "--like Argent" in reply["command"]
    assert "Argent" in sanctuary.refuses(
        ["add", "character", "X", "--like", "Argnet", "--from", path]
    )
    path.unlink()
    sanctuary.play(
        f"amend {reply['entry']} life=2000", "hit Misty 230", "use Vague Aethys --by Misty"
    )
    misty = sanctuary.sheet("Misty")
    assert (misty["life"], misty["pools"]) == (1900, {"Cosmos": {"value": 6, "max": 9}})
    assert sanctuary.json("verify")["ok"]


def test_an_armour_that_gives_nothing_says_so_when_it_breaks(sanctuary):
    assert "gives=resistance+=N" in sanctuary.says("hit Aethys 1300")


def test_a_group_that_a_correction_overrules_is_kept_as_a_ruling(brawl):
    brawl.play("pool Orc* rage 2", "macro Orc* maul hit 3 --spend rage")
    assert "#9: kept as the GM's ruling" in brawl.says("undo 8 --force")
    brawl.play("amend 4 life=12", "verify")


def test_a_correction_names_a_use_that_changes_hands_and_never_gives_it_to_the_hidden(brawl):
    brawl.play("macro Orc* club hit 2", "add character Ghost --like Orc1 --secret")
    brawl.play(
        "fight join Orc1=30 Orc2=29 Ghost=28", "next", "use club Ana", "next", "use club Bob"
    )
    assert "fall to Ghost" in brawl.refuses("insert 11 hit Orc1 10")
    brawl.play("amend 14 by=Orc2")
    assert "#12: it is now made by Orc2 instead of Orc1" in brawl.says("insert 11 hit Orc1 10")
    assert "Ghost" not in players_view(brawl)


def test_one_option_of_a_macro_is_amended_alone(brawl):
    brawl.play("use Arc Orc1 --by Ana --dice 4", "amend 6 spend=fleches=2")
    assert brawl.sheet("Ana")["pools"]["Flèches"]["value"] == 1
    brawl.play("amend 6 spend=")
    assert brawl.sheet("Ana")["macros"] == [{"name": "Arc", "command": "hit 1d6+@agilite"}]


def test_a_sheet_shows_a_trait_as_typed_and_as_it_counts(brawl):
    brawl.play("effect Ana quick --change agilite+=2")
    assert "Agilité 3, now 5" in brawl.says("status Ana")


def test_a_refusal_says_whose_part_it_was(brawl):
    assert "(Orc2) A d20 cannot show 21" in brawl.refuses("check Orc* 2 --dice 3,21,4,5,6")


def test_the_amount_of_a_macro_can_be_amended_alone(table):
    table.play("init Ford --game basic", "add character Ana --life 20", "macro Ana kick hit 6")
    table.play("use kick Ana --by Ana", "amend 3 amount=3")
    assert table.sheet("Ana")["life"] == 17
    table.play("amend 3 amount=2", "use kick Ana --by Ana --amount 5")
    assert table.sheet("Ana")["life"] == 13


def test_lifting_a_secret_effect_keeps_it_secret(brawl):
    brawl.play("effect Ana cursed --secret", "lift Ana cursed")
    assert "cursed" not in players_view(brawl) + brawl.play("export --players --format jsonl")


def test_the_reply_says_when_a_secret_pool_comes_into_the_open(brawl):
    brawl.play("pool Ana corruption 5 --secret")
    assert "players now know of corruption (Ana)" in brawl.says("spend Ana corruption")
    assert "players now know" not in brawl.says("spend Ana corruption")


def test_a_lift_that_lifts_nothing_lists_what_is_there(brawl):
    brawl.play("effect Ana poison")
    assert "Ana is under: poison" in brawl.says("lift Ana poisson")


def test_someone_hidden_in_a_bestiary_arrives_hidden(brawl, tmp_path):
    bestiary = Table(tmp_path / "bestiary.db")
    bestiary.play("init B --game basic", "add character Hades --npc --secret --life 99")
    brawl.play(["add", "character", "Hades", "--like", "Hades", "--from", bestiary.location])
    assert "Hades" not in players_view(brawl)


def test_one_initiative_is_amended_alone(brawl):
    assert "Order: Bob 10, Orc1 5" in brawl.says("amend 7 Ana=3")
    assert brawl.json("why 7")["command"] == "fight start Ana=3 Bob=10 'Orc*=5'"
    assert "Left out of #7: Bob=10, 'Orc*=5'" in brawl.says("amend 7 seats=Ana=3")


@pytest.mark.parametrize(
    "line",
    [
        "effect Aethys mur --change resistence+=50",
        "add armour Cygne --structure 9 --protection 1 --gives resistence+=70",
        "improve Colombe cosmos --paid-by Aethys --gives resistence+=70",
        "ruling Colombe mended gives=resistence+=70",
    ],
)
def test_a_misspelt_trait_protects_nobody_and_is_refused(sanctuary, line):
    assert "a slip for resistance" in sanctuary.refuses(line)


def test_the_reply_says_what_a_broken_armour_stops_giving(sanctuary):
    sanctuary.play("amend 3 gives=resistance+=80")
    assert "Colombe stops giving resistance+=80" in sanctuary.says("hit Aethys 1400")


def test_a_retired_armour_protects_nobody(sanctuary):
    sanctuary.play("amend 3 gives=resistance+=70", "retire Colombe")
    assert "Aethys takes 700" in sanctuary.says("hit Aethys 800")
    assert sanctuary.sheet("Colombe")["structure"] == 600


def test_someone_who_retires_in_a_fight_comes_back_without_its_effects(brawl):
    brawl.play("next", "effect Bob x --until-end Ana", "effect Bob y --for 3r", "effect Bob z")
    brawl.play("retire Bob", "fight end", "ruling Bob back retired=false")
    assert [each["name"] for each in brawl.sheet("Bob")["effects"]] == ["z"]


def test_a_lower_maximum_stops_at_the_floor(brawl):
    brawl.play("setting life_floor=0", "hit Bob 19", "set Bob max_life=2")
    assert (brawl.sheet("Bob")["life"], brawl.sheet("Bob")["condition"]) == (0, "down")


def test_an_effect_on_conscience_moves_the_laws(excidium):
    excidium.play("effect Kilo awake --change conscience+=9")
    assert excidium.sheet("Kilo")["laws"] == []


def test_an_effect_that_runs_out_stops_helping_a_repair(sanctuary):
    sanctuary.play("hit Aethys 1300", "effect Mû zeal --change forge_cosmique+=5 --for 45m")
    rolls = sanctuary.json("repair Colombe --by Mû --for 1h --dice 5,5")["rolls"]
    assert [roll["total"] for roll in rolls] == [27, 22]


def test_an_effect_s_duration_is_hidden_once_its_cause_is_an_npc(brawl):
    brawl.play("effect Ana cursed --by Bob --for 7h13")
    assert "7h 13min" in brawl.play("export --players --format html")
    brawl.play("amend 3 npc=true")
    assert "7h 13min" not in brawl.play("export --players --format html")


def test_the_odds_of_a_turn_name_no_campaign(brawl):
    assert "Brawl" not in brawl.says("odds next")


def test_bad_dice_in_an_option_are_not_taken_for_a_missing_word(brawl):
    assert "missing" not in brawl.refuses("effect Ana poison --damage much")


@pytest.mark.parametrize(
    "leaving", ["retire Orc1", "fight end --retire", "ruling Orc1 gone retired=true"]
)
def test_every_way_to_retire_turns_rounds_into_time_once(brawl, leaving):
    brawl.play("setting round_seconds=6", "effect Orc1 slow --for 3r", "hit Orc1 10", leaving)
    orc = brawl.sheet("Orc1")
    assert orc["retired"] and "Orc1" not in str(brawl.json("status")["fight"])
    assert [(each["rounds"], each["seconds"]) for each in orc["effects"]] == [(None, 18)]


@pytest.mark.parametrize(
    "line",
    [
        "use gun Doc Kilo --by Ana",
        "attack Ana * --skill tir --damage 1 --spend shots=2",
        "use gun Doc --by Ana --spend shots=2",
    ],
)
def test_a_pool_that_runs_out_half_way_is_reported_as_it_stands(excidium, line):
    excidium.play("pool Ana shots 3", "macro Ana gun attack --skill tir --damage 1 --spend shots=2")
    assert "Ana has 3 shots left, and needs at least 4 in all" in excidium.refuses(line)


@pytest.mark.parametrize("option", ["--vs Bob", "--vs=bo"])
def test_a_macro_follows_whom_it_names_through_a_rename(brawl, option):
    brawl.play(f"macro Ana shove check 2 {option}", "rename Bob Rob", "rename Orc1 Bob")
    assert "Ana against Rob" in brawl.says("use shove --by Ana")
    assert brawl.sheet("Ana")["macros"][1]["command"] == f"check 2 {option[:5]}Rob"
    brawl.play("amend 8 macro Ana shove check 2 --vs Orc2", "verify")
    assert "Ana against Orc2" in brawl.says("why 11")


def test_a_macro_cannot_outlive_the_arrival_of_whom_it_names(brawl):
    brawl.play("add character Rival --life 9", "macro Ana shove check 2 --vs Rival")
    assert "#9 macro: Rival is not in the campaign" in brawl.refuses("undo 8")


def test_an_option_of_a_use_follows_a_name_that_is_amended(brawl):
    brawl.play("macro Ana shove check 2", "use shove --by Ana --vs Bob", "amend 3 name=Rob")
    assert "Ana against Rob" in brawl.says("amend 9 note=again")


def test_a_macro_shows_players_no_name_that_they_do_not_know(brawl):
    brawl.play("add character Ghost --npc --life 9 --secret", "rename Bob Traitor --secret")
    brawl.play("macro Ana shove check 2 --vs Ghost", "macro Ana trip check 2 --vs Traitor")
    with brawl.open() as campaign:
        seen = str(status(Viewer(campaign, players=True)).as_json())
    seen += brawl.play("export --players --format html") + brawl.play("export --players")
    assert "--vs Bob" in seen and "Ghost" not in seen and "Traitor" not in seen


def test_a_macro_from_a_bestiary_names_nobody_by_its_identity_there(brawl, tmp_path):
    bestiary = Table(tmp_path / "bestiary.db")
    bestiary.play("init B --game basic", "add character Imp --npc --life 9")
    bestiary.play("macro Imp hex effect hexed --until-end Imp")
    brawl.play(["add", "character", "Imp", "--like", "Imp", "--from", bestiary.location])
    brawl.play("fight join Imp")
    assert "the end of Imp's next turn" in brawl.says("use hex Bob --by Imp")


def test_every_option_of_a_macro_that_names_someone_is_known():
    verbs = [game_named(game).verbs for game in GAMES]
    models = [each[verb] for each in verbs for verb in VERBS if verb in each]
    assert {*NAMING_OPTIONS} == {
        field.option
        for model in models
        for field in fields_of(model).values()
        if field.refers_to and field.name not in (model.actor, model.aim)
    }


def test_a_name_that_the_retired_hold_can_be_freed_as_the_refusal_says(brawl):
    brawl.play("retire Bob")
    refusal = brawl.refuses("add character bob --life 9")
    assert "has left play" in refusal and refusal.endswith("rename Bob NEW_NAME --force")
    brawl.play("rename Bob Robert --force", "add character bob --life 9")


def test_a_correction_says_how_it_renumbers_a_later_wave(brawl):
    brawl.play(*["add character Imp --npc --count 2 --life 3"] * 2)
    assert "Imp3 is now called Imp4; Imp4 is now called Imp5" in brawl.says("amend 8 count=3")
