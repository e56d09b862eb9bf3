"""What tests/scenarios/5e.txt leaves out: odds, reasons, secrets, bad input and the rarer rules."""

import re
from collections import Counter
from contextlib import closing
from io import StringIO
from itertools import product

import pytest

from cli.invocation import Invocation
from cli.parsing.completion import completions
from cli.terminal.output import Output
from ledger.games.fifth_edition.damage import portions


@pytest.fixture
def ford(table):
    """Entries 1 to 4."""
    table.play(
        "init Ford --game 5e",
        "add character Ana --life 12 ac=15 str=16 dex=14 con=14",
        "add character Bob --life 40 dex=8",
        "add character Imp --npc --life 9 ac=13 dex=17 --resist cold --vulnerable radiant",
    )
    return table


def life(table, name):
    return table.sheet(name)["life"]


def effects(table, name):
    return [each["name"] for each in table.sheet(name)["effects"]]


def thrown(table, line):
    return table.json(f"{line} --dry-run")["rolls"][0]["expression"]


def life_odds(table, line, name, now):
    chances = Counter()
    for outcome in table.json(f"odds {line}")["outcomes"]:
        after = {(each["name"], each["field"]): each["after"] for each in outcome["changes"]}
        chances[after.get((name, "life"), now)] += outcome["probability"]
    return dict(chances)


@pytest.mark.parametrize(("bonus", "pick"), [(5, max), (5, min), (30, min), (-30, max)])
def test_the_odds_of_an_attack_are_those_of_counting_every_face(ford, bonus, pick):
    expected, hits = Counter(), 0
    for one, two, first, second in product(range(1, 21), range(1, 21), range(1, 9), range(1, 9)):
        face = pick(one, two)
        hit = face == 20 or (face != 1 and face + bonus >= 13)
        damage = (first + second * (face == 20) + 3) // 2 + 2 * 2
        expected[max(0, 9 - damage * hit)] += 1 / 25_600
        hits += hit / 25_600
    side = "--adv" if pick is max else "--dis"
    line = f"attack Ana Imp --bonus={bonus} --damage 1d8+3[cold]+2[radiant] {side}"
    assert life_odds(ford, line, "Imp", 9) == pytest.approx(dict(expected))
    assert ford.json(f"odds {line}")["success"] == pytest.approx(hits)
    assert "Imp dead:" in ford.says(f"odds {line}")


def test_the_odds_of_saves_stay_exact_for_several_targets(ford):
    line = "hit Ana Bob Imp 8d6[fire] --save dex --dc 15 --half"
    assert life_odds(ford, line, "Bob", 40)[36] == pytest.approx(5 / 20 * 9 / 6**8)
    assert ford.json("odds save Ana dex --dc 15 --adv")["success"] == pytest.approx(1 - 0.6**2)
    ford.play("effect Ana stunned")
    assert ford.json("odds save Ana dex --dc 1")["success"] == 0


def test_why_shows_each_step(ford):
    ford.play("effect Ana poisoned", "effect Imp prone")
    ford.play("attack Ana Imp --bonus 5 --damage 7[cold] --dice 9")
    said = ford.says("why 7")
    for step in ("Advantage: Imp is prone", "Disadvantage: Ana is poisoned", "cancel: one d20"):
        assert step in said
    assert "14 against AC 13" in said and "Imp resists: 7 to 3 (cold)" in said
    ford.play("effect Ana blessed --by Bob --concentration")
    ford.play("hit Bob 47 --save dex --dc 11 --half --dice 12")
    said = ford.says("why 9")
    assert "DC 11: success" in said and "47 to 23" in said and "a save is due, at DC 11" in said


def test_an_attack_that_becomes_a_miss_keeps_its_damage_faces(ford):
    ford.play("set Bob dex=10", "attack Ana Bob --damage 1d8[fire]+1d20[cold] --dice 10,3,17")
    ford.play("amend 5 set Bob dex=12")
    assert life(ford, "Bob") == 40
    ford.play("undo")
    assert life(ford, "Bob") == 20


@pytest.mark.parametrize(
    ("amount", "critical"),
    [
        ("d8+@d6_bonus+3", ["2d8+@d6_bonus+3"]),
        ("2d6kh1 [feu] + 1D4[cold]-1", ["(2d6kh1+2d6kh1)[feu]", "2D4[cold]-1"]),
        ("(1d6+1)*2[fire]", ["(2d6+1)*2[fire]"]),
    ],
)
def test_a_critical_hit_doubles_the_dice_and_nothing_else(amount, critical):
    assert [each.text for each in portions(amount, critical=True)] == critical


def test_a_penalty_comes_off_the_damage_before_it(ford):
    ford.play("hit Imp 3[radiant]-1")
    assert life(ford, "Imp") == 5
    ford.play("hit Imp 3[radiant]-1d4 --dice 2")
    assert life(ford, "Imp") == 3


def test_a_defence_against_nonmagical_weapons(ford):
    ford.play("set Bob --resist nonmagical", "hit Bob 10[slashing]+4[fire]")
    assert life(ford, "Bob") == 31
    ford.play("hit Bob 10[slashing] --magical", "ruling Bob cured resist=", "hit Bob 10[slashing]")
    assert life(ford, "Bob") == 11


def test_the_unconscious_lie_prone_and_the_petrified_ignore_poison(ford):
    ford.play("hit Ana 12", "effect Bob petrified", "hit Bob 9[fire]+9[poison]+9d1")
    assert thrown(ford, "attack Imp Ana --damage 1") == "2d20kh1"
    assert thrown(ford, "attack Imp Ana --damage 1 --ranged") == "1d20"
    assert life(ford, "Bob") == 32


def test_the_charmed_cannot_attack_their_charmer(ford):
    ford.play("effect Ana charmée --by Imp", "attack Ana Bob --damage 1")
    assert "charmed by Imp" in ford.refuses("attack Ana Imp --damage 1")


def test_french_names_and_changes_to_what_a_sheet_does_not_list(ford):
    ford.play("add character Zoé --life 9 CA=17 Force=18 sag=14 Discrétion=6")
    assert thrown(ford, "check Zoé athlétisme") == "1d20+4"
    assert thrown(ford, "save Zoé sagesse") == "1d20+2"
    ford.play("effect Zoé Ana voilée --change stealth+=10", "effect Zoé entravée")
    assert thrown(ford, "check Zoé stealth") == "1d20+16"
    assert thrown(ford, "check Ana discrétion") == "1d20+12"
    assert thrown(ford, "save Zoé dex") == "2d20kl1"
    assert not ford.json("attack Bob Zoé --damage 1 --dice 16,16")["rolls"][0]["success"]


@pytest.mark.parametrize(
    "end", ["lift Ana blessed", "wait 1m", "effect Ana blessed", "effect Bob stunned", "hit Bob 40"]
)
def test_no_save_is_owed_once_there_is_nothing_to_concentrate_on(ford, end):
    ford.play("effect Ana blessed --by Bob --concentration --for 1m", "hit Bob 1", end)
    assert not ford.json("status")["pending"] and not ford.sheet("Bob")["concentrating"]


def test_a_ruling_settles_the_saves_owed_and_a_later_one_has_its_own_dc(ford):
    ford.play("effect Ana blessed --by Bob --concentration", "hit Bob 30", "ruling Bob waived")
    ford.play("hit Bob 2", "save Bob concentration --dice 10")
    assert effects(ford, "Ana") == ["blessed"]


def test_a_death_save_takes_bonuses_but_its_1_is_still_two_failures(ford):
    ford.play("hit Ana 12", "effect Ana blessed --bonus 9")
    ford.play("death-save Ana --dice 2", "death-save Ana --dice 1", "death-save Ana --dice 11")
    assert ford.sheet("Ana")["death_saves"] == {"successes": 2, "failures": 2}
    ford.play("death-save Ana --dice 5")
    assert ford.sheet("Ana")["condition"] == "stable"


def test_a_ruling_lets_an_npc_be_dying(ford):
    ford.play("hit Imp 9", "ruling Imp villain condition=dying death_saves=0/1", "hit Imp 1")
    assert ford.sheet("Imp")["death_saves"]["failures"] == 2
    assert ford.sheet("Imp")["condition"] == "dying"


def test_one_long_rest_counts_in_a_day(ford):
    ford.play("pool Bob slots 2 --refill long", "rest long", "hit Bob 9", "spend Bob slots")
    assert "counts as a short one" in ford.says("rest long")
    assert (life(ford, "Bob"), ford.sheet("Bob")["pools"]["slots"]["value"]) == (31, 1)
    assert ford.json("forecast Bob")["milestones"][0]["minutes"] == 16 * 60
    ford.play("setting long_rest_every=0", "rest long")
    assert (life(ford, "Bob"), ford.sheet("Bob")["pools"]["slots"]["value"]) == (40, 2)


def test_each_who_saves_pays(ford):
    ford.play("pool party luck 2", "save party dex --dc 9 --spend luck")
    assert [ford.sheet(name)["pools"]["luck"]["value"] for name in ("Ana", "Bob")] == [1, 1]


def test_players_read_their_rolls_and_no_number_of_an_npc(ford):
    ford.play("add character Ogre --npc --life 7919 ac=-4813 --resist necrotic")
    ford.play("attack Ana Ogre --bonus 5 --damage 1d8+3[fire] --dice 12,4")
    ford.play("hit Bob 1d6 --by Ogre --save dex --dc 6007 --dice 9,2")
    for form in ("jsonl", "csv", "html"):
        seen = ford.play(f"export --players --format {form}")
        assert "1d20+5" in seen
        words = set(seen.replace('"', " ").replace(",", " ").replace(":", " ").split())
        assert not words & {"7919", "7912", "-4813", "4830", "6007", "-5999", "necrotic"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hit Bob 1d6[fier]", "fire"),
        ("hit Bob 2d6[fire]*2", "follows whole terms"),
        ("hit Bob (1d6[fire]+2)", "follows whole terms"),
        ("hit Bob 1d6[fire][cold]", "follows whole terms"),
        ("hit Bob 5 --save dex", "both its ability and its DC"),
        ("hit Bob 5 --half", "both its ability and its DC"),
        ("save Bob stealth --dc 5", "Choose from"),
        ("save Bob concentration --dc 5", "sets the DC"),
        ("check Ana dex stealth", "one ability or one skill"),
        ("attack Ana Imp --damage 1d6+@luck --dice 2", "no trait"),
        ("attack Ana Imp --damage 600d6 --dice 2", "could not double"),
        ("attack Ana Imp --damage 1d(4+2) --dice 2", "could not double"),
        ("effect Ana blessed --concentration", "--by"),
        ("effect Ana burning --damage 1d4[fier]", "fire"),
        ("macro Ana rage effect raging --resist swords", "slashing"),
        ("set Ana", "missing"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ford, line, cause):
    assert cause in ford.refuses(line)


def test_a_forced_correction_does_not_make_the_fallen_of_a_group_attack(ford):
    ford.play("hit Ana 12", "attack party Imp --damage 2 --dice 15")
    ford.play("insert 5 hit Imp 1 --force", "note later", "amend 7 hit Imp 3 --force")
    assert life(ford, "Imp") == 4


@pytest.mark.parametrize(
    ("amount", "expected"),
    [
        ("1d8[cold]+3", ["2d8[cold]+3"]),
        ("1d8[cold] + @str_mod - 1", ["2d8[cold] + @str_mod - 1"]),
        ("1d8[cold]+(-1)+1d6[fire]+2", ["2d8[cold]+(-1)", "2d6[fire]+2"]),
        ("1d8[cold]+3[fire]", ["2d8[cold]", "3[fire]"]),
        ("1d8[cold]+12d6+3", ["2d8[cold]", "24d6+3"]),
    ],
)
def test_a_bare_number_goes_with_the_type_before_it(amount, expected):
    assert [each.text for each in portions(amount, critical=True)] == expected


def test_every_part_of_the_damage_is_shown(ford):
    assert "Imp takes 4 damage 1d8[cold]+3 [5] = 8" in ford.says("hit Imp 1d8[cold]+3 --dice 5")
    assert "[default] A bare number" in ford.says("why 5")
    assert "no dice: 2 (fire)" in ford.says("hit Bob 1d8[cold]+2[fire] --dice 5")


def test_nobody_wins_a_tied_contest(ford):
    reply = ford.json("check Ana int --vs Bob --dice 10,10")
    assert reply["text"].endswith("a tie, so nothing changes")
    assert [each["success"] for each in reply["rolls"]] == [False, False]
    assert "[book] The higher total wins" in ford.says("why 5")
    rolls = ford.json("check Ana int --vs Bob --dice 10,11")["rolls"]
    assert [each["success"] for each in rolls] == [False, True]


@pytest.mark.parametrize("rest", ["ac", "CA", "dex_save", "str --vs Imp --with ac"])
def test_an_ac_or_a_save_is_no_check(ford, rest):
    assert "not an ability or a skill" in ford.refuses(f"check Ana {rest}")


def test_a_critical_is_amended_into_a_plain_hit_with_fewer_faces(ford):
    ford.play("attack Ana Bob --damage 1d8 --dice 20,4,5")
    assert "no longer critical" in ford.refuses("amend 5 dice=19,4,5")
    ford.play("amend 5 dice=19,4")
    assert life(ford, "Bob") == 36
    assert "d8 [5]" in ford.json("audit 5")["spare_dice"]


@pytest.mark.parametrize("line", ["hit * {damage}", "use blast * --by Ana", "use blast * --by An*"])
def test_a_crowd_that_saves_shows_the_damage_once_and_who_saved(ford, line):
    damage = "2d6[fire] --save int --dc 13 --half"
    ford.play("add character Rat --life 9", f"macro Ana blast hit {damage}")
    assert ford.json(f"{line.format(damage=damage)} --dice 11,14,3,18,2,4")["crowd"][:3] == [
        "damage 2d6[fire] [2, 4] = 6",
        "Ana takes 6 · saving throw 1d20 [11]: failure",
        "Bob takes 3 · saving throw 1d20 [14]: success",
    ]


def test_no_reply_shows_an_identity(ford):
    ford.play("effect Imp prone --by Bob --concentration", "hit Bob 2")
    ford.play("save Bob concentration --dice 15", "attack party Imp --damage 1d4")
    assert "the saving throw no longer counts" in ford.says("undo 5 --dry-run --cascade")
    for line in ("undo 5 --dry-run --cascade", "log", "why 7", "audit 7", "audit 8", "why Bob"):
        assert not re.search(r"#\d{4}", ford.says(line) + ford.says(f"{line} --json"))


def test_a_correction_names_whoever_would_be_missing(ford):
    ford.play("hit Bob 2")
    assert "#5 hit: Bob is not in the campaign at that point." in ford.refuses("undo 3")
    assert "Imp is not in the campaign at that point." in ford.refuses("amend 3 hit Imp 2")


@pytest.mark.parametrize(
    "line", ["effect Ana blessed", "save Ana wis", "attack Ana Imp --damage 1"]
)
def test_a_die_for_a_bonus_gets_a_way_round(ford, line):
    assert "as in roll 1d4" in ford.refuses(f"{line} --bonus 1d4")


def test_french_replies(ford):
    def says(line):
        return ford.says(f"{line} --lang fr")

    assert "(athlétisme 3)" in says("check Ana athlétisme")
    ford.play("hit Ana 12", "stabilize Ana", "effect Bob poisoned", "hit Bob 4", "hit Bob 36")
    assert "sans connaissance" in ford.refuses("check Ana str --lang fr")
    assert "Ana est sans connaissance" in says("save Ana dex --dry-run")
    assert "Bob subit l'état empoisonné" in says("check Bob str --force --dry-run")
    assert "Bob perd 34 PV au lieu de 36" in says("amend 9 amount=6 --dry-run")


@pytest.mark.parametrize(
    "leaving", ["retire Imp", "fight end --retire", "ruling Imp gone retired=true"]
)
def test_concentration_ends_on_a_target_who_leaves_play(ford, leaving):
    ford.play("fight start Ana=2 Imp=1", "effect Imp hexed --by Ana --concentration --for 10r")
    ford.play("hit Imp 30")
    assert ford.sheet("Ana")["concentrating"]
    ford.play(leaving)
    assert not ford.sheet("Ana")["concentrating"]


@pytest.mark.parametrize("leaving", ["retire Imp", "ruling Imp gone retired=true"])
def test_concentration_ends_for_everyone_when_the_caster_leaves_play(ford, leaving):
    ford.play("effect party hexed --by Imp --concentration", "effect Ana cursed --by Imp")
    ford.play("hit Imp 1")
    assert "hexed ends for Bob" in ford.says(leaving)
    assert (effects(ford, "Ana"), effects(ford, "Bob")) == (["cursed"], [])
    ford.play("ruling Imp back retired=false")
    assert not ford.sheet("Imp")["concentrating"] and not ford.json("status")["pending"]


def test_a_caster_who_leaves_play_gives_away_no_secret_effect(ford):
    ford.play("effect Ana doomed --by Bob --concentration --secret", "retire Bob")
    assert effects(ford, "Ana") == []
    for kind in ("html", "jsonl", "md"):
        assert "doomed" not in ford.play(f"export --players --format {kind}")


def test_a_misspelt_condition_is_pointed_out(ford):
    assert "Did you mean poisoned?" in ford.says("effect Imp poisonned")
    assert "Did you mean" not in ford.says("effect Imp poisoned") + ford.says("effect Imp hexed")


def test_a_missing_face_of_a_critical_hit_is_explained(ford):
    ford.play("effect Ana paralyzed")
    assert "critical" in ford.refuses("attack Imp Ana --bonus 3 --damage 1d6 --dice 15,3,4")


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("save Ana conc", "concentration"),
        ("effect Ana poi", "poisoned"),
        ("check Ana ste", "stealth"),
        ("hit Ana 2d6 --save de", "dex"),
        ("set Ana --resist fi", "fire"),
    ],
)
def test_the_words_of_the_rules_complete(ford, line, word):
    with closing(Invocation(ford.location, Output(StringIO()), Output(StringIO()))) as call:
        assert completions(call, line)[1] == [(word, "")]
