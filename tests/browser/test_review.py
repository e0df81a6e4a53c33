import pytest
from playwright.sync_api import expect

from tests.browser.test_relay import arrive, send
from tests.browser.workers import assert_accessible, message_box, press

pytestmark = [pytest.mark.browser, pytest.mark.once]
PASTED = "I am Zora Quill, and I need somewhere to go"


def key(page, name):
    with page.expect_navigation():
        page.keyboard.press(name)


def test_a_warned_reply_is_flagged_and_reviewed_by_keyboard(server, new_study, new_page):
    study = new_study(kind="relay", dialogues=2, max_turns=2, review={"fastest_typing": 1000})
    driver = arrive(new_page(permissions=["clipboard-read", "clipboard-write"]), study, "driver")
    driver.evaluate("text => navigator.clipboard.writeText(text)", PASTED)
    message_box(driver).press("Control+v")
    send(driver)
    send(driver, "Hello")
    assistant = arrive(new_page(), study, "assistant")
    message_box(assistant).fill("It is 99 miles away.")
    expect(assistant.locator("#doubts")).to_have_text("“99 miles” is not in the knowledge base.")
    assert_accessible(assistant)
    send(assistant)
    send(assistant, "How can I help?")

    console = new_page()
    console.goto(f"{server.url}/console/studies/{study['name']}/review/")
    for label, value in zip(["Username", "Password"], server.researcher(), strict=True):
        console.get_by_label(label).fill(value)
    with console.expect_navigation():
        press(console, "Log in")
    assert_accessible(console)
    console.get_by_role("link", name="Zora").press("Enter")
    expect(console.get_by_text(f"{len(PASTED)} characters were pasted.")).to_be_visible()
    expect(console.get_by_text("“99 miles” is not in the knowledge base.")).to_be_visible()
    assert_accessible(console)

    console.keyboard.press("c")
    assert_accessible(console)
    console.keyboard.type("Chevron")
    key(console, "Enter")
    expect(console.get_by_text("poi: Chevron").first).to_be_visible()
    console.keyboard.press("x")
    console.keyboard.type("zora quill")
    key(console, "Control+Enter")
    expect(console.locator("del")).to_have_text("Zora Quill")
    assert_accessible(console)
    key(console, "Enter")
    expect(console.locator(".bubble-text").first).to_have_text("I am [redacted], and I need somewhere to go")
    console.keyboard.press("r")
    console.keyboard.type("a made-up distance")
    key(console, "Enter")
    expect(console.get_by_text("scenario 0: rejected.")).to_be_visible()
    key(console, "q")
    key(console, "j")
    key(console, "a")
    expect(console.get_by_text("Nothing is waiting for review.")).to_be_visible()
    assert server.json("study", "status", study["name"])["dialogues"]["complete"] == 1
