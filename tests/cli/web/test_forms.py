from pathlib import Path

import pytest

from cli.web.forms import FilledForm, _action, form_of_entry, forms_of
from ledger.games import GAMES, game_named
from ledger.i18n import speaking
from ledger.model.world import ChangeSet
from projections.text.narration import with_names


@pytest.mark.parametrize("name", GAMES)
def test_every_action_has_a_form_whose_fields_are_told_apart(name):
    game = game_named(name)
    forms = forms_of(game)
    assert [form["verb"] for form in forms] == [*game.verbs]
    for form in forms:
        labels = [field["label"] for field in form["fields"]]
        assert len(set(labels)) == len(labels), form["verb"]


def test_an_entrys_form_gives_back_its_action(table):
    table.play("demo")
    table.play("add character Garde --life 9 --count 2 force=3", "hit Garde* 1d6 --note=-x")
    table.play(
        "pool Garde1 darts 3",
        "macro Garde1 dart hit 1d4+1 --spend darts=2 --final",
        "fight start Garde*=3 Ysé",
        "effect Garde2 slow --for 2r --change force-=1",
        "use dart Garde2 --by Garde1 --amount '1d6 + 2'",
    )
    with table.open() as campaign:
        history = campaign.story()
        for number in range(2, campaign.last + 1):
            outcome = history.version(number)
            model = campaign.game.verbs.get(outcome.action.verb())
            if model and model.correctable and not outcome.undone:
                form = form_of_entry(campaign, number)
                filled = FilledForm(verb=form["verb"], values=form["values"])
                typed = with_names(outcome, ChangeSet(campaign.world))
                assert vars(_action(campaign.game, filled)) == vars(typed)


def test_a_form_that_is_refused_records_nothing(server, sanctuary):
    for form, said in (
        ({"verb": "hit", "values": {"targets": ["Mû"]}}, "AMOUNT is missing"),
        ({"verb": "hit", "values": {"targets": "Mû", "amount": ["1"]}}, "cannot take"),
        ({"verb": "hit", "values": {"colour": "red"}}, "not understood"),
        ({"verb": "init"}, "not understood"),
        ({"verb": "roll", "values": {"expression": "1d6"}, "dice": "7"}, "7"),
        ({"correction": {"kind": "undo", "entry": 10**30}}, "entry"),
        ({"correction": {"kind": "amend"}, "verb": "note", "values": {"text": "x"}}, "entry"),
    ):
        assert said in server.submit(**form)["refusal"]["text"]
    assert sanctuary.json("status")["entry"] == 4


def test_a_confirmation_fails_once_its_preview_is_stale(server, sanctuary):
    sanctuary.play("hit Mû 5")
    preview = server.submit(correction={"kind": "undo"}, preview=True)
    sanctuary.play("hit Mû 7")
    assert server.submit(correction={"kind": "undo"}, previewed_at=preview["after"])["moved"]
    assert sanctuary.sheet("Mû")["life"] == 888


def test_ending_a_session_makes_its_backup_and_gives_the_seed_to_post(server, sanctuary):
    text = server.submit(verb="session-end")["text"]
    assert sanctuary.json("why 5")["receipt"] in text
    assert any(Path(f"{sanctuary.location}.backups").iterdir())


def test_unticking_secret_opens_an_entry(server, sanctuary):
    sanctuary.play("note Whisper --secret")
    server.submit(verb="note", values={"text": "Whisper"}, correction={"kind": "amend", "entry": 5})
    assert "Whisper" in server.get("table", "reel?corrected=1").text


def test_a_preview_says_what_becomes_of_a_condition(server, sanctuary):
    sanctuary.play("hit Mû 900", "heal Mû 5")
    row = server.submit(correction={"kind": "undo", "entry": 5}, preview=True)["row"]
    assert "Mû no longer becomes active" in str(row["consequences"])


def test_a_refusal_names_the_fields_of_its_form_and_no_option(server):
    effect = {"label": "slow", "for_": "2r", "until_end": "Mû"}
    saved = {"name": "Mû", "label": "hex", "command": {"verb": "effect", "values": effect}}
    for form, said in (
        ({"verb": "effect", "values": effect | {"targets": ["Mû"]}}, "of “How long it lasts”,"),
        ({"verb": "macro", "values": saved}, "of “How long it lasts”,"),
        ({"verb": "roll", "values": {"expression": "2d6"}, "dice": "3"}, "real dice” lacks"),
        ({"verb": "set", "values": {"name": "Mû", "changes": ["resistence=3"]}}, "a slip"),
    ):
        text = server.submit(**form)["refusal"]["text"]
        assert said in text and "--" not in text
    typed = server.submit(verb="hit", values={"targets": ["--by"], "amount": "1"})
    assert "“--by”" in typed["refusal"]["text"]


def test_a_french_form_has_french_words_for_its_keys():
    with speaking("fr"):
        fields = [field for form in forms_of(game_named("5e")) for field in form["fields"]]
    words = {key: word for field in fields for key, word in field["words"]}
    assert [words[key] for key in ("ac", "wis", "npc", "turn")] == ["CA", "Sagesse", "PNJ", "tour"]
    assert "force" not in words  # a type of damage, and not Strength
