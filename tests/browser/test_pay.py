import pytest
from playwright.sync_api import expect

from tests.browser.test_relay import send
from tests.browser.workers import assert_accessible, onboard, press

pytestmark = [pytest.mark.browser, pytest.mark.once]


def test_an_owner_decides_and_pays_a_list_without_one_row(server, new_study, new_page):
    study = new_study(kind="relay", max_tasks=1, pay={"base": "1.00", "per_turn": "0.30", "budget": 9})
    for name in ("%2B447700900999", "decided", "left-out"):
        worker = new_page()
        worker.goto(f"{study['url']}?id={name}&role=driver")
        onboard(worker), send(worker, "Where is coffee?")
        expect(worker.get_by_text("You have earned")).to_contain_text("1.00")

    page, (username, password) = new_page(360, 640), server.researcher()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{server.url}/console/studies/{study['name']}/pay/")
    page.get_by_label("Username").fill(username), page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_role("row", name="decided").get_by_role("link").click()
    page.get_by_label("Their work alone").check()
    assert_accessible(page)
    press(page, "Decide")
    page.get_by_role("link", name="Review a payment").click()
    expect(page.get_by_role("heading", name="Pay 2.30")).to_be_visible()
    page.get_by_role("row", name="decided").get_by_role("checkbox").check()
    assert_accessible(page)
    press(page, "Make lists to pay by hand")

    expect(page.get_by_label("The list of batch")).to_have_value("+447700900999,1.00\nleft-out,1.00\n")
    page.get_by_text("Leave out people who were not paid").click()
    page.get_by_role("checkbox", name="left-out").check()
    assert_accessible(page)
    press(page, "Mark as paid")
    expect(page.get_by_role("heading", name="Owed")).to_contain_text("1.30 GBP paid 1.00")
