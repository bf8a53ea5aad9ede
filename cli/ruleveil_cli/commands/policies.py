"""`ruleveil policies`."""

import json
from typing import Annotated

import typer

from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.schemas.merge import Fields
from ruleveil_cli.options import with_service, with_spec
from ruleveil_cli.service_access import Service
from ruleveil_cli.terminal import record, say

app = typer.Typer(name="policies", help="Save the specs that bind releases.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The policy's name or id.")]


@app.command()
@with_service
@with_spec
def save(name: Name, *, fields: Fields, service: Service) -> None:
    """Save a spec as a policy, or as the next version of the one with this name. It replaces all of it."""
    if not fields.get("sensitive"):
        raise InvalidSpec("a policy needs a secret: give --hide-products, --hide, or a --spec that has one")
    client = service.client
    try:
        old = client.policy(name)
    except RuleveilError as error:
        if error.code != "not_found" or name.startswith("pol_"):
            raise
        say(f"Saved version 1 of {name} ({client.create_policy(name, fields).id}).")
        return
    new = client.update_policy(old, fields)
    if new.version == old.version:
        say(f"Nothing has changed since version {new.version} of {new.name} ({new.id}).")
        return
    say(f"Saved version {new.version} of {new.name} ({new.id}).")
    for mark in old.spec["sensitive"]:
        if mark not in new.spec["sensitive"]:
            say(f"No longer secret: {json.dumps(mark, ensure_ascii=False)}", "yellow")
    if dropped := [field for field in old.spec if field not in new.spec]:
        say(f"No longer set: {', '.join(dropped)}.", "yellow")


@app.command("list")
@with_service
def list_policies(*, service: Service) -> None:
    """Print a line for each policy, with tabs between its id, name and version."""
    for policy in service.client.policies():
        record(policy.id, policy.name, policy.version)


@app.command()
@with_service
def show(name: Name, *, service: Service) -> None:
    """Print a policy's spec as JSON, which --spec can read."""
    typer.echo(json.dumps(service.client.policy(name).spec, indent=2))


@app.command()
@with_service
def delete(name: Name, *, service: Service) -> None:
    """Erase a policy and its versions. Its recipients then need another."""
    policy = service.client.policy(name)
    service.client.delete(policy)
    say(f"Deleted {policy.name} ({policy.id}).")
