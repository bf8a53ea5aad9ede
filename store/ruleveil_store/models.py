"""The tables. Times are seconds since 1970."""

import secrets
from functools import partial
from typing import Annotated, Any, Literal, get_args

from sqlalchemy import JSON, BigInteger, CheckConstraint, Double, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from ruleveil_store.database import now

JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]
DatasetStatus = Literal["reading", "ready", "failed"]
Scope = Literal["read", "write", "download", "delete", "admin", "approve"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
LocationKind = Literal["source", "destination"]
DeliveryStatus = Literal["waiting", "writing", "delivered", "failed", "cancelled"]
StepStatus = Literal["open", "stopped", "delivered", "unchanged", "read", "skipped"]
Download = Literal["complete", "unfinished"]
UNDER_WAY = ("waiting", "writing")
"""Of a delivery."""
UNFINISHED = ("open", "stopped")
"""Of a feed's step."""
ACTIVE = ("queued", "running")
READ = "read"
"""The kind of the job that reads a dataset's file. The API shows it only as the dataset's status."""
NOTE = "note"
"""The recipient's data note, as a product of a job and as a file beside its output."""
REPLACES = "replaces"
"""The keys of the orders whose earlier rows a release replaces, as a product and a file like the note."""
MATRIX = "matrix"
"""The name of the file that such a job leaves, if the dataset is one part."""
DEFAULT_RECIPIENT = "default"
"""The name of the recipient that a job is for if nothing says otherwise."""

Json = dict[str, Any]
Id = Annotated[str, mapped_column(primary_key=True)]
Created = Annotated[float, mapped_column(default=now())]
Digest = Annotated[str, mapped_column(unique=True)]
Size = Annotated[int, mapped_column(BigInteger, default=0)]


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"


class Base(DeclarativeBase):
    metadata = MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s"})
    type_annotation_map = {str: Text, float: Double, Json: JSON(none_as_null=True)}


class Owner(Base):
    __tablename__ = "owners"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Created]
    served_at: Mapped[float] = mapped_column(default=0)
    """When one of its jobs last started, so that owners take turns."""
    secret_key: Mapped[bytes] = mapped_column(default=partial(secrets.token_bytes, 32), deferred=True)
    """What its jobs draw their random choices from. Only workers read it, and nothing shows it."""


class Owned(Base):
    """A row that only its owner's keys can reach."""

    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    owner_id: Mapped[str] = mapped_column(ForeignKey("owners.id"), sort_order=-1)
    created_at: Mapped[float] = mapped_column(default=now(), sort_order=-1)


def _by_owner() -> Index:
    return Index(None, "owner_id", "created_at")


class Key(Owned):
    """It stays when it is revoked, as events name it."""

    __tablename__ = "api_keys"
    __table_args__ = (_by_owner(),)

    name: Mapped[str]
    sha256: Mapped[Digest]
    scopes: Mapped[list[Scope]] = mapped_column(JSON)
    revoked_at: Mapped[float | None]
    from_sign_in: Mapped[bool] = mapped_column(default=False)
    """Only the browser that followed the link holds such a key."""


class SignIn(Owned):
    """A code that can be exchanged, once, for a key."""

    __tablename__ = "sign_ins"

    sha256: Mapped[Digest]


class Receipt(Owned):
    """What a request with an `Idempotency-Key` made. Its id is a digest of that key and the owner."""

    __tablename__ = "receipts"
    __table_args__ = (Index(None, "created_at"),)

    fingerprint: Mapped[str]
    made_id: Mapped[str]
    nonce: Mapped[str]


class Event(Owned):
    """Who did what. It holds no name, so it can outlive what it is about."""

    __tablename__ = "events"
    __table_args__ = (_by_owner(),)

    action: Mapped[str]
    target: Mapped[str]
    actor: Mapped[str]
    detail: Mapped[str | None]
    """An error's code, a version's number, a digest or another id."""


class Policy(Owned):
    __tablename__ = "policies"
    __table_args__ = (_by_owner(),)

    name: Mapped[str]
    spec: Mapped[Json]
    version: Mapped[int] = mapped_column(default=1)
    updated_at: Mapped[Created]


class PolicyVersion(Base):
    __tablename__ = "policy_versions"

    policy_id: Mapped[str] = mapped_column(ForeignKey("policies.id", ondelete="CASCADE"), primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    spec: Mapped[Json]
    created_at: Mapped[Created]
    created_by: Mapped[str | None]


class Recipient(Owned):
    __tablename__ = "recipients"
    __table_args__ = (Index(None, "owner_id", "name", unique=True),)

    name: Mapped[str]
    policy_id: Mapped[str | None]
    """It stays when the policy is deleted, so that the recipient's jobs are refused and not unbound."""
    requires_approval: Mapped[bool] = mapped_column(default=False)
    destination: Mapped[str | None]
    """The name of the location that its releases are delivered to."""


class Release(Owned):
    """That the output of the `sanitize` job with this id has gone to a recipient. It outlives the job."""

    __tablename__ = "releases"
    __table_args__ = (_by_owner(),)

    recipient_id: Mapped[str] = mapped_column(ForeignKey("recipients.id", ondelete="CASCADE"), index=True)
    dataset_id: Mapped[str]
    dataset_name: Mapped[str | None]
    """None if the upload was deleted before releases kept its name."""
    lineage: Mapped[str]
    policy_id: Mapped[str | None]
    policy_version: Mapped[int | None]
    sha256: Mapped[str | None]
    builds_on: Mapped[list[str]] = mapped_column(JSON)
    released_by: Mapped[str | None]
    approved_by: Mapped[str | None]
    fetched_at: Mapped[float | None]
    """When a link first served it."""
    download: Mapped[Download | None] = mapped_column(Text)
    """None until a download begins."""
    downloaded_bytes: Mapped[int] = mapped_column(BigInteger, default=0, server_default="0")
    """How much of the file, from its start and without a gap, downloads have taken."""
    bundle: Mapped[int | None] = mapped_column(BigInteger, ForeignKey("bundles.id"), unique=True)
    """Holds what was sent. None if the job was deleted before recipients kept that."""
    size: Mapped[Size]

    delivery: Mapped["Delivery | None"] = relationship(
        primaryjoin="foreign(Delivery.id) == Release.id", lazy="selectin", viewonly=True
    )


class Location(Owned):
    """A folder or an S3 prefix that the operator has given an owner. No two overlap."""

    __tablename__ = "locations"
    __table_args__ = (Index(None, "owner_id", "name", unique=True),)

    name: Mapped[str]
    kind: Mapped[LocationKind] = mapped_column(Text)
    url: Mapped[str]
    """`s3://bucket/prefix`, or an absolute path with no link in it. The API never shows it."""
    profile: Mapped[str | None]
    """Names the variables with its S3 endpoint and keys. None for the service's own."""
    delivered_to: Mapped[str | None]
    """The recipient whose releases it holds. It stays when that is deleted, as the files do."""


class Leased(Owned):
    """Work that any API process may do, one at a time."""

    __abstract__ = True

    holder: Mapped[int | None] = mapped_column(BigInteger)
    """New for each lease, so it tells the current one from a stale one."""
    due_at: Mapped[float] = mapped_column(default=0)
    """When it is next taken up, which is also when a lease lapses."""


class Delivery(Leased):
    """Writing the output of the job with this id to its recipient's destination. It outlives the job."""

    __tablename__ = "deliveries"
    __table_args__ = (Index(None, "status", "due_at"), Index(None, "recipient_id", "sequence", unique=True))

    recipient_id: Mapped[str] = mapped_column(ForeignKey("recipients.id", ondelete="CASCADE"))
    asked_by: Mapped[str]
    """A key or a feed."""
    status: Mapped[DeliveryStatus] = mapped_column(Text, default="waiting")
    waits_for: Mapped[str | None]
    outages: Mapped[int] = mapped_column(default=0)
    error: Mapped[Json | None]
    """It names no secret."""
    destination: Mapped[str | None]
    sequence: Mapped[int | None]
    """Given as it passes the gate. From then on the release counts as sent, even if it is half written."""
    dataset_sha256: Mapped[str | None]
    """By which a feed knows a file that it has sent."""
    delivered_at: Mapped[float | None]

    @property
    def folder(self) -> str | None:
        return None if self.sequence is None else f"{self.sequence:06}-{self.id}"


class Feed(Leased):
    """Watches a source. Its lease is for looking there, and for collecting what has arrived."""

    __tablename__ = "feeds"
    __table_args__ = (Index(None, "owner_id", "source", unique=True),)

    source: Mapped[str]
    """The name of a location."""
    reading: Mapped[Json]
    catalogue: Mapped[str | None]
    """A glob for the names of the files that are product catalogues."""
    catalogue_reading: Mapped[Json]
    set_up_by: Mapped[str]
    """The key that made it or last changed it. It counts as the submitter of its jobs."""
    looked_at: Mapped[float | None]
    problem: Mapped[str | None]
    """Why the last look failed."""
    not_taken: Mapped[list[Json]] = mapped_column(JSON, default=list)
    """What the last look saw and left."""


class FeedRecipient(Base):
    """A recipient has one feed at most, so that its releases form one chain."""

    __tablename__ = "feed_recipients"

    recipient_id: Mapped[str] = mapped_column(
        ForeignKey("recipients.id", ondelete="CASCADE"), primary_key=True
    )
    feed_id: Mapped[str] = mapped_column(ForeignKey("feeds.id", ondelete="CASCADE"), index=True)


class Arrival(Owned):
    """One version of a file, or of a completed folder, that a feed has seen."""

    __tablename__ = "arrivals"
    __table_args__ = (Index(None, "feed_id", "number", unique=True),)

    feed_id: Mapped[str] = mapped_column(ForeignKey("feeds.id", ondelete="CASCADE"))
    number: Mapped[int]
    name: Mapped[str]
    version: Mapped[str]
    """A digest that changes when the file, or the folder's marker, is written again."""
    is_due: Mapped[bool] = mapped_column(default=True)
    """Whether it has yet to be collected, or to be read again."""
    upload_id: Mapped[str | None]
    """It stays when the upload is deleted."""
    error: Mapped[Json | None]
    """Why it could not be collected."""

    steps: Mapped[list["FeedStep"]] = relationship(viewonly=True)


class FeedStep(Base):
    """What becomes of one arrival for one recipient. A recipient's steps are taken in order."""

    __tablename__ = "feed_steps"

    arrival_id: Mapped[str] = mapped_column(ForeignKey("arrivals.id", ondelete="CASCADE"), primary_key=True)
    recipient_id: Mapped[str] = mapped_column(
        ForeignKey("recipients.id", ondelete="CASCADE"), primary_key=True
    )
    status: Mapped[StepStatus] = mapped_column(Text, default="open", index=True)
    job_id: Mapped[str | None]
    runs: Mapped[int] = mapped_column(default=0)
    """The jobs submitted since it was last resumed."""
    error: Mapped[Json | None]
    """Why it stopped. A detail that may name a secret stays with its job or upload, to be erased with it."""

    arrival: Mapped[Arrival] = relationship(viewonly=True)


class Link(Owned):
    __tablename__ = "links"

    job_id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    sha256: Mapped[Digest]
    expires_at: Mapped[float]
    downloads: Mapped[int] = mapped_column(default=0)


class Webhook(Owned):
    __tablename__ = "webhooks"
    __table_args__ = (_by_owner(),)

    url: Mapped[str]
    secret: Mapped[str]
    last_outcome: Mapped[str | None]
    disabled_at: Mapped[float | None]


class WebhookMessage(Base):
    """A message that a webhook has yet to accept."""

    __tablename__ = "webhook_messages"

    id: Mapped[Id]
    webhook_id: Mapped[str] = mapped_column(ForeignKey("webhooks.id", ondelete="CASCADE"), index=True)
    body: Mapped[Json]
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[float] = mapped_column(default=0, index=True)


class Bundle(Base):
    """The files and rows of one upload, one attempt at a job, one job's parts, or one release.

    A bundle that none of those refers to is erased, once `keep_until` has passed.
    """

    __tablename__ = "bundles"

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    keep_until: Mapped[float] = mapped_column(default=0)


class Job(Owned):
    __tablename__ = "jobs"
    __table_args__ = (
        CheckConstraint("status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')", "status"),
        CheckConstraint("(bundle IS NOT NULL) = (status IN ('running', 'succeeded'))", "bundle"),
        _by_owner(),
        Index(None, "dataset_id", "kind"),
        Index(None, "status", "due_at"),
    )

    dataset_id: Mapped[str] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"))
    after_id: Mapped[str | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"), index=True)
    """The job that must end before this one starts."""
    policy_id: Mapped[str | None]
    policy_version: Mapped[int | None]
    unmet_policy_id: Mapped[str | None]
    """A policy that it fell short of when that ceased to bind it. The gate goes on refusing it."""
    catalogue_id: Mapped[str | None]
    recipient_id: Mapped[str | None]
    """Of a `sanitize` job, or of one that foresees it."""
    names_recipient: Mapped[bool] = mapped_column(default=False)
    """False if the request left the recipient to the service."""
    based_on: Mapped[str | None]
    """The newest release that it builds on. Like `policy_id`, it stays when what it names is deleted."""
    basis: Mapped[Json | None]
    """A `Basis`, once a `sanitize` job has succeeded."""
    submitted_by: Mapped[str | None]
    approved_by: Mapped[str | None]
    approved_at: Mapped[float | None]
    released_at: Mapped[float | None]
    kind: Mapped[str]
    status: Mapped[JobStatus] = mapped_column(Text, default="queued")
    stage: Mapped[str | None]
    progress: Mapped[float] = mapped_column(default=0)
    attempts: Mapped[int] = mapped_column(default=0)
    outages: Mapped[int] = mapped_column(default=0)
    waits_until: Mapped[float] = mapped_column(default=0)
    """After an outage, it does not start again before this."""
    is_long: Mapped[bool] = mapped_column(default=False)
    """Whether it has outlasted the short lane."""
    bundle: Mapped[int | None] = mapped_column(BigInteger, ForeignKey("bundles.id"), unique=True)
    """New for each attempt, so it also tells the current attempt from a stale one."""
    parts: Mapped[int] = mapped_column(default=1)
    """How many parts its data is read in."""
    parts_bundle: Mapped[int | None] = mapped_column(BigInteger, ForeignKey("bundles.id"), index=True)
    """What it shares with other workers. It lasts from the first attempt until the job ends."""
    due_at: Mapped[float]
    """When the sweeper next acts: it resends the message of a queued job, or requeues a running one."""
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]
    spec: Mapped[Json]
    result: Mapped[Json | None]
    error: Mapped[Json | None]
    output: Mapped[Json | None]
    """A `StoredFile`."""
    products: Mapped[list[str]] = mapped_column(JSON, default=list)
    """Which of `report`, `output`, `note`, `replaces`, `rules` and `edits` the job has left."""
    report: Mapped[Json | None] = mapped_column(deferred=True)
    size: Mapped[Size]
    """The bytes that its results count for against the owner's storage."""


class PartTask(Base):
    """The reading of one part of a job's input. It holds only digests, of files in its bundle."""

    __tablename__ = "tasks"
    __table_args__ = (Index(None, "status", "attempt"), Index(None, "bundle", "step"))

    batch: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    """The same for the tasks that were queued together."""
    number: Mapped[int] = mapped_column(primary_key=True)
    bundle: Mapped[int] = mapped_column(BigInteger, ForeignKey("bundles.id", ondelete="CASCADE"))
    attempt: Mapped[int] = mapped_column(BigInteger)
    """The `bundle` of the attempt at the job that queued it. Once that is over, nobody runs it."""
    step: Mapped[str]
    task: Mapped[str]
    status: Mapped[Literal["queued", "running", "succeeded"]] = mapped_column(Text, default="queued")
    attempts: Mapped[int] = mapped_column(default=0)
    holder: Mapped[int | None] = mapped_column(BigInteger)
    """New for each claim, so it tells the current one from a stale one."""
    due_at: Mapped[float | None]
    """When its lease lapses. The job's own process needs none beside the job's."""
    answer: Mapped[str | None]


class Upload(Owned):
    """A file, or several, and one way of reading it. It never changes, so nor does its jobs' meaning."""

    __tablename__ = "datasets"
    __table_args__ = (_by_owner(),)
    __mapper_args__ = {"polymorphic_on": "kind"}

    kind: Mapped[str]
    parent_id: Mapped[str | None] = mapped_column(ForeignKey("datasets.id", ondelete="SET NULL"), index=True)
    root_id: Mapped[str | None]
    """Of a version: the dataset that it descends from through all its parents, even if that is deleted."""
    first_reading_id: Mapped[str | None] = mapped_column(index=True)
    """Of a reading that replaces another: the first of them all, even if that is deleted."""
    name: Mapped[str]
    bundle: Mapped[int] = mapped_column(BigInteger, ForeignKey("bundles.id"), unique=True)
    upload: Mapped[Json]
    """A `StoredFile`. For a version, it holds only the transactions to append or delete."""
    size: Mapped[Size]

    read_job: Mapped[Job] = relationship(
        primaryjoin=f"and_(Job.dataset_id == Upload.id, Job.kind == '{READ}')",
        lazy="joined",
        innerjoin=True,
        viewonly=True,
    )

    @property
    def lineage(self) -> str:
        """The same for a dataset and all its versions."""
        return self.root_id or self.id

    @property
    def first_reading(self) -> str:
        """The same for a dataset and the readings that replace it."""
        return self.first_reading_id or self.id

    @property
    def status(self) -> DatasetStatus:
        if self.read_job.status in ACTIVE:
            return "reading"
        return "ready" if self.read_job.status == "succeeded" else "failed"

    @property
    def file(self) -> Json | None:
        """The `StoredFile` with all its transactions. A version has one only when it is ready."""
        return self.read_job.output if self.read_job.spec.get("action") else self.upload


class Dataset(Upload):
    """An upload of transactions."""

    __mapper_args__ = {"polymorphic_identity": "dataset"}


class Catalogue(Upload):
    """An upload of products. Jobs use the owner's newest."""

    __mapper_args__ = {"polymorphic_identity": "catalogue"}


class Draft(Owned):
    """The choices made so far for a file. Its id is the `first_reading` of the file's datasets."""

    __tablename__ = "drafts"

    content: Mapped[Json]


class Folder(Owned):
    """A dataset whose files are still arriving. Once it is complete, the dataset takes over its bundle."""

    __tablename__ = "folders"
    __table_args__ = (_by_owner(),)

    name: Mapped[str]
    bundle: Mapped[int] = mapped_column(BigInteger, ForeignKey("bundles.id"), unique=True)
    sha256: Mapped[str | None]
    """The digest that its files must have together."""
    opened_by: Mapped[str]
    updated_at: Mapped[Created]
    files: Mapped[int] = mapped_column(default=0)
    size: Mapped[Size]


class NamedFile(Base):
    """One of the files of a folder or a dataset."""

    __tablename__ = "files"

    bundle: Mapped[int] = mapped_column(
        BigInteger, ForeignKey("bundles.id", ondelete="CASCADE"), primary_key=True
    )
    name: Mapped[str] = mapped_column(primary_key=True)
    blob: Mapped[str]
    """Its name in the bundle, which says nothing of the owner's."""
    size: Mapped[Size]
    sha256: Mapped[str]


class ResultRow(Base):
    """A row of a long list in a bundle. It has no foreign key, whose check would slow bulk inserts."""

    __abstract__ = True
    __table_args__ = {"sqlite_with_rowid": False}

    bundle: Mapped[int] = mapped_column(BigInteger, primary_key=True, sort_order=-1)
    position: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class ItemRow(ResultRow):
    __tablename__ = "items"

    item: Mapped[str]
    folded: Mapped[str]
    """The name without case, for searches."""
    count: Mapped[int]


class ProductRow(ResultRow):
    __tablename__ = "products"

    item: Mapped[str]
    name: Mapped[str]
    folded: Mapped[str]
    """Both without case, for searches."""


class RuleRow(ResultRow):
    __tablename__ = "rules"

    id: Mapped[str]
    antecedent: Mapped[str]
    """A JSON list with an item on each line, so that a text search finds whole items."""
    consequent: Mapped[str]
    count: Mapped[int]
    support: Mapped[float]
    confidence: Mapped[float]
    lift: Mapped[float]
    leverage: Mapped[float]
    conviction: Mapped[float]
    """Infinite for a rule that always holds."""
    link: Mapped[float | None]
    """Null for all of a job's rules, or for none."""


class EditRow(ResultRow):
    __tablename__ = "edits"

    transaction: Mapped[int]
    key: Mapped[str | None]
    action: Mapped[str]
    item: Mapped[str]
    to_transaction: Mapped[int | None]
    to_key: Mapped[str | None]
