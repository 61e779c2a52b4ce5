"""An editor's morning at the desk, in Chromium at the size of a phone."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

url, token, screenshots = sys.argv[1:]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NO_LOOKUPS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, NO_LOOKUPS])
    page = browser.new_page(
        viewport={"width": 390, "height": 844}, device_scale_factor=2, is_mobile=True, has_touch=True
    )
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))

    def look(name, whole=False):
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, f"{name} is wider than the phone"
        page.screenshot(path=Path(screenshots) / f"{name}.png", full_page=whole)

    def tap(name, role="button"):
        page.get_by_role(role, name=name).last.tap()

    def open_article(title):
        page.goto(url)
        tap(title, "link")
        page.wait_for_url("**/articles/*")

    page.goto(url)
    look("sign-in")
    page.get_by_label("Your token").fill(token)
    tap("Sign in")
    expect(page.get_by_role("heading", name="All is well")).to_be_visible()
    look("front")
    look("front-whole", whole=True)

    open_article("busiest summer")
    look("article")
    look("article-whole", whole=True)
    sentence = page.get_by_text("The estuary ferry carried 48,300 passengers between").locator("visible=true")
    expect(sentence.and_(page.locator("blockquote"))).to_have_count(0)
    tap("48,300")
    expect(sentence.and_(page.locator("blockquote"))).to_have_count(1)
    look("evidence")
    tap("Close")
    tap("Approve")
    expect(page.locator(".standing .badge")).to_have_text("Published")

    open_article("new pontoon")
    tap("Edit", "link")
    text = page.get_by_label("Markdown")
    text.fill(text.input_value().rstrip() + " It floats well.\n")
    look("edit")
    tap("Save and check")
    expect(page.locator(".diff .added")).to_contain_text("It floats well.")
    look("edited-whole", whole=True)

    open_article("look at a gull")
    tap("Reject")
    page.get_by_label("Why? The agent is told.").fill("not our subject")
    look("reject")
    tap("Reject")
    expect(page.locator(".standing .badge")).to_have_text("Quarantined")

    page.emulate_media(color_scheme="dark")
    open_article("gets shorter")
    look("quarantined")
    page.goto(url)
    tap("Freeze the site")
    tap("Freeze")
    expect(page.get_by_role("button", name="Thaw")).to_be_visible()
    look("frozen")
    assert not complaints, complaints
