"""The page in a real browser, with no network."""

import json

import pytest
from playwright.sync_api import expect

from skatemod.project.outputs import Output
from skatemod.reports.html.content import Failure
from skatemod.reports.html.page import REPORT, write_report
from skatemod.sim.core.options import GameOptions
from skatemod.sim.recording.recorder import ReplayRecorder
from skatemod.sim.run.job import SimJob, run_job
from skatemod.sim.run.timeline import Timeline
from skatemod.templates.scaffold import create_mod
from support.browser import (
    GREEN,
    MARKUP,
    RED,
    chromium,
    expect_tick,
    firefox,
    picture,
    pixels_of,
    scrub,
    watched_page,
)
from support.karts import write_kart_mod
from support.mods import write_mod
from support.replays import at_ticks, green_sign


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def write_page(path, mod, director, failure=None, **options):
    work = SimJob((mod,), director, inclines=(20,), recordings=(ReplayRecorder(),), **options)
    result, recorded = run_job(work)
    write_report(Output(path, REPORT), result, recorded[0] if recorded else None, failure)


@pytest.fixture
def show(browser, tmp_path):
    """Run a mod and open its page, which must ask for nothing else and log no error."""
    context = browser.new_context(offline=True, viewport={"width": 1000, "height": 700})
    path, faults, requests = tmp_path / "run.html", [], []
    page = watched_page(context, faults, requests)

    def open_page(mod, ticks=60, failure=None, **options):
        if mod:
            director = Timeline(ticks) if isinstance(ticks, int) else ticks
            write_page(path, mod, director, failure, **options)
        page.goto(path.as_uri())
        expect(page.locator("#clock")).to_contain_text("tick")
        return page

    yield open_page
    context.close()
    assert faults == []
    assert requests == [path.as_uri()]


def test_scrubbing_and_clicking_a_receipt_change_the_picture(show, tmp_path):
    lua = at_ticks(
        t20='sdk.graphics.mesh("sign", { path = "sign.glb", position = { 0, 0, 2 } })',
        t40="""sdk.commands.request("paint", { kind = "graphics_mesh", key = "sign",
          position = { 0, 0.5, 2 }, color = { 1, 0, 0 } })""",
    )
    page = show(write_mod(tmp_path / "mod", lua, files={"sign.glb": green_sign()}))
    assert (pixels_of(page, RED) < 500, pixels_of(page, GREEN) < 500) == (True, True)

    scrub(page, 30)
    assert (pixels_of(page, RED) < 500, pixels_of(page, GREEN) > 2000) == (True, True)

    page.locator("#tabs").get_by_text("receipts").click()
    page.locator(".row", has_text="paint · graphics_mesh").click()
    expect_tick(page, 40)
    assert (pixels_of(page, RED) > 2000, pixels_of(page, GREEN) < 500) == (True, True)

    page.get_by_label("Models").uncheck()
    assert pixels_of(page, RED) < 500


def test_markup_in_a_name_a_log_the_hud_and_a_failure_stays_text(show, tmp_path):
    text = f'"{MARKUP}"'
    lua = at_ticks(
        t5=f"""sdk.log({text}) sdk.ui.text("row", {text})
        sdk.ui.canvas("panel", {{ items = {{ {{ key = "label", text = {text} }} }} }})""",
        t9=f"error({text})",
    )

    page = show(write_mod(tmp_path / "mod", lua, name=MARKUP), 10, Failure(MARKUP, MARKUP))

    expect_tick(page, 8)
    expect(page.locator("#verdict")).to_have_text("Failed")
    expect(page.locator(".row.bad")).to_contain_text(MARKUP)
    scrub(page, 9)
    expect(page.locator("#hud")).to_be_empty()
    page.locator("#tabs").get_by_text("log").click()
    page.locator(".row").click()
    expect_tick(page, 5)
    for place in ("h1", ".row span", "#hud .text", "#hud .canvas", "#failure h3", "#failure p"):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.title() == f"{MARKUP} · skatemod"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_trial_plays_pauses_plots_and_can_be_orbited(show, tmp_path):
    create_mod(tmp_path / "kart", "kart")
    page = show(tmp_path / "kart")
    expect(page.locator("#tally")).to_have_text("6 of 6 trials passed")
    expect(page.get_by_role("img", name="Side profile")).to_have_count(6)
    expect(page.locator(".plot b")).to_have_text(["Speed", "Height", "Budget use"])

    page.get_by_label("Playback speed").select_option("16")
    page.locator(".trial", has_text="steer-left").get_by_text("Replay").click()
    expect_tick(page, 149)
    expect(page.locator("#play")).to_have_accessible_name("Play")
    scrub(page, 55)
    expect(page.locator(".plot", has_text="Height")).to_contain_text("0.50 m")

    page.get_by_label("Orbit").check()
    scrub(page, 149)
    orbiting = picture(page)
    scrub(page, 55)
    page.get_by_label("Follow", exact=True).check()
    scrub(page, 149)
    following = picture(page)
    assert (abs(orbiting - following).max(-1) > 40).mean() > 0.03

    page.locator("#view").drag_to(page.locator("#view"), target_position={"x": 100, "y": 200})
    assert (abs(picture(page) - following).max(-1) > 40).mean() > 0.03
    expect(page.locator(".row span")).to_have_text(["steer-left begins", "steer-left ends"])
    page.locator(".trial", has_text="incline-20").get_by_text("Replay").click()
    expect(page.locator(".row").last).to_contain_text("reaches the top in 2.9 s")
    expect_tick(page, 292)  # 2 s to settle, and the climb
    page.locator("#back").click()
    expect(page.get_by_label("Tick", exact=True)).to_have_attribute("max", "60")


def test_a_long_list_is_paged_and_filtered(show, tmp_path):
    lua = "local n = 0 return { on_fixed_update = function() n = n + 1 sdk.log('line ' .. n) end }"
    page = show(write_mod(tmp_path / "mod", lua), 700)
    expect(page.locator(".row")).to_have_count(300)

    scrub(page, 650)
    expect(page.locator(".row.current span")).to_have_text("line 650")

    page.get_by_label("Filter the list").fill("line 333")
    page.locator(".row").click()
    expect_tick(page, 333)
    page.get_by_label("Filter the list").fill("20-22")
    expect(page.locator(".row span")).to_have_text(["line 20", "line 21", "line 22"])


def test_a_mod_that_cannot_be_opened_still_shows_why(show, tmp_path):
    page = show(write_mod(tmp_path / "mod", files={"mod.json": "{"}))

    expect(page.locator(".row.bad")).to_contain_text("mod.json")
    expect(page.locator("#no-picture")).to_contain_text("never began")


def is_in_view(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def test_a_narrow_window_shows_the_error_and_the_scene_before_it(show, tmp_path):
    lua = at_ticks(
        t2="""sdk.graphics.mesh("box", { position = { 0, 0.5, 2 }, color = { 1, 0, 0 } })
        sdk.ui.text("a", ("a long row "):rep(20)) sdk.ui.text("b", "the next row")""",
        t9='error("boom")',
    )
    page = show(write_mod(tmp_path / "mod", lua), 20)
    page.set_viewport_size({"width": 640, "height": 720})

    expect(page.locator("#problems")).to_contain_text("boom")
    assert is_in_view(page, "#problems")
    first, second = (row.bounding_box() for row in page.locator("#hud .text").all())
    assert first["height"] > 2 * second["height"] - 1
    assert first["y"] + first["height"] <= second["y"] + 0.5

    scrub(page, 0)
    expect(page.locator(".row.bad")).to_have_css("opacity", "1")
    page.mouse.wheel(0, 300)
    page.locator(".row.bad").click()
    expect_tick(page, 8)
    assert is_in_view(page, "#stage")
    assert pixels_of(page, RED) > 500


def test_the_keys_outlast_every_click_and_the_list_keeps_its_place(show, tmp_path):
    lua = at_ticks(t5="for n = 1, 90 do sdk.log('line ' .. n) end")
    page = show(write_mod(tmp_path / "mod", lua), 6000, trials=False)
    row = page.locator(".row", has_text="line 60")

    row.click()
    page.locator("#tabs").get_by_text("log").click()
    expect(page.locator(".row.current span")).to_have_text("line 60")
    expect(row).to_be_in_viewport()
    expect(page.locator('.row[tabindex="0"] span')).to_have_text(["line 60"])

    controls = (row, page.get_by_label("Contacts", exact=True), page.get_by_label("Orbit"))
    for tick, control in enumerate((*controls, page.locator("#subject")), 6):
        control.click() if control in controls else control.focus()
        page.keyboard.press("ArrowRight")
        expect_tick(page, tick)
    page.get_by_label("Models").click()
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_accessible_name(label)
    expect(page.get_by_label("Models")).not_to_be_checked()
    expect(page.get_by_label("Orbit")).to_be_checked()

    page.get_by_label("Tick", exact=True).focus()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#play")).to_have_css("outline-offset", "2px")
    expect(page.locator("#legend")).to_contain_text("Space play")


def test_the_camera_has_keys_and_a_reset_and_stays_above_the_ground(show, tmp_path):
    lua = at_ticks(
        t2='sdk.graphics.light("lamp", { position = { 0, 2, 0 }, color = { 0, 1, 0 }, '
        "intensity = 1e6 })"
    )
    page = show(write_mod(tmp_path / "mod", lua), 5)
    assert pixels_of(page, GREEN) < 500
    scrub(page, 3)
    at_first = picture(page)
    assert pixels_of(page, GREEN) > 2000

    for key in ["KeyG"] * 6 + ["Minus"] * 5:
        page.keyboard.press(key)
    scrub(page, 4)
    assert (abs(picture(page) - at_first).max(-1) > 40).mean() > 0.1
    assert pixels_of(page, GREEN) > 100  # from below, the ground would face away from the lamp

    page.keyboard.press("Digit0")
    scrub(page, 3)
    assert (picture(page) == at_first).all()


def test_a_page_opens_on_its_vehicle_whose_plots_agree_with_their_readings(show, tmp_path):
    lua = at_ticks(
        t30='sdk.vehicle.spawn("kart", "vehicle.json", { 2, 1, 0 }, 0)',
        t200="for n = 1, 32 do sdk.log('x') end",
    )
    page = show(write_kart_mod(tmp_path / "mod", lua), 400, trials=False)
    expect_tick(page, 30)

    budget = page.locator(".plot", has_text="Budget use")
    for tick, share in ((200, "25%"), (201, "0.0%"), (400, "0.0%")):
        scrub(page, tick)
        expect(budget).to_contain_text(f"commands {share}")
    expect(page.locator(".plot", has_text="Speed")).to_contain_text("0.0 m/s")


def test_each_players_view_can_be_seen_and_the_others_are_named(show, tmp_path):
    lua = at_ticks(t1='sdk.ui.text("me", "I am " .. sdk.net.info().local_id)')
    press = Timeline(40, press=["KeyW@1-40"])
    page = show(write_mod(tmp_path / "mod", lua), press, options=GameOptions(peers=2))
    scrub(page, 40)
    expect(page.locator("#hud")).to_have_text("I am 1")

    page.get_by_label("Whose view").select_option(label="View of Player 2")
    page.get_by_label("Game", exact=True).check()

    expect(page.locator("#hud")).to_have_text("I am 2")
    expect(page.locator("#tags")).to_have_text("Player 1")
    expect(page.locator("#subject option")).to_have_text(["Player 1", "Player 2"])


def test_traces_are_plotted_and_the_profile_leads_to_its_worst_tick(show, cli, tmp_path):
    lua = """local n = 0
    local function busy() for i = 1, 20000 do end end
    return { on_fixed_update = function() n = n + 1 if n == 7 then busy() end end }"""
    mod = write_mod(tmp_path / "mod", lua)
    cli("sim", mod, "--ticks=20", "--profile", "--trace=n / 2", "--report", tmp_path / "run.html")
    page = show(None)

    expect(page.locator("#profile td").first).to_have_text("busy · main.lua:2")
    page.get_by_role("button", name="Go to tick 7").click()
    expect_tick(page, 7)
    expect(page.locator(".plot.trace figcaption")).to_have_text("n / 23.5")


def test_a_page_opens_from_a_file_in_firefox(tmp_path):
    lua = at_ticks(t3='sdk.ui.text("row", "hello")', t9='error("boom")')
    write_page(tmp_path / "run.html", write_mod(tmp_path / "mod", lua), Timeline(12))
    read = """new Promise(function poll(done) {
      const text = (id) => document.getElementById(id).textContent;
      if (text("clock")) done(JSON.stringify(["clock", "hud", "problems"].map(text)));
      else setTimeout(poll, 100, done);
    })"""

    with firefox(tmp_path / "profile") as send:
        tab = send("browsingContext.getTree")["contexts"][0]["context"]
        url = (tmp_path / "run.html").as_uri()
        send("browsingContext.navigate", context=tab, url=url, wait="complete")
        found = send("script.evaluate", expression=read, target={"context": tab}, awaitPromise=True)

    clock, hud, problems = json.loads(found["result"]["value"])
    assert (clock, hud, "boom" in problems) == ("0.13 s · tick 8", "hello", True)
