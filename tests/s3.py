"""A mock of S3 on loopback."""

import logging
import re
import threading
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import unquote

import boto3
from moto.core import DEFAULT_ACCOUNT_ID
from moto.s3.models import s3_backends
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response


class S3:
    """`settings` are those for its bucket, and `bucket` is an independent client of that."""

    def __init__(self):
        self._app, self._fault = DomainDispatcherApplication(create_backend_app), None
        self._only_deletes, self._only = False, ""
        self._lock = threading.Lock()
        self.most_parts = 10_000
        self.most_copied = 5 * 2**30
        self.cuts_downloads = False
        self._held, self._let_go = None, threading.Event()
        self.server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        endpoint, region = f"http://127.0.0.1:{self.server.port}", "us-east-1"
        keys = {"access_key_id": "testing", "secret_access_key": "testing"}
        aws_keys = {f"aws_{name}": value for name, value in keys.items()}
        client = boto3.resource("s3", region, endpoint_url=endpoint, **aws_keys)
        self.bucket = client.create_bucket(Bucket="files")
        own = {
            f"s3_{name}": value for name, value in {"endpoint": endpoint, "region": region, **keys}.items()
        }
        self.settings = {"blob_url": "s3://files/ruleveil", **own}

    @contextmanager
    def failing(self, status, code, *, only_deletes=False, only=""):
        """`only` is a pattern that a request's path must have."""
        self._only_deletes, self._only = only_deletes, only
        self._fault = _error(status, code)
        try:
            yield
        finally:
            self._fault = None

    @contextmanager
    def holding_downloads(self, pattern):
        """Those whose path has the pattern get no answer until the block ends."""
        self._let_go.clear()
        self._held = pattern
        try:
            yield
        finally:
            self._let_go.set()

    def _answer(self, environ, start_response):
        request = Request(environ)
        if request.method == "GET" and self._held and re.search(self._held, request.path):
            self._let_go.wait()
        environ["wsgi.input"] = BytesIO(request.get_data())
        is_spared = self._only_deletes and request.method != "DELETE" and "delete" not in request.args
        fault = None if is_spared or not re.search(self._only, request.path) else self._fault
        with self._lock:  # The mock cannot list a bucket while another thread changes it.
            answer = fault or self._over_a_limit(request) or self._app
            body = answer(environ, start_response)
        is_download = environ["REQUEST_METHOD"] == "GET" and not environ["QUERY_STRING"]
        return [b"".join(body)[:-1]] if self.cuts_downloads and is_download else body

    def _over_a_limit(self, request):
        """What AWS answers, which moto does not. A test lowers the limits."""
        if int(request.args.get("partNumber", 0)) > self.most_parts:
            return _error(400, "InvalidArgument")
        if source := request.headers.get("x-amz-copy-source"):
            stored = s3_backends[DEFAULT_ACCOUNT_ID]["aws"].get_object(
                *unquote(source).lstrip("/").split("/", 1)
            )
            if stored and stored.size > self.most_copied:
                return _error(400, "InvalidRequest")
        return None


def _error(status, code):
    return Response(f"<Error><Code>{code}</Code></Error>", status, mimetype="application/xml")


@contextmanager
def s3_bucket():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    s3 = S3()
    try:
        yield s3
    finally:
        s3.bucket.objects.all().delete()  # All the mock servers of a process share their contents.
        s3.server.shutdown()
        s3.server.server_close()
