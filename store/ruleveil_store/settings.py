"""Settings, from `RULEVEIL_*` environment variables. None is needed for embedded mode."""

from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ruleveil.core.model import explain
from ruleveil_store.errors import SetupError

PREFIX = "RULEVEIL_"


class S3Access(BaseSettings):
    """The service's own or, with a longer prefix, that of a location's profile."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    s3_endpoint: str | None = Field(None, pattern="^https?://")
    s3_region: str | None = None
    s3_access_key_id: str | None = None
    s3_secret_access_key: SecretStr | None = None


class Settings(S3Access):
    """Each is described in docs/operations.md."""

    data_dir: Path = Path("ruleveil-data")
    database_url: str | None = Field(None, repr=False, pattern="^(postgres|sqlite)")
    blob_url: str | None = Field(None, repr=False, pattern="^(s3://|file://(localhost)?/)")
    broker_url: str | None = Field(None, repr=False, pattern="^rediss?://")
    queue: str = "ruleveil"
    public_url: str | None = Field(None, pattern="^https?://")
    webhook_hosts: str = ""
    concurrency: int = Field(2, ge=1)
    max_upload_mb: int = Field(2048, ge=1)
    max_storage_mb: int = Field(102_400, ge=1)
    max_queued_jobs: int = Field(1000, ge=1)
    max_running_jobs: int = Field(8, ge=1)
    requests_per_minute: int = Field(30_000, ge=1)
    retention_days: float | None = Field(None, gt=0)
    job_seconds: float = Field(3600, gt=0)
    job_memory_mb: int = Field(8192, ge=1)
    min_free_mb: int = Field(256, ge=32)
    short_seconds: float = Field(10, gt=0)
    database_seconds: float = Field(60, gt=0)
    lease_seconds: float = Field(30, ge=1)
    settle_seconds: float = Field(30, ge=0)
    alive_file: Path | None = None

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as invalid:
            errors = ({**e, "loc": [f"{PREFIX}{e['loc'][0]}".upper()]} for e in invalid.errors())
            raise SetupError(explain(errors)) from None

    @property
    def scratch_dir(self) -> Path:
        return self.data_dir / "scratch"

    @property
    def blob_folder(self) -> Path | None:
        """None if the files are in a bucket."""
        if self.blob_url is None:
            return self.data_dir / "blobs"
        url = urlsplit(self.blob_url)
        return Path(unquote(url.path)) if url.scheme == "file" else None

    @property
    def sweep_seconds(self) -> float:
        return self.lease_seconds / 6
