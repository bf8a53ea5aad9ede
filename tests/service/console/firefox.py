"""The stock Firefox, driven over its Marionette protocol. Playwright can drive only a build of its own."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.deployment import until

_WAIT_SECONDS = 60
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # It would call on its maker's servers.
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.call("NewSession", timeouts={"implicit": _WAIT_SECONDS * 1000})

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result.get("value")

    def find(self, xpath):
        [element] = self.call("FindElement", using="xpath", value=xpath).values()
        return element

    def click(self, text):
        areas = "//dialog | //main[not(//dialog)] | //header"
        control = self.find(f"({areas})//*[self::button or self::a or self::b][.='{text}']")
        self.call("ElementClick", id=control)

    def type(self, xpath, text):
        self.call("ElementSendKeys", id=self.find(xpath), text=text)

    def shows(self, text):
        until(
            lambda: text in self.call("ExecuteScript", script="return document.body.innerText"), _WAIT_SECONDS
        )


@contextmanager
def firefox(program, folder):
    """Downloads go to `folder`."""
    (profile := folder / "profile").mkdir()
    preferences = _PREFERENCES | {"browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = until(lambda: announced.exists() and announced.read_text(), _WAIT_SECONDS)
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
