"""Each chain of releases gets a recipient. Policies get versions, and an upload may be a catalogue."""

import secrets
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_DEFAULT = "default"
_NEW_JOB_COLUMNS: dict[str, Any] = {
    "recipient_id": sa.Text,
    "policy_version": sa.Integer,
    "catalogue_id": sa.Text,
    "submitted_by": sa.Text,
    "approved_by": sa.Text,
    "approved_at": sa.Double,
    "released_at": sa.Double,
    "basis": sa.JSON(none_as_null=True),
}


def upgrade() -> None:
    old_releases = op.get_bind().execute(sa.text("SELECT * FROM releases ORDER BY created_at DESC")).all()
    op.drop_table("releases")
    recipients, releases = _create_tables()
    for name, kind in _NEW_JOB_COLUMNS.items():
        op.add_column("jobs", sa.Column(name, kind))
    op.add_column("jobs", sa.Column("names_recipient", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("policies", sa.Column("version", sa.Integer, nullable=False, server_default="1"))
    op.add_column("datasets", sa.Column("kind", sa.Text, nullable=False, server_default="dataset"))
    op.add_column("events", sa.Column("detail", sa.Text))
    op.execute("INSERT INTO policy_versions SELECT id, 1, spec, updated_at, NULL FROM policies")
    op.execute(
        "UPDATE jobs SET policy_version = 1 WHERE created_at >= "
        "(SELECT updated_at FROM policies WHERE policies.id = jobs.policy_id)"
    )
    _assign_recipients(old_releases, recipients, releases)


def _owned() -> list[sa.Column[Any]]:
    return [
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, sa.ForeignKey("owners.id"), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    ]


def _create_tables() -> tuple[sa.Table, sa.Table]:
    op.create_table(
        "policy_versions",
        sa.Column("policy_id", sa.Text, sa.ForeignKey("policies.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("spec", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("created_by", sa.Text),
    )
    op.create_table(
        "products",
        sa.Column("bundle", sa.BigInteger, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("item", "name", "folded")),
        sqlite_with_rowid=False,
    )
    recipients = op.create_table(
        "recipients",
        *_owned(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("policy_id", sa.Text),
        sa.Column("requires_approval", sa.Boolean, nullable=False),
    )
    op.create_index("ix_recipients_owner_id_name", "recipients", ["owner_id", "name"], unique=True)
    releases = op.create_table(
        "releases",
        *_owned(),
        sa.Column(
            "recipient_id", sa.Text, sa.ForeignKey("recipients.id", ondelete="CASCADE"), nullable=False
        ),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("dataset_id", "lineage")),
        *(sa.Column(name, sa.Text) for name in ("policy_id", "sha256", "released_by", "approved_by")),
        sa.Column("policy_version", sa.Integer),
        sa.Column("builds_on", sa.JSON, nullable=False),
        sa.Column("fetched_at", sa.Double),
        sa.Column("bundle", sa.BigInteger, sa.ForeignKey("bundles.id"), unique=True),
        sa.Column("size", sa.BigInteger, nullable=False),
    )
    op.create_index("ix_releases_owner_id_created_at", "releases", ["owner_id", "created_at"])
    op.create_index("ix_releases_recipient_id", "releases", ["recipient_id"])
    return recipients, releases


def _assign_recipients(old_releases: Any, recipients: sa.Table, releases: sa.Table) -> None:
    connection = op.get_bind()
    query = sa.text(
        "SELECT id, owner_id, created_at, policy_id, policy_version, based_on, output "
        "FROM jobs WHERE kind = 'sanitize'"
    ).columns(output=sa.JSON)
    jobs = {job.id: job for job in connection.execute(query)}
    chains = _Chains(recipients, jobs, old_releases)
    # The earliest event of each kind is the last to be entered here.
    events = (
        "SELECT * FROM events WHERE action IN ('job.created', 'output.downloaded') ORDER BY created_at DESC"
    )
    firsts = {
        (event.action, event.target, event.actor.startswith("link_")): event
        for event in connection.execute(sa.text(events))
    }
    for old in old_releases:
        job = jobs.get(old.id)
        downloaded, fetched = (
            firsts.get(("output.downloaded", old.id, by_link)) for by_link in (False, True)
        )
        added = {
            "recipient_id": chains.recipient_of(old),
            "policy_version": job and job.policy_version,
            "sha256": job and job.output and job.output["sha256"],
            "released_by": downloaded and downloaded.actor,
            "fetched_at": fetched and fetched.created_at,
        }
        connection.execute(releases.insert().values(**old._mapping, **added, builds_on=[], size=0))
    change = (
        "UPDATE jobs SET recipient_id = :recipient, submitted_by = :key, released_at = :at WHERE id = :id"
    )
    released_at = {old.id: old.created_at for old in old_releases}
    for job in jobs.values():
        created = firsts.get(("job.created", job.id, False))
        values = {"recipient": chains.recipient_of(job), "key": created and created.actor}
        connection.execute(sa.text(change), {"id": job.id, "at": released_at.get(job.id), **values})


class _Chains:
    """A policy's chain becomes a recipient with that policy.

    A chain without one goes to the default recipient, where the next job that names nobody will find it.
    Only if a dataset had several such chains, for several partners, do the older ones get their own.
    """

    def __init__(self, table: sa.Table, jobs: dict[str, Any], releases: Any) -> None:
        self._table, self._jobs, self._rows = table, jobs, {**{row.id: row for row in releases}, **jobs}
        self._policy_names = {
            row.id: row.name for row in op.get_bind().execute(sa.text("SELECT id, name FROM policies"))
        }
        self._released_policies = {release.policy_id for release in releases} & set(self._policy_names)
        self._ids: dict[tuple[str, str], str] = {}
        self._names: set[tuple[str, str]] = set()
        newest: dict[str, Any] = {}
        self._older_roots = set()
        for release in releases:
            root = self._root(release)
            if root.policy_id is None and root.id in jobs:
                latest = newest.setdefault(release.lineage, root)
                if (latest.output or {}).get("sha256") != (root.output or {}).get("sha256"):
                    self._older_roots.add(root.id)

    def recipient_of(self, row: Any) -> str:
        root = self._root(row)
        if root.policy_id in self._released_policies:
            return self._recipient(root, root.policy_id, self._policy_names[root.policy_id], root.policy_id)
        if root.id in self._older_roots:
            return self._recipient(root, root.id, f"Recipient of {root.id}", None)
        return self._recipient(root, _DEFAULT, _DEFAULT, None)

    def _root(self, row: Any) -> Any:
        """The nearest release in its chain that has a policy, or else the first."""
        row = self._rows[row.id]
        while row.policy_id is None and row.id in self._jobs and self._jobs[row.id].based_on in self._rows:
            row = self._rows[self._jobs[row.id].based_on]
        return row

    def _recipient(self, root: Any, chain: str, name: str, policy_id: str | None) -> str:
        key = root.owner_id, chain
        if key not in self._ids:
            choices = (f"{name} ({number})" if number > 1 else name for number in count(1))
            name = next(
                choice
                for choice in choices
                if (root.owner_id, choice) not in self._names and (choice == _DEFAULT) == (chain == _DEFAULT)
            )
            self._names.add((root.owner_id, name))
            self._ids[key] = f"rcp_{secrets.token_hex(12)}"
            fields = {"owner_id": root.owner_id, "created_at": root.created_at, "policy_id": policy_id}
            insert = self._table.insert().values(
                id=self._ids[key], name=name, requires_approval=False, **fields
            )
            op.get_bind().execute(insert)
        return self._ids[key]
