"""A window of VS Code in headless Chromium, used with the keyboard as a person would.

Everything here waits for what it needs, and no pause stands for a result.
"""

import json
import re
import time
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from tests.conformance.code_server import PATIENCE_SECONDS, required, wait_until

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_FIRST_ATTEMPT_SECONDS = 5
_PROBLEM_ROW = re.compile(r"\bdralint\n(?:(?P<rule>[a-z-]+)\n)?\[Ln (?P<line>\d+), Col (?P<column>\d+)\]")


class Problem(NamedTuple):
    """One of dralint's rows in the Problems panel."""

    rule: str | None
    line: int
    column: int


@contextmanager
def chromium():
    # Imported here so that the other tests can be collected where Playwright has no wheel.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=required("chromium"), args=CHROMIUM_FLAGS, timeout=PATIENCE_SECONDS * 1000
        )
        yield browser
        browser.close()


@contextmanager
def opened(browser, server, file, **workspace):
    """A new window that shows the file. The keyword is `folder`, `workspace`, or `ew="true"` for an empty window."""
    uri = f"vscode-remote://{urlsplit(server.url).netloc}{quote(str(file))}"
    query = urlencode({**workspace, "payload": json.dumps([["openFile", uri]])}, quote_via=quote)
    with browser.new_context(viewport={"width": 1280, "height": 960}, locale="en-US") as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        window = Window(context.new_page())
        window.page.goto(f"{server.url}/?{query}")
        window.wait(lambda: window.shows(file), f"{file.name} to open")
        window.show_problems()
        window.open(file)
        yield window


class Window:
    def __init__(self, page):
        self.page = page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def texts(self, selector):
        """The text of each visible element that matches."""
        texts = self.page.locator(f"{selector} >> visible=true").all_inner_texts()
        return [text.replace("\N{NO-BREAK SPACE}", " ") for text in texts]

    def has_text(self, selector, text):
        return any(text in each for each in self.texts(selector))

    def wait(self, condition, what):
        try:
            return wait_until(condition, what)
        except AssertionError as error:
            shown = " | ".join(self.page.inner_text("body").splitlines())
            raise AssertionError(f"{error}. The window shows: {shown}") from None

    def attempt(self, action, condition, what):
        """Repeat a harmless action until it has its effect.

        VS Code drops a menu or a hover when the focus or the diagnostics change while it is on its way. Each attempt
        gets twice the time of the one before, so that a slow answer is not dropped for ever.
        """
        seconds = _FIRST_ATTEMPT_SECONDS
        next_attempt = time.monotonic() + seconds
        action()

        def has_effect():
            nonlocal seconds, next_attempt
            if result := condition():
                return result
            if time.monotonic() > next_attempt:
                self.press("Escape")
                action()
                seconds *= 2
                next_attempt = time.monotonic() + seconds
            return None

        return self.wait(has_effect, what)

    # The box at the top of the window

    def search(self, text, row):
        """Type into the box until its chosen row holds a text."""

        def type_it():
            self.press("F1")  # Control+P would first list recent files, and one may have the same name.
            if self.page.locator(".quick-input-box input:focus").count():
                self.press("Control+A")
                self.page.keyboard.insert_text(text)

        self.attempt(type_it, lambda: self.has_text(".quick-input-list .focused", row), f"{row!r} in the search box")

    def choose(self, text, row, until):
        """The box sometimes loses an Enter, so every choice names the effect that it must have."""

        def choose_it():
            self.search(text, row)
            self.press("Enter")

        self.attempt(choose_it, until, f"the effect of {text!r}")

    def run_command(self, title, until):
        self.choose(f">{title}", title, until)

    # The editor

    def shows(self, file):
        """Whether the keyboard is in an editor for this file."""
        return self.page.locator(f'.monaco-editor[data-uri$="{quote(str(file))}"]:focus-within').count() > 0

    def open(self, file):
        self.choose(str(file), file.name, until=lambda: self.shows(file))

    def cursor(self):
        line, column = re.findall(r"\d+", self.page.inner_text('[id="status.editor.selection"]'))[:2]
        return int(line), int(column)

    def go_to(self, line, column):
        def has_arrived():
            return self.cursor() == (line, column) and not self.texts(".quick-input-widget")

        self.choose(f":{line}:{column}", f"line {line}", until=has_arrived)

    def type_at(self, line, column, text):
        self.go_to(line, column)
        self.page.keyboard.type(text)

    def save(self, file, expected):
        self.press("Control+S")
        self.wait(lambda: file.read_text() == expected, f"{file.name} to be saved as:\n{expected}")
        self.wait(lambda: not self.texts(".tab.active.dirty"), "the end of saving")

    def rewrite(self, file, text):
        """Replace a file through the editor, so that VS Code need not notice a change on disk."""
        self.open(file)
        self.press("Control+A")
        self.page.keyboard.insert_text(text)
        self.save(file, text)

    def close(self, file):
        self.page.click(f'.tab[data-resource-name="{file.name}"]', button="middle")

    def close_editors(self):
        self.press("Escape")
        while tabs := len(self.texts(".tab")):
            self.run_command("View: Revert and Close Editor", until=lambda: len(self.texts(".tab")) < tabs)

    # What the extension shows

    def show_problems(self):
        self.run_command("Problems: Focus on Problems View", until=lambda: self.texts(".markers-panel"))

    def show_output(self):
        self.run_command("dralint: Show Output", until=lambda: self.texts(".output-view"))

    def problems(self):
        rows = [_PROBLEM_ROW.search(text) for text in self.texts(".markers-panel .monaco-list-row")]
        return sorted(Problem(row["rule"], int(row["line"]), int(row["column"])) for row in rows if row)

    def wait_for_problems(self, *expected):
        self.wait(lambda: self.problems() == sorted(expected), f"the problems {list(expected)}")

    def hover(self, text):
        self.attempt(
            lambda: self.press("Control+K", "Control+I"),
            lambda: self.has_text(".monaco-hover", text),
            f"a hover with {text!r}",
        )

    def show_quick_fixes(self, first):
        self.attempt(
            lambda: self.press("Control+Period"),
            lambda: self.has_text(".action-widget .focused", first),
            f"the quick fix {first!r}",
        )

    def complete(self, first):
        self.attempt(
            lambda: self.press("Control+Space"),
            lambda: self.has_text(".suggest-widget .focused", first),
            f"the suggestion {first!r}",
        )
        self.press("Enter")

    def messages(self):
        """dralint's messages. The list is opened, because a message that pops up goes away again."""
        if not self.texts(".notifications-center"):
            self.page.click('[id="status.notifications"]')
        return [text for text in self.texts(".notifications-center .notification-list-item") if "dralint" in text]

    def wait_for_message(self, text):
        """Returns the message, which must be the only one."""
        self.wait(lambda: any(text in each for each in self.messages()), f"a message with {text!r}")
        messages = self.messages()
        assert len(messages) == 1, messages
        return messages[0]

    def clear_messages(self):
        self.run_command("Notifications: Clear All Notifications", until=lambda: not self.messages())
        self.attempt(lambda: self.press("Escape"), lambda: not self.texts(".notifications-center"), "the list to close")

    def click(self, button):
        self.page.get_by_role("button", name=button, exact=True).first.click()
