"""The console and its links behind a reverse proxy."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from playwright.sync_api import expect

from tests.service.routes.releasing import COFFEE, orders, output, succeeded

PREFIX = "/sharing"


@pytest.fixture
def url(stack):
    """Like nginx with only `proxy_pass` and gzip: another host name, a path of its own, and weak tags."""

    class Proxy(BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(f"{PREFIX}/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
            answer = upstream.request(
                self.command, self.path.removeprefix(PREFIX), content=body, headers=headers
            )
            self.send_response(answer.status_code)
            for name, value in answer.headers.items():
                if name != "transfer-encoding":
                    self.send_header(name, f"W/{value}" if name == "etag" else value)
            self.end_headers()
            return self.wfile.write(answer.content)

        do_GET = do_POST = do_PUT = do_DELETE = forward

        def log_message(self, *_):
            pass

    with (
        httpx2.Client(base_url=stack.service.url, trust_env=False, timeout=60) as upstream,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy, bind_and_activate=False) as server,
    ):
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


def test_a_link_made_behind_a_proxy_leads_through_it(console, api, url):
    console.open(job := succeeded(api, orders(api, 1), **COFFEE))
    console.press("Make a download URL")
    console.confirm("Make the URL")
    link = console.page.get_by_role("textbox", name="URL for the recipient").input_value()
    assert link.startswith(f"{url}/downloads/")
    assert httpx2.get(link, trust_env=False).text == output(api, job)
    console.press("Revoke")
    console.shows("The URL no longer works")

    console.press("Change the settings")
    console.shows("Saved")
    assert api.read(f"/v1/datasets/{job['dataset']}/draft")["spec"] == COFFEE
    console.page.goto(link)
    expect(console.heading("This address no longer works")).to_be_visible()
