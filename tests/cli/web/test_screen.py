"""The GM's link, in a browser."""

from playwright.sync_api import expect

from tests.cli.web.looking import card, choose, entry, fits, pick, reading, small_targets, type_line


def test_a_party_is_set_up_and_hit_with_no_command(table, serve, visit):
    table.play("init Kepler --game excidium")
    page = visit(serve(table).url("gm"), 1024, 768, has_touch=True)
    page.tap("#add")
    form = page.locator("dialog")
    form.locator(".required input").fill("Garde")
    form.get_by_label("Add this many").fill("3")
    form.get_by_text("Record").tap()
    expect(form.locator(".verdict.bad")).to_be_visible()
    form.get_by_label("constitution").fill("10")
    assert small_targets(page) == []
    form.get_by_text("Record").tap()
    pick(page, "Garde1", "Garde3")
    page.fill("#amount", "4")
    page.get_by_role("button", name="Hit").dblclick()
    expect(page.locator("#stage .reading b")).to_have_text(["16", "20", "16"])
    expect(page.locator("#stage [aria-pressed=true]")).to_have_count(0)
    assert table.json("status")["entry"] == 3


def test_a_games_own_action_starts_from_the_target_and_the_actor(serve, excidium, visit):
    page = visit(serve(excidium).url("gm"))
    page.select_option("#actor", label="Ana")
    pick(page, "Doc")
    page.click("#more-actions")
    page.click("[data-verb=attack]")
    page.locator("dialog .required input").fill("tir")
    page.locator("dialog [placeholder='2d6+3']").fill("1d6")
    page.click("dialog summary")
    page.get_by_label("The faces of real dice").fill("19")
    page.click("dialog .primary")
    expect(entry(page, 5)).to_contain_text("Ana misses Doc")
    expect(entry(page, 5)).to_contain_text("under 12")


def test_a_form_adds_to_a_number_and_offers_todays_cast(server, sanctuary, visit):
    page = visit(server.url("gm"))
    choose(page, 2)
    expect(page.locator("#connection")).to_have_text("In the past")
    page.click("#show-actions")
    page.click("[data-verb=set]")
    page.locator("dialog select").select_option("Mû")
    page.locator("dialog").get_by_label("resistance", exact=True).fill("7")
    page.locator("dialog").get_by_label("intelligence", exact=True).fill("+=2")
    page.click("dialog .primary")
    expect(entry(page, 5)).to_contain_text("intelligence+=2")
    assert sanctuary.sheet("Mû")["traits"]["intelligence"] == 10
    choose(page, 5).get_by_label("Amend #5").click()
    expect(page.locator("dialog").get_by_label("intelligence", exact=True)).to_have_value("+=2")


def test_a_rules_refusal_can_be_overruled(server, sanctuary, visit):
    sanctuary.play("hit Mû 900")
    page = visit(server.url("gm"))
    pick(page, "Mû")
    page.click("#more-actions")
    page.click("[data-verb=check]")
    page.get_by_role("combobox", name="Traits").fill("vigueur")
    page.click("dialog .primary")
    expect(page.locator("dialog .verdict")).to_have_text("Mû cannot act: down.")
    page.get_by_text("Overrule, and record").click()
    expect(entry(page, 6)).to_be_attached()


def test_an_entry_is_amended_from_what_was_typed_and_the_screen_returns(server, sanctuary, visit):
    sanctuary.play("hit Mû 400 --by Aethys --note Météores", "hit Mû 1")
    page = visit(server.url("gm"))
    expect(entry(page, 5)).to_contain_text("by Aethys")
    choose(page, 5).get_by_label("Amend #5").click()
    expect(page.locator("#connection")).to_have_text("In the past")
    amount = page.locator("dialog").get_by_label("Amount")
    expect(amount).to_have_value("400")
    amount.fill("450")
    expect(page.locator(".preview")).to_contain_text("499 → 449")
    assert sanctuary.json("status")["entry"] == 6
    page.click("dialog .primary")
    expect(reading(page, "Mû")).to_have_text("449")
    expect(page.locator("#connection")).to_have_text("Live")
    assert sanctuary.json("why 5")["command"] == "hit Mû 450 --by Aethys --note Météores"


def test_a_forgotten_action_is_inserted(server, sanctuary, visit):
    sanctuary.play("heal Mû 50")
    page = visit(server.url("gm"))
    choose(page, 5).get_by_label("Insert before #5").click()
    page.locator("dialog").get_by_role("checkbox", name="Mû").check()
    page.locator("dialog").get_by_label("Amount").fill("80")
    expect(page.locator(".preview")).to_contain_text("900 → 870")
    page.click("dialog .primary")
    expect(reading(page, "Mû")).to_have_text("870")


def test_an_undo_offers_cascade_and_a_redo_is_at_hand_as_corrected(server, sanctuary, visit):
    sanctuary.play("hit Aethys 1500", "sacrifice Mû Colombe")
    page = visit(server.url("gm"))
    page.click("#corrected")
    choose(page, 5).get_by_label("Undo #5").click()
    confirm = page.locator("dialog .primary")
    expect(page.locator(".preview")).to_contain_text("impossible")
    expect(page.locator("dialog")).not_to_contain_text("--")
    expect(confirm).to_be_disabled()
    page.get_by_label("Take back the later").check()
    expect(page.locator(".preview")).to_contain_text("taken back too")
    page.get_by_label("Why the correction").fill('It was "a dream" \\')
    confirm.click()
    expect(reading(page, "Mû")).to_have_text("900")
    expect(page.locator("dialog")).to_be_hidden()
    assert sanctuary.json("why 7")["note"] == 'It was "a dream" \\'
    page.click("#redo")
    confirm.click()
    expect(reading(page, "Mû")).to_have_text("600")


def test_a_correction_can_overrule_a_later_refusal(server, sanctuary, visit):
    sanctuary.play("hit Mû 900", "heal Mû 5", "check Mû vigueur")
    page = visit(server.url("gm"))
    choose(page, 6).get_by_label("Undo #6").click()
    page.get_by_label("Overrule").check()
    expect(page.locator(".preview")).to_contain_text("kept as the GM's ruling")
    page.click("dialog .primary")
    expect(reading(page, "Mû")).to_have_text("0")


def test_rows_say_what_status_says_and_an_open_sheet_follows(server, sanctuary, visit):
    sanctuary.play(
        "add character Spy --npc --life 9 --secret", "ruling Colombe Shattered structure=-5"
    )
    page = visit(server.url("gm"))
    expect(card(page, "Spy")).to_contain_text("hidden from players")
    expect(card(page, "Colombe")).to_contain_text("Protection 0/7")
    page.get_by_label("Sheet of Mû").click()
    expect(page.locator("dialog .chart")).to_be_visible()
    sanctuary.play("set Mû vigueur=6")
    expect(page.locator("dialog .traits")).to_contain_text("vigueur 6")


def test_whoever_changed_comes_into_view_and_the_fallen_go_last(server, sanctuary, visit):
    sanctuary.play("add character Garde --npc --life 9 --count 20")
    page = visit(server.url("gm"), 360, 740, has_touch=True)
    sanctuary.play("hit Garde19 1")
    expect(card(page, "Garde19")).to_be_in_viewport()
    sanctuary.play("hit Garde1 9")
    expect(page.locator("#stage h3").last).to_have_text("Garde1")
    assert fits(page)
    assert small_targets(page) == []


def test_the_command_line_completes_and_loses_nothing(server, sanctuary, visit):
    page, held = visit(server.url("gm")), []
    page.keyboard.type("hit Ae")
    expect(page.locator("#completions")).to_have_text("Aethys")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#line")).to_have_value("hit Aethys ")
    page.route("**/command?*", lambda route: held.append(route), times=1)
    page.keyboard.type("1\nhit Mû 2")
    expect(page.locator("#line")).to_have_value("hit Mû 2")
    choose(page, 2)
    page.press("#line", "Enter")
    held[0].continue_()
    expect(reading(page, "Mû")).to_have_text("898")
    type_line(page, "help")
    expect(page.locator("#reply")).to_contain_text("Usage")
    page.locator("#reply").evaluate("reply => reply.scrollTop = 200")
    type_line(page, "help hit")
    expect(page.locator("#reply")).to_contain_text("campaign hit")
    assert page.locator("#reply").evaluate("reply => reply.scrollTop") == 0


def test_links_stay_fresh_and_can_be_copied_and_revoked(server, sanctuary, visit):
    gm, phone = visit(server.url("gm")), visit(server.url("Mû"))
    gm.on("dialog", lambda question: question.accept())
    gm.click("#show-links")
    invitation = gm.locator(".invitation", has_text="Mû")
    invitation.locator("summary").click()
    expect(invitation).to_contain_text("this machine only")
    expect(invitation.locator("img")).to_have_count(0)
    sanctuary.play("add character Shun --life 9")
    expect(gm.locator(".invitation summary").last).to_have_text("Shun")
    invitation.get_by_text("Copy").click()
    expect(invitation).to_contain_text("Copied")
    gm.route("**/revoke?*", lambda route: route.abort(), times=1)
    invitation.get_by_text("Revoke").click()
    expect(gm.locator("dialog .alert")).to_contain_text("does not answer")
    invitation.get_by_text("Revoke").click()
    expect(phone.locator("#trouble")).to_contain_text("no longer works")
    expect(invitation.locator("a")).not_to_have_text(server.url("Mû"))
    assert server.get(invitation.locator("a").inner_text()).status_code == 200


def test_a_link_to_an_entry_is_never_the_gms_own(server, visit):
    page = visit(server.url("gm"))
    choose(page, 3).get_by_role("button", name="Link").click()
    expect(page.locator("dialog a")).to_have_text(server.url("table") + "#3")


def test_a_french_form_shows_words_and_records_their_keys(table, serve, visit):
    table.play("init Gué --game 5e")
    page = visit(serve(table).url("gm", "?lang=fr"))
    page.click("#add")
    form = page.locator("dialog")
    expect(form.locator(".caption").first).to_have_text("CA")
    form.locator(".required input").fill("Maud")
    form.get_by_label("Sagesse").fill("14")
    form.get_by_label("maximum").fill("9")
    form.locator(".primary").click()
    expect(form).to_be_hidden()
    assert table.sheet("Maud")["traits"] == {"wis": 14}
