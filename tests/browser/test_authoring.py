from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.workers import assert_accessible, follow, press

pytestmark = [pytest.mark.browser, pytest.mark.once]

EXAMPLE = Path(__file__).parents[2] / "docs" / "example"


def test_a_spreadsheet_becomes_a_study_that_can_be_previewed(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/console/domains/")
    for label, value in zip(["Username", "Password"], server.researcher(), strict=True):
        page.get_by_label(label).fill(value)
    press(page, "Log in")
    page.get_by_label("File").set_input_files(EXAMPLE / "plants.csv")
    assert_accessible(page)
    press(page, "Upload and preview")
    expect(page.get_by_text("Expected answer")).to_have_count(4)
    assert_accessible(page)

    follow(page, "Edit")
    box = page.get_by_label("The domain file")
    text = box.input_value().replace("name: Assistant", "name: Adviser")
    box.fill(text.replace("alike: type", "alike: tipe"))
    press(page, "Save and preview")
    page.get_by_role("link", name='Did you mean "type"').click()
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "alike: tipe"
    box.fill(text)
    press(page, "Save and preview")

    follow(page, "Use in a study")
    page.get_by_role("textbox", name="Name").fill("vivero")
    page.get_by_label("Language").select_option("es")
    assert_accessible(page)
    press(page, "Continue")
    press(page, "Create the study")
    follow(page, "Preview")
    press(page, "Acepto participar")
    expect(page.get_by_role("heading", name="Cómo funciona")).to_be_visible()
    follow(page, "Adviser")
    cell = page.locator("#kb tbody button").first
    cell.click()
    expect(page.get_by_label("Tu mensaje")).to_have_value(cell.inner_text())
    assert_accessible(page)
    press(page, "Enviar")
    press(page, "Resume")
    expect(page.get_by_text("vivero is open.")).to_be_visible()
    expect(page.locator(".stat", has_text="Participants").locator(".stat-value")).to_have_text("0")
