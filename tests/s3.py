"""A mock of S3 on loopback."""

from contextlib import contextmanager

import boto3
from moto.server import ThreadedMotoServer


@contextmanager
def s3_bucket():
    """The settings for a bucket on a local server, and an independent client of it."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint, region = "http://{}:{}".format(*server.get_host_and_port()), "us-east-1"
    keys = {"access_key_id": "testing", "secret_access_key": "testing"}
    aws_keys = {f"aws_{name}": value for name, value in keys.items()}
    bucket = boto3.resource("s3", region, endpoint_url=endpoint, **aws_keys).create_bucket(Bucket="files")
    settings = {
        f"s3_{name}": value for name, value in {"endpoint": endpoint, "region": region, **keys}.items()
    }
    yield {"blob_url": "s3://files/ruleveil", **settings}, bucket
    bucket.objects.all().delete()  # All the mock servers of a process share their contents.
    server.stop()
