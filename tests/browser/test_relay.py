import re

import pytest
from playwright.sync_api import expect

from tests.browser.workers import assert_accessible, carry_on, message_box, onboard, press, stored_turns

pytestmark = [pytest.mark.browser, pytest.mark.once]


def arrive(page, study, role):
    page.goto(f"{study['url']}?id={role}-1&role={role}")
    onboard(page)
    return page


def send(page, text=None):
    if text:
        message_box(page).fill(text)
    with page.expect_navigation():
        message_box(page).press("Enter")


def test_two_people_write_a_dialogue_in_turns(new_study, new_page, server, tmp_path):
    study = new_study(kind="relay", dialogues=1)
    driver = arrive(new_page(360, 640), study, "driver")
    assert_accessible(driver)
    message_box(driver).fill("Where can I get <b>coffee</b>?")
    driver.reload()
    send(driver)
    expect(driver.get_by_role("heading", name="No turn is free just now")).to_be_visible()
    assert_accessible(driver)

    assistant = arrive(new_page(), study, "assistant")
    expect(stored_turns(assistant)).to_have_text(["Where can I get <b>coffee</b>?"])
    assert_accessible(assistant)
    assistant.locator("[data-row='1'][data-column=address]").click()
    address = message_box(assistant).input_value()
    assistant.locator("[name=slot-poi_type]").fill("coffee")
    send(assistant)

    expect(stored_turns(driver).last).to_have_text(address)
    expect(message_box(driver)).to_have_value("")
    driver.get_by_label("My task is done").check()
    send(driver, "Thanks")
    expect(assistant.locator("[name=slot-poi_type]")).to_have_value("coffee")
    send(assistant, "You're welcome")
    for page in (assistant, driver):
        expect(page.get_by_role("heading", name="Your completion code")).to_be_visible()

    server.run("study", "export", study["name"], "--format", "jsonl", "--out", tmp_path / "out")
    exported = "".join(path.read_text() for path in (tmp_path / "out").glob("*.jsonl")).replace(" ", "")
    assert '"cells":[{"row":1,"column":"address"}]' in exported and exported.count('"poi_type":"coffee"}') == 1


def test_a_late_answer_is_explained_and_a_dialogue_can_be_flagged(new_study, new_page):
    study = new_study(kind="relay", turn_seconds=1)
    driver = arrive(new_page(), study, "driver")
    message_box(driver).fill("Slowly written")
    while not driver.get_by_text("Time ran out").is_visible():
        driver.keyboard.press("Shift")
        driver.wait_for_timeout(200)
    press(driver, "Send")
    expect(driver.get_by_role("heading", name="Your message came too late")).to_be_visible()
    assert_accessible(driver)

    driver = arrive(new_page(), new_study(kind="relay"), "driver")
    task = driver.locator("#task").inner_text()
    press(driver, "Skip or flag")
    assert_accessible(driver)
    driver.get_by_label("Say what is wrong").fill("The task makes no sense")
    press(driver, "Flag it as broken")
    expect(driver.locator("#task")).not_to_have_text(task)


def test_a_send_survives_a_cut_and_a_second_text_is_given_back(new_study, new_page):
    laptop, phone = arrive(new_page(), new_study(kind="relay"), "driver"), new_page(360, 640)
    phone.goto(laptop.url)
    message_box(phone).fill("\u200b")
    with phone.expect_request("**/turn/") as sent:
        phone.route("**/turn/", lambda route: route.abort())
        press(phone, "Send")
        message_box(phone).fill("From the phone")
        press(phone, "Send")
    assert "From+the+phone" in sent.value.post_data
    expect(phone.get_by_role("alert")).to_contain_text("cannot reach the server")
    expect(message_box(phone)).to_have_value("From the phone")

    # This one is stored, and its answer is lost.
    laptop.route("**/turn/", lambda route: route.fetch(max_redirects=0) and route.abort(), times=1)
    message_box(laptop).fill("From the laptop")
    press(laptop, "Send")
    expect(laptop.get_by_role("alert")).to_contain_text("cannot reach the server")
    send(laptop)
    expect(laptop.get_by_text("1 of 100 done")).to_be_visible()

    phone.unroute("**/turn/")
    press(phone, "Send")
    expect(phone.get_by_role("heading", name="This was not saved")).to_be_focused()
    expect(phone.locator(".pending .bubble-text")).to_have_text("From the phone")
    assert_accessible(phone)
    carry_on(phone)
    expect(message_box(phone)).to_have_value("")


def test_an_idle_worker_is_told_that_the_lease_has_ended_and_can_go_on(new_study, new_page):
    driver = arrive(new_page(360, 640), new_study(kind="relay", turn_seconds=2), "driver")
    expect(driver.get_by_role("alert")).to_contain_text("Time ran out")
    expect(driver.get_by_role("timer")).to_be_hidden()
    assert_accessible(driver)
    press(driver, "Start another")
    expect(driver.locator("#composer")).to_have_attribute("action", re.compile("/2/turn/"))
