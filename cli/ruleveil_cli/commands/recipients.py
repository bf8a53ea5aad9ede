"""`ruleveil recipients`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ruleveil.errors import InvalidSpec
from ruleveil_cli.options import given, with_service
from ruleveil_cli.service_access import Service
from ruleveil_cli.terminal import moment, plural, record, say

if TYPE_CHECKING:
    from ruleveil.client import Recipient

app = typer.Typer(
    name="recipients", help="Say who gets releases, and see what each has.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(help="The recipient's name or id.")]
Policy = Annotated[str | None, typer.Option(help="The name or id of the policy that binds its jobs.")]
Destination = Annotated[
    str | None, typer.Option(help="The location to deliver its releases to; see `ruleveil feeds locations`.")
]
_APPROVAL = "Whether a second key must approve each release."


@app.command()
@with_service
def create(
    name: Annotated[str, typer.Argument(help="What --recipient will call it.")],
    policy: Policy = None,
    approval: Annotated[bool, typer.Option(help=_APPROVAL)] = False,
    destination: Destination = None,
    *,
    service: Service,
) -> None:
    """Add a recipient. Each release for it builds on all that it was sent."""
    made = service.client.create_recipient(name, policy, requires_approval=approval, destination=destination)
    _describe(made, service)


@app.command()
@with_service
def change(
    name: Name,
    rename: Annotated[str | None, typer.Option(help="Its new name.")] = None,
    policy: Policy = None,
    no_policy: Annotated[bool, typer.Option("--no-policy", help="Free it from its policy.")] = False,
    approval: Annotated[bool | None, typer.Option(help=_APPROVAL)] = None,
    destination: Destination = None,
    no_destination: Annotated[bool, typer.Option("--no-destination", help="End its deliveries.")] = False,
    *,
    service: Service,
) -> None:
    """Change a recipient, and keep its history."""
    if policy is not None and no_policy:
        raise InvalidSpec("choose one of --policy and --no-policy")
    if destination is not None and no_destination:
        raise InvalidSpec("choose one of --destination and --no-destination")
    changes = given(name=rename, policy=policy, requires_approval=approval, destination=destination)
    if no_destination:
        changes["destination"] = None
    if no_policy:
        changes["policy"] = None
    if not changes:
        raise InvalidSpec(
            "give --rename, --policy, --no-policy, --approval, --no-approval, --destination "
            "or --no-destination"
        )
    _describe(service.client.update_recipient(name, **changes), service)


@app.command("list")
@with_service
def list_recipients(*, service: Service) -> None:
    """Print a line for each recipient, with tabs between its id, name, policy, approval and destination."""
    policies = {policy.id: policy.name for policy in service.client.policies()}
    for recipient in service.client.recipients():
        policy = recipient.policy and policies.get(recipient.policy, "(deleted)")
        approval = "approval" if recipient.requires_approval else None
        record(recipient.id, recipient.name, policy, approval, recipient.destination)


@app.command()
@with_service
def releases(name: Name, *, service: Service) -> None:
    """Print a line for each release, newest first: its job, time, policy version, approver and SHA-256.

    Then come the upload's name, how far it was downloaded, and the state and folder of its delivery.
    """
    for release in service.client.releases(name):
        record(
            release.id,
            moment(release.created_at),
            release.policy_version,
            release.approved_by,
            release.sha256,
            release.dataset_name,
            release.download,
            release.delivery and release.delivery.status,
            release.delivery and release.delivery.folder,
        )


@app.command()
@with_service
def delete(
    name: Name,
    forget_releases: Annotated[
        bool, typer.Option("--forget-releases", help="Do it even if it has been sent something.")
    ] = False,
    *,
    service: Service,
) -> None:
    """Erase a recipient, its jobs and the record of all that it was sent."""
    recipient = service.client.recipient(name)
    if not forget_releases and (sent := len(list(service.client.releases(recipient)))):
        raise InvalidSpec(
            f"{recipient.name} holds {plural(sent, 'release')}, which a later copy could undo once the "
            "service has forgotten them; to go on, add --forget-releases"
        )
    service.client.delete(recipient)
    say(f"Deleted {recipient.name} ({recipient.id}).")


def _describe(recipient: "Recipient", service: Service) -> None:
    names = {policy.id: f"the policy {policy.name}" for policy in service.client.policies()}
    policy = names.get(recipient.policy, "a policy that was deleted") if recipient.policy else "no policy"
    approval = "needs" if recipient.requires_approval else "needs no"
    say(f"{recipient.name} ({recipient.id}) has {policy}, and {approval} approval.")
    if recipient.destination:
        say(f"Its releases are delivered to {recipient.destination}.")
