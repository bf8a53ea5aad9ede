"""The console as its user sees it: by roles and labels."""

import csv
import io
import random
import re
from pathlib import Path

from playwright.sync_api import expect

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
]
SCRIPT = "<script>alert(1)</script>"
IMAGE = "<img src=x onerror=alert(2)>"
FAST = {"options": {"effort": "fast"}}
PHONE = 400
WAIT_MS = 60_000
_JARGON = re.compile(r"\b(based_on|max_\w+|min_\w+|both_ways|keep_columns|[a-z]+_[0-9a-f]{24})\b|`|/v1/")
_REPORT_VIOLATIONS = (
    "addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective))"
)


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def shop(orders):
    """Baskets in which nappies lead to an item named like a script."""
    rng = random.Random(1)
    errands = [["nappies", SCRIPT], ["tea", "jam"], ["bread", "butter", "milk"]]
    return [
        sorted({item for item in rng.choice(errands) if rng.random() < 0.8} | {rng.choice(["milk", "eggs"])})
        for _ in range(orders)
    ]


class Console:
    """One tab. `faults` collects script errors, dialogs, policy violations and requests to other hosts."""

    accepts_leaving = False

    def __init__(self, page, url, faults=None):
        self.page, self.url, self.faults = page, url, [] if faults is None else faults
        page.add_init_script(_REPORT_VIOLATIONS)
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", self._answer)
        own = (f"{url}/", f"blob:{url}/")
        page.on("request", lambda request: request.url.startswith(own) or self.faults.append(request.url))

    def _note(self, message):
        """Chromium logs each refused request as an error, and the console expects some."""
        if message.type == "error" and not re.search(r"status of (4\d\d|503)|ERR_FAILED", message.text):
            self.faults.append(message.text)

    def _answer(self, dialog):
        if not (dialog.type == "beforeunload" and self.accepts_leaving):
            self.faults.append(f"{dialog.type}: {dialog.message}")
        dialog.accept()

    def another_tab(self, address="/"):
        """As if typed into the address bar, so that it inherits nothing from this one."""
        tab = Console(self.page.context.new_page(), self.url, self.faults)
        tab.go(address)
        return tab

    def go(self, address):
        self.page.goto(f"{self.url}/#{address}")

    def heading(self, name):
        return self.page.get_by_role("heading", name=name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label)

    def press(self, name):
        self.button(name).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def unfold(self, name):
        self.page.locator("summary", has_text=name).click()

    def confirm(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def shows(self, text):
        expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    def lacks(self, text):
        expect(self.page.locator("body")).not_to_contain_text(text, use_inner_text=True)

    def speaks_plainly(self):
        return not _JARGON.search(self.page.locator("body").inner_text())

    def pick(self, label, text):
        """Types it into a search box, and presses Enter."""
        self.page.get_by_role("combobox", name=label, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def choose(self, name):
        self.page.get_by_role("radio", name=name).first.check()

    def sign_in(self, key):
        self.field("API key").fill(key)
        self.page.keyboard.press("Enter")

    def upload(self, name, content, button="Choose a file"):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        data = content.encode() if isinstance(content, str) else content
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": data})

    def open(self, resource, step=""):
        self.go(f"/{'jobs' if 'kind' in resource else 'files'}/{resource['id']}{step}")

    def name_recipient(self, name):
        self.page.get_by_role("dialog").get_by_label("Name").fill(name)
        self.confirm("Add")

    def set_thresholds(self, support, confidence):
        for label, value in (("Support, in %", support), ("Confidence, in %", confidence)):
            self.page.get_by_role("spinbutton", name=label).fill(str(value))

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button)
        return started.value.suggested_filename, Path(started.value.path()).read_text()

    def current_id(self):
        return re.search(r"[a-z]+_[0-9a-f]{24}", self.page.url)[0]

    def released_job(self, api):
        expect(self.button("Download the file")).to_be_visible()
        return api.read(f"/v1/jobs/{self.current_id()}")

    def fits_a_phone(self, width=PHONE):
        """Whether it needs no sideways scrolling there."""
        before = self.page.viewport_size
        self.page.set_viewport_size({"width": width, "height": 800})
        needed = self.page.evaluate("() => document.documentElement.scrollWidth")
        self.page.set_viewport_size(before)
        return needed <= width
