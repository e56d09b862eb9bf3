import pytest


@pytest.fixture
def played(sanctuary):
    sanctuary.play(
        "hit Aethys 775", "hit Mû 50 --note 'Éboulement'", "session end", "session start Suite"
    )
    sanctuary.play("wait 12h", "undo 6", "amend 5 hit Aethys 800", "insert 9 urn Colombe")
    return sanctuary


def numbers(table, line):
    return [row["entry"] for row in table.json(line)["entries"]]


@pytest.mark.parametrize(
    ("line", "entries"),
    [
        ("log --session 2", [8, 9, 10, 11, 12]),
        ("log --last 2", [11, 12]),
        ("log --last 0", []),
        ("log --who mu", [4, 6, 10]),
        ("log --who mu --last 2", [6, 10]),
        ("log --kind hit", [5, 6]),
        ("log --kind session", [7, 8]),
        ("log --grep eboulement --kind hit", [6]),
        ("replay 1", [1, 2, 3, 4, 5, 7]),
        ("replay 1 --as-played", [1, 2, 3, 4, 5, 6, 7]),
        ("replay", [8, 12, 9]),
        ("history Colombe", [3, 5, 12, 9]),
        ("why Aethys", [2, 5]),
    ],
)
def test_which_entries_are_shown(played, line, entries):
    assert numbers(played, line) == entries


def test_a_replay_is_as_corrected_unless_asked(played):
    assert "Colombe Structure 600 → 500" in played.says("replay 1")
    assert "Colombe Structure 600 → 525" in played.says("replay 1 --as-played --speed 1000")


def test_the_log_links_entries_to_their_corrections(played):
    log = played.says("log")
    assert (
        "#6 [undone by #10]" in log
        and "#5 [amended by #11]" in log
        and "#9 [changed by #12]" in log
    )
    assert [row["entry"] for row in played.json("log")["entries"] if row["undone"]] == [6]


def test_status_at_is_what_the_table_saw(played):
    assert played.json("status Mû --at 6")["characters"][0]["life"] == 850
    assert played.sheet("Mû")["life"] == 900
    assert "was not in the campaign" in played.refuses("status Mû --at 3")


def test_history_charts_the_thresholds(played):
    chart = played.play("history Colombe").splitlines()[-2:]
    assert [line.split()[0] + line.split()[-1] for line in chart] == ["0broken", "-60dead"]


def test_why_gives_each_rule_its_standing(sanctuary):
    sanctuary.play(
        "sacrifice Mû Colombe --force",
        "setting sacrifice_base=current",
        "sacrifice Mû Colombe --force",
    )

    def standings(number):
        return {
            rule["standing"]
            for step in sanctuary.json(f"why {number}")["steps"]
            for rule in step["rules"]
        }

    assert standings(5) == {"book", "default", "ruling"}
    assert standings(7) == {"book", "default", "ruling", "house"}
    assert "[house rule] sacrifice_base = current" in sanctuary.says("why 7")


def test_every_entry_belongs_to_a_session(sanctuary):
    lines = [
        "session start One",
        "session start Un",
        "note a",
        "session end",
        "note b",
        "session start Two",
    ]
    lines += ["note c", "session start Three"]
    assert [sanctuary.json(line)["session"] for line in lines] == [1, 1, 1, 1, 2, 2, 2, 3]
    assert sanctuary.json("replay 1")["title"] == "Un"
    sanctuary.play("session end")
    assert "already ended" in sanctuary.refuses("session end")
    assert "from 1 to 3" in sanctuary.refuses("replay 4")
