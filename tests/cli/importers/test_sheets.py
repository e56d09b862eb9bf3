import random
from datetime import datetime

import pytest

from cli.importers.logs import read_log
from ledger.errors import Refused
from tests.cli.importers.samples import listed, workbook

CLEAN = """session,time,roller,formula,dice,total,label
1,2/1/2024 8:04 PM,Zoé,1d20+6,7,13,Épée
1,2/1/2024 8:05 PM,Marin,2d20kh1+1,4 15,16,Parry
2,2/15/2024 9:00 PM,Zoé,1d8+1d4,8 3,11,
"""
FRENCH = """sep=;\r
Nos jets, saison 1;;;;;;\r
;;;;;;\r
SÉANCE;Date;Heure;Joueur;Dés;Faces;Résultat;Libellé\r
1;01/02/2024;20h04;Zoé;1d20+6;7;13,00;Épée\r
;;;;;;\r
;01/02/2024;20:05;Marin;2d20kh1+1;"4;15";16;Parry\r
2;15/02/2024;21:00:00;Zoé;1d8+1d4;8+3;11;\r
"""
TYPED = [
    ["Our rolls"],
    ["Session", "Date", "Time", "Roller", "Formula", "Dice", "Total", "Label"],
    [1, datetime(2024, 2, 1), datetime(1, 1, 1, 20, 4).time(), "Zoé", "1d20+6", 7.0, 13, "Épée"],
    [1, None, datetime(2024, 2, 1, 20, 5), "Marin", "2d20kh1+1", "4 15", 16, "Parry"],
    [2, datetime(2024, 2, 15), datetime(2024, 2, 15, 21), "Zoé", "1d8+1d4", "8 3", 11],
]


def keys(log):
    return {roll.key for roll in log.rolls}


def test_a_row_becomes_a_roll(read):
    _first, roll, last = read(CLEAN).rolls
    assert (roll.sides, roll.dice, roll.dropped, roll.total) == ([20, 20], [4, 15], [0], 16)
    assert (roll.speaker, roll.time, roll.label) == ("Marin", "2024-02-01T20:05:00", "Parry")
    assert (last.sides, last.session) == ([8, 4], "2")


@pytest.mark.parametrize(
    "content",
    [
        FRENCH.encode("cp1252"),
        FRENCH.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        workbook(Notes=[["Bring snacks"]], Rolls=TYPED),
    ],
    ids=["windows", "bom", "utf-16", "xlsx"],
)
def test_a_sheet_reads_the_same_however_it_was_saved(read, content):
    assert read(content).rolls == read(CLEAN).rolls


def test_a_workbook_comes_in_a_session_a_tab(read):
    night = [["who", "face"], ["Wren", 11], ["Osric", 7]]
    book = workbook(One=night, Notes=[["Bring snacks"]], Two=night, Three=night[:2])
    log = read(book, die="d20")
    assert [roll.session.strip() for roll in log.rolls] == ["One", "One", "Two", "Two", "Three"]
    assert [each.position.sheet for each in log.remarks] == ["Notes"]
    assert len(read(book, die="d20", sheets=["one", "three"]).rolls) == 3
    with pytest.raises(Refused, match="no such sheet"):
        read(book, die="d20", sheets=["One", "Four"])


@pytest.mark.parametrize(
    ("formula", "cell", "faces"),
    [
        ("1d20+4", "11 + 4", [11]),
        ("1d20+4", "11+4=15", [11]),
        ("1d20-1", "9 − 1", [9]),
        ("1d20–1", "9 – 1", [9]),
        ("2d20kh1+2", "(6, 13) + 2", [6, 13]),
        ("2d20kh1", "~~6~~, **20**", [6, 20]),
        ("4+1d20", "4 + 11", [11]),
        ("1d20+4+1d4", "11 + 4 + 3", [11, 3]),
        ("1d20+3+2", "11 + 5", [11]),
        ("1d20+STR", "11 + 4", [11]),
        ("1d20-1d4", "11 - 3", [11, 3]),
        ("1d6!+2", "3 + 2", [3]),
        ("1d6!+2", "6 + 3 + 2", [6, 3]),
        ("1d6!+2", "6 + 2", [6, 2]),
        ("2d6+3", "4 + 3", [4, 3]),
    ],
)
def test_a_bonus_is_not_a_face(read, formula, cell, faces):
    (roll,) = read(f"formula;dice\n{formula};{cell}").rolls
    assert (roll.dice, roll.mismatch) == (faces, False)


@pytest.mark.parametrize(("die", "faces"), [("d20", [5]), ("d6", [5, 4])])
def test_a_sum_without_a_formula_is_reported(read, die, faces):
    log = read("dice\n5 + 4", die=die)
    assert (log.rolls[0].dice, [each.value for each in log.remarks]) == (faces, ["5 + 4"])


@pytest.mark.parametrize(
    ("row", "total"),
    [
        ("1d20-3;1;(2)", -2),
        ("1d20+1;1;(2)", 2),
        ("1d20-3;1;2-", -2),
        ("1d8+1200;5;1.205", 1205),
        ("1d8+995;5;1.000", 1000),
        ("1d8+1200;5;1,205", 1205),
        ("1d8+1200;5;1'205", 1205),
        ("1d8;1;1.205", "1.205"),
        ("1d20+2;12;14,14", "14.14"),
    ],
)
def test_the_faces_settle_how_a_total_is_read(read, row, total):
    log = read(f"formula;dice;total\n{row}")
    (roll,) = log.rolls
    assert (roll.decimal_total or roll.total, roll.mismatch, log.remarks) == (total, False, [])


@pytest.mark.parametrize("cell", ["l5", "(2)", "1.205", "#REF!", "9" * 20])
def test_a_total_that_cannot_be_read_is_reported(read, cell):
    log = read(f"formula;dice;total\n1d20+4;11;{cell}")
    assert (log.rolls[0].total, [each.value for each in log.remarks]) == (None, [cell])


def test_unread_columns_and_rows_that_hold_numbers_are_reported(read):
    sheet = "1d6,4\nid,formula,dice,Grand total,Damage,Mood\n7,1d6,2,,5,calm\n9,1d6,3,,8,tense"
    assert [(each.position.line, each.value) for each in read(sheet).remarks] == [
        (2, "Grand total"),
        (2, "Damage"),
        (1, ""),
    ]


def test_a_tab_that_names_no_die_costs_only_itself(read):
    log = read(workbook(Rolls=TYPED, Loot=[["Name", "Value"], ["Ring", 12]]))
    assert (len(log.rolls), [each.position.sheet for each in log.skipped]) == (3, ["Loot"])


def test_a_column_of_whispers_makes_rolls_secret(read):
    rolls = read("dice,Whispered to\n3,GM\n4,", die="6").rolls
    assert [roll.secret for roll in rolls] == [True, False]


@pytest.mark.parametrize("die", ["20", "d20", "D20"])
def test_a_yes_no_column_named_after_the_die_picks_its_rows(read, die):
    sheet = "Episode,Time,D20?,Total Roll,Natural Roll\n"
    sheet += "3.0,00:37:53,Yes,20,18\n3,00:38:00,No,9,4\n3,00:39:00,Yes,12,null\n"
    (roll,), skipped, *_rest = read(sheet, die=die)
    assert (roll.dice, roll.total, roll.mismatch, roll.session) == ([18], 20, False, "3")
    assert listed(skipped) == [
        (3, "The row is not marked as a d20 roll."),
        (4, "No face is written down."),
    ]


def test_a_session_is_the_same_however_its_number_is_written(read):
    rows = "".join(f"{each},Jo,1d6,2\n" for each in ("3", "03", "3.0", "\N{FULLWIDTH DIGIT THREE}"))
    assert [roll.session for roll in read("session,roller,formula,dice\n" + rows).rolls] == [
        "3"
    ] * 4


def test_columns_name_unusual_headers(read):
    sheet = "Wer,Wurf,Time,Hidden\nUte,5,round 1,x\n"
    (roll,) = read(sheet, {"speaker": "wer", "dice": "Wurf", "time": ""}, "d6").rolls
    assert (roll.speaker, roll.sides, roll.dice, roll.secret) == ("Ute", [6], [5], True)


@pytest.mark.parametrize(
    ("row", "mismatch"),
    [
        ("1d20+2,7,10", True),
        ("4d6kh3,1 2 3 4,10", True),
        ("2d6!,6 2 3,12", True),
        ("2d6!,6 2 3,11", False),
        ("4dF,+ - 0 +,1", False),
        ("4dF,1 -1 0 1,2", True),
        ("1d20cs>19+2,7,9", False),
        ("3d10cs>=7,7 8 1,2", False),
        ("3d10cs>=7,7 8 1,3", True),
        ("3d6ro<2,1 2 4 1 5,11", False),  # each reroll logged right after its die
        ("1d6/2,5,3", False),
        ("1d6/2,5,9", True),
        ("1d6/2*2,3,2", False),
        ("1d20r1=1+5,14,19", False),
        ("1d20r1=1+5,14,25", True),
        ("1d20cs>20+5,17,5", False),
        ("1d20cs>20cf1+5,17,9", True),
        ("2d6kl1r1,1 5 6,6", False),
        ("4d6r1>3,1 5 2 2 3,8", False),
        ("1d20+STR,7,10", False),
    ],
)
def test_a_total_is_flagged_only_when_it_is_surely_wrong(read, row, mismatch):
    assert read(f"formula,dice,total\n{row}").rolls[0].mismatch is mismatch


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ("formula,dice\n1d6,7", "A face is not possible on a d6."),
        ("formula,dice\n2d6,5", "The number of faces does not fit the formula."),
        ("formula,dice\n1d6,3.5", "The faces are not whole numbers."),
        ("formula,dice\n1d6,3,4", "The row has more cells than the header."),
        ("formula,dice\nlots,3", "The row names no die."),
        ("formula,dice\n1001d6," + "1 " * 1001, "The roll has more than 1000 dice."),
        ("formula,dice,total\n2d6+3,5 + 3,8", "The row gives a total but no faces."),
        ("roll,result\n1d20+5,17", "The row gives a total but no faces."),
    ],
)
def test_a_row_left_out_has_its_line_and_reason(read, sheet, reason):
    log = read(sheet)
    assert (log.rolls, listed(log.skipped)) == ([], [(2, reason)])


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        ("dice\n3", {}, "which die"),
        ("dice\n3", {"die": "d0"}, "d0 is not a die"),
        ("a,b\n1,2", {}, "column of faces"),
        (CLEAN, {"columns": {"dice": "Pips"}}, "no column named Pips"),
        (CLEAN, {"columns": {"pips": "dice"}}, "pips is not a field"),
        ('formula,dice\n1d6,2\n1d6,"3\n1d6,4', {}, "Line 3 has a misplaced quotation mark"),
        (b"PK\x03\x04 cut short", {}, "not an xlsx workbook"),
    ],
)
def test_refusals_say_what_is_wrong(read, sheet, options, message):
    with pytest.raises(Refused, match=message):
        read(sheet, **options)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refused, match="Cannot read"):
        read_log(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("rolls.MAX_BYTES", CLEAN, "file is larger"),
        ("tables.MAX_BYTES", workbook(Rolls=TYPED), "once unzipped"),
        ("rolls.MAX_ROWS", CLEAN, "more than 2 rolls"),
    ],
    ids=["file", "workbook", "rows"],
)
def test_limits_are_enforced(read, monkeypatch, limit, content, message):
    monkeypatch.setattr(f"cli.importers.{limit}", 2)
    with pytest.raises(Refused, match=message):
        read(content)


def test_long_texts_are_cut(read):
    (roll,) = read(f"who,label,dice\n{'a' * 99},\x1b{'b' * 400},3", die="6").rolls
    assert (roll.speaker, roll.label) == ("a" * 80, "b" * 300)


@pytest.mark.parametrize("row", ["1d6,3,\n", "1d6,3,2024-02-01 20:00\n", "1d6,3,00:10:00\n"])
def test_twin_rows_are_both_kept_and_a_longer_log_keeps_their_keys(read, row):
    short, long = (keys(read("formula,dice,time\n" + row * count)) for count in (2, 3))
    assert (len(short), len(long), len(short & long)) == (2, 3, 2)


def test_unrelated_anonymous_sheets_share_no_keys(read):
    assert not keys(read("dice\n1\n2\n3", die="6")) & keys(read("dice\n2\n1\n3", die="6"))


@pytest.mark.parametrize(
    ("cell", "die", "faces", "total"),
    [("15 (+3)", "d20", [15], None), ("4 (+3)", "d6", [4], None), ("18 (15+3)", "d20", [15], 18)],
)
def test_a_bonus_or_a_total_in_brackets_is_no_face(read, cell, die, faces, total):
    (roll,) = read(f"Joueur;Faces\nA;{cell}\n", {}, die).rolls
    assert (roll.dice, roll.total) == (faces, total)


def test_a_face_out_of_twenty_is_no_natural_twenty(read):
    log = read("Joueur;Faces\nA;12/20\nB;12/7\n", {}, "d20")
    assert [roll.dice for roll in log.rolls] == [[12, 7]]
    assert "one face out of" in log.skipped[0].reason


def test_a_date_written_once_serves_the_whole_evening(read):
    rows = ("mar. 13/02/2024;20:00", ";23:55", ";00:10", "sam. 17 févr. 2024;21h00", ";21h05")
    log = read("Date;Heure;Formule;Faces\n" + "".join(f"{each};1d20;3\n" for each in rows))
    assert [roll.time[8:16] for roll in log.rolls] == [
        *("13T20:00", "13T23:55", "14T00:10", "17T21:00", "17T21:05")
    ]


def test_a_sheet_whose_rows_have_moved_is_pointed_out(bring, table):
    sheet = "roller,formula,dice\nA,1d20,3\nA,1d20,44\nB,1d20,7\nC,1d20,9\n"
    first = bring(sheet)
    assert bring(sheet + "C,1d20,10\n", "--dry-run")["may_repeat"] is None
    assert bring(sheet.replace("44", "4"))["may_repeat"] == first["entry"]
    table.play(f"undo {first['entry']}")
    assert bring(sheet.replace("44", "4"))["imported"] == 0
    assert table.json("stats")["dice"][0]["rolls"] == 4


def sheet_of(faces):
    return "formula,dice\n" + "".join(f"1d20,{face}\n" for face in faces)


@pytest.mark.parametrize("place", [0, 4, 25])
@pytest.mark.parametrize("mending", [[], [20], [20, 20]], ids=["deleted", "changed", "added"])
def test_a_mended_sheet_is_refused_until_its_import_is_undone(
    bring, table, tmp_path, place, mending
):
    faces = random.Random(1).choices(range(1, 20), k=40)
    first = bring(sheet_of(faces))["entry"]
    faces[place : place + 1] = mending
    (path := tmp_path / "rolls.csv").write_text(sheet_of(faces))
    for options in ("", "--dry-run"):
        assert table.refuses(f"import {path} {options}").endswith(f" undo {first}")
    table.play(f"undo {first}", f"import {path}")
    assert table.json("stats")["dice"][0]["rolls"] == len(faces)


def test_another_evening_under_the_same_file_name_is_imported(bring):
    for seed in range(5):
        assert bring(sheet_of(random.Random(seed).choices(range(1, 7), k=300)))["imported"] == 300


@pytest.mark.parametrize(
    ("row", "faces", "dropped", "total"),
    [
        ("1d100;00;", [100], [], None),
        ("d%;00;00", [100], [], 100),
        ("1d10+3;0;13", [10], [], 13),
        ("1d10+3;0 + 3;13", [10], [], 13),
        ("2d10kh1;4 0;10", [4, 10], [0], 10),
        ("1d10!;0 3;13", [10, 3], [], 13),
        ("1dF;0;0", [0], [], 0),
    ],
)
def test_a_zero_is_the_highest_face_of_a_d10_or_a_d100(read, row, faces, dropped, total):
    (roll,) = read(f"formula;dice;total\n{row}").rolls
    assert (roll.dice, roll.dropped, roll.total, roll.mismatch) == (faces, dropped, total, False)


def test_a_zero_that_is_now_read_changes_no_key_of_the_rows_below(read):
    sheet = "who,result\nAna,7\n{}Ana,42\n"
    log = read(sheet.format("Ana,00\n"), die="d100")
    assert [(roll.dice, roll.total) for roll in log.rolls] == [([7], 7), ([100], 100), ([42], 42)]
    assert keys(read(sheet.format(""), die="d100")) < keys(log)
    assert len(read(sheet.format("Ana,0\n"), die="d20").skipped) == 2


def test_the_same_faces_from_another_roller_are_another_log(bring):
    for name in ("Ana", "Bob"):
        assert bring("roller,formula,dice\n" + f"{name},1d6,4\n" * 30)["imported"] == 30


def test_a_roller_is_one_whatever_the_case_of_their_name(bring, table):
    bring("roller,formula,dice\nZoé,1d6,4\nZOE,1d6,2\nzoé,1d6,1\n")
    assert [(each["name"], each["rolls"]) for each in table.json("stats")["rollers"]] == [
        ("Zoé", 3)
    ]


def test_a_tag_in_a_first_cell_does_not_make_a_sheet_a_web_page(bring):
    assert bring("roller,formula,dice\n<b>Ana</b>,1d6,4\nBob,1d6,2\n")["imported"] == 2
