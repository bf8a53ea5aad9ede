"""A mock of S3 on loopback."""

import logging
import threading
from contextlib import contextmanager
from io import BytesIO

import boto3
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response


class S3:
    """`settings` are those for its bucket, and `bucket` is an independent client of that."""

    def __init__(self):
        self._app, self._fault = DomainDispatcherApplication(create_backend_app), None
        self._only_deletes = False
        self._lock = threading.Lock()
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
    def failing(self, status, code, *, only_deletes=False):
        self._only_deletes = only_deletes
        self._fault = Response(f"<Error><Code>{code}</Code></Error>", status, mimetype="application/xml")
        try:
            yield
        finally:
            self._fault = None

    def _answer(self, environ, start_response):
        request = Request(environ)
        environ["wsgi.input"] = BytesIO(request.get_data())
        is_spared = self._only_deletes and request.method != "DELETE" and "delete" not in request.args
        answer = self._app if is_spared else self._fault or self._app
        with self._lock:  # The mock cannot list a bucket while another thread changes it.
            return answer(environ, start_response)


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
