"""What a worker does on the pages, for the browser tests."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    # The next page's controls are there before its scripts are.
    page.wait_for_load_state()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def onboard(page):
    press(page, "I agree to take part")
    press(page, "I am ready")


def begin(study, **pages):
    """Takes each role's page from the study's link into the chat."""
    for role, page in pages.items():
        page.goto(f"{study['url']}?id={role}-1&role={role}")
        onboard(page)
    for role, page in pages.items():
        expect(page.locator("#status")).to_contain_text("Your turn" if role == "driver" else "Waiting")


def message_box(page):
    page.wait_for_load_state()
    return page.get_by_label("Your message")


def stored_turns(page):
    return page.locator(".bubble:not(.pending) .bubble-text")


def say(page, text=None):
    """Sends `text`, or else what is in the box, and waits until it is stored."""
    expect(page.locator("#status")).to_have_text("Your turn")
    before = stored_turns(page).count()
    if text:
        message_box(page).fill(text)
    message_box(page).press("Enter")
    expect(stored_turns(page).nth(before)).to_be_attached()


def end_chat(page):
    press(page, "End chat")
    press(page, "Yes, end it")


def carry_on(page):
    page.get_by_role("link", name="Continue").click()
    page.wait_for_load_state()


def answer(page, question, choice):
    page.get_by_role("group", name=question).get_by_role("radio", name=choice).check()


def assert_accessible(page):
    """No axe-core violation and nothing to scroll to sideways, on a desktop and on a phone."""
    page.wait_for_load_state()
    original = page.viewport_size
    for size in ({"width": 360, "height": 640}, original):
        page.set_viewport_size(size)
        # Preloading copies each imported stylesheet into a <style>, which the security policy refuses.
        results = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
        assert results.violations_count == 0, f"{page.title()} at {size}\n{results.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.title()
