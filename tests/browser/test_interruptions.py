import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAUNCH
from tests.browser.workers import (
    assert_accessible,
    begin,
    carry_on,
    end_chat,
    message_box,
    onboard,
    press,
    say,
    stored_turns,
)

pytestmark = [pytest.mark.browser, pytest.mark.once]


class Line:
    """Stands between a page and the server, and loses what it is told to lose, without a close frame."""

    def __init__(self, page):
        self.sends = self.receives = True
        page.route_web_socket("**/socket/", self.connect)
        page.reload()
        expect(page.locator("#status")).to_have_text("Your turn")

    def connect(self, route):
        server = route.connect_to_server()
        route.on_message(lambda frame: self.sends and server.send(frame))
        server.on_message(lambda frame: self.receives and route.send(frame))


def test_a_turn_sent_into_a_dead_connection_survives_a_reload(chat):
    driver, assistant = chat
    line = Line(driver)
    line.sends = False
    message_box(driver).fill("Anyone there?")
    press(driver, "Send")
    driver.reload()
    expect(driver.locator(".pending .bubble-text")).to_have_text("Anyone there?")
    expect(stored_turns(assistant)).to_have_count(0)
    line.sends = True
    driver.reload()
    for page in chat:
        expect(stored_turns(page)).to_have_text(["Anyone there?"])


def test_silence_is_noticed_and_an_unacknowledged_turn_is_not_doubled(chat):
    driver, assistant = chat
    driver.clock.install()
    line = Line(driver)
    line.receives = False
    message_box(driver).fill("Anyone there?")
    press(driver, "Send")
    say(assistant, "Yes.")
    driver.clock.run_for(11_000)
    expect(driver.locator("#status")).to_contain_text("Reconnecting")
    line.receives = True
    driver.clock.run_for(11_000)
    say(driver, "Good.")
    for page in chat:
        expect(page.locator(".bubble-text")).to_have_text(["Anyone there?", "Yes.", "Good."])


def test_a_turn_overtaken_from_another_device_returns_to_the_box(chat, new_page):
    driver, assistant = chat
    line, phone = Line(driver), new_page()
    line.sends = False
    message_box(driver).fill("From the laptop")
    press(driver, "Send")
    phone.goto(driver.url)
    say(phone, "From the phone")
    line.sends = True
    driver.reload()
    expect(message_box(driver)).to_have_value("From the laptop")
    expect(driver.get_by_role("alert")).to_be_visible()
    for page in (driver, assistant):
        expect(page.locator(".bubble-text")).to_have_text(["From the phone"])


def test_a_turn_written_while_the_server_is_down_arrives_after_its_restart(server, chat):
    driver, assistant = chat
    server.stop()
    try:
        expect(driver.locator("#status")).to_contain_text("Reconnecting")
        message_box(driver).fill("Still there?")
        press(driver, "Send")
    finally:
        server.start()
    say(assistant, "Yes.")
    expect(stored_turns(driver)).to_have_text(["Still there?", "Yes."])


def test_a_second_tab_shares_the_chat_and_the_draft(chat):
    driver, assistant = chat
    message_box(driver).fill("Begun in one tab")
    tab = driver.context.new_page()
    tab.goto(driver.url)
    say(tab)
    expect(message_box(driver)).to_have_value("")
    for page in (driver, tab, assistant):
        expect(stored_turns(page)).to_have_text(["Begun in one tab"])


def test_text_that_cannot_be_sent_stays_in_the_box_with_the_reason(chat):
    for page, text, reason in zip(chat, ["long " * 300, "Hello"], ["Shorten", "Wait for your turn"], strict=True):
        message_box(page).fill(text)
        message_box(page).press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(message_box(page)).to_have_value(text)


def test_abuse_can_be_reported_before_the_chat_may_end(chat):
    driver, assistant = chat
    press(assistant, "End chat")
    expect(assistant.get_by_role("button", name="Yes, end it")).to_be_disabled()
    press(assistant, "Keep chatting")
    press(assistant, "Report")
    assistant.get_by_label("What happened?").fill("Insults")
    press(assistant, "Report and leave")
    expect(assistant.locator("#closing")).to_contain_text("Thank you for telling us")
    expect(driver.get_by_role("heading", name="Finding a partner")).to_be_visible()


def test_arrival_from_another_site_works_with_cookies_refused(chromium, server, new_study, new_page, tmp_path):
    study, assistant = new_study(), new_page()
    preferences = tmp_path / "profile" / "Default" / "Preferences"
    preferences.parent.mkdir(parents=True)
    preferences.write_text(json.dumps({"profile": {"default_content_setting_values": {"cookies": 2}}}))
    with chromium.launch_persistent_context(tmp_path / "profile", **LAUNCH) as context:
        driver = context.new_page()
        # To a browser, localhost and 127.0.0.1 are different sites.
        recruiter = f"http://localhost:{server.port}/recruiter"
        link = f'<a href="{study["url"]}?role=driver">Take part</a>'
        driver.route(recruiter, lambda route: route.fulfill(content_type="text/html", body=link))
        driver.goto(recruiter)
        driver.get_by_role("link").click()
        press(driver, "Start")
        onboard(driver)
        begin(study, assistant=assistant)
        say(driver, "No cookies here")
        driver.reload()
        for page in (driver, assistant):
            expect(stored_turns(page)).to_have_text(["No cookies here"])
        assert context.cookies() == []


def test_an_assistant_whose_driver_never_speaks_is_taken_back_to_wait_and_paired_again(new_study, new_page):
    study, assistant, second = new_study(first_turn_seconds=5), new_page(), new_page()
    for role, page in {"driver": new_page(), "assistant": assistant}.items():
        page.goto(f"{study['url']}?id={role}-1&role={role}")
        onboard(page)
    expect(assistant.locator(".notice.info")).to_contain_text("Your partner did not arrive")
    expect(assistant.get_by_role("heading", name="Finding a partner")).to_be_visible()
    second.goto(f"{study['url']}?id=second&role=driver")
    onboard(second)
    expect(assistant.locator("#composer")).to_be_attached()


def test_a_short_id_resumes_in_its_own_browser_and_no_other(new_study, new_page):
    link, own, other = f"{new_study()['url']}?id=31", new_page(), new_page()
    own.goto(link)
    own_link = own.url
    own.goto(link), other.goto(link)
    assert own.url == own_link and "/w/" in own_link
    expect(other.get_by_role("heading", name="opened in another browser")).to_be_visible()


def test_the_form_outlasts_the_chat_and_a_message_that_the_end_overtook(new_study, new_page, server, tmp_path):
    study, driver, assistant = new_study(), new_page(), new_page(360, 640)
    begin(study, driver=driver, assistant=assistant)
    say(driver, "Coffee?"), say(assistant, "Two miles on."), say(driver, "What is the address of Valero?")
    line = Line(assistant)
    line.sends = False
    assistant.locator("[name=slot-poi]").fill("Valero")
    message_box(assistant).fill("Main Street.")
    press(assistant, "Send")
    end_chat(driver)
    expect(assistant.locator(".pending")).to_contain_text("Not sent")
    expect(assistant.locator("#form-status")).not_to_contain_text("are saved")
    line.sends = True
    expect(assistant.locator("#form-status")).to_contain_text("are saved")
    assert_accessible(assistant)
    assistant.locator("[name=requested][value=address]").check()
    with assistant.expect_navigation():
        carry_on(assistant)

    server.run("study", "export", study["name"], "--format", "jsonl", "--out", tmp_path / "out")
    last = json.loads((tmp_path / "out" / "conversations.jsonl").read_text())["turns"][-1]
    assert (last["role"], last["slots"], last["requested"]) == ("driver", {"poi": "Valero"}, {"address": True})


def test_a_report_that_the_end_overtakes_is_given_back(chat):
    driver, assistant = chat
    say(driver, "Coffee?"), say(assistant, "Two miles on."), say(driver, "Fool.")
    press(assistant, "Report")
    assistant.get_by_label("What happened?").fill("Insults")
    end_chat(driver)
    expect(assistant.get_by_role("alert")).to_have_text(re.compile("report was not sent.*Insults"))


def reload_without_scripts(page):
    """Reloads as on a slow line. The returned function lets the scripts through."""
    held = []
    page.route("**/composer*.js", lambda route: held.append(route), times=1)
    page.reload(wait_until="commit")
    page.wait_for_function("() => document.readyState === 'interactive'", polling=20)
    while not held:
        page.wait_for_timeout(20)

    def release():
        held[0].continue_()
        page.wait_for_load_state()

    return release


def test_what_is_written_before_the_scripts_come_joins_the_draft_once(chat):
    driver, assistant = chat
    message_box(driver).fill("Where is")
    release = reload_without_scripts(driver)
    driver.evaluate("document.getElementById('message').value = 'the garage?'")
    release()
    say(driver)
    expect(stored_turns(assistant)).to_have_text(["Where is the garage?"])
    expect(message_box(driver)).to_have_value("")


@pytest.mark.parametrize("kind", ["live", "relay"])
def test_the_box_is_not_shown_until_a_paste_would_be_counted(kind, new_study, new_page):
    study, driver = new_study(kind=kind), new_page()
    if kind == "live":
        begin(study, driver=driver, assistant=new_page())
    else:
        driver.goto(f"{study['url']}?id=driver-1&role=driver")
        onboard(driver)
    release = reload_without_scripts(driver)
    painted = "() => performance.getEntriesByType('paint').length > 0"
    driver.wait_for_timeout(300)
    assert not driver.evaluate(painted)
    release()
    driver.wait_for_function(painted)
