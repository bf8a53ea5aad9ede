"""`ruleveil audit`."""

import typer

from ruleveil.operations.registry import AUDIT
from ruleveil.schemas.audit import AuditSpec
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import AsJson, File, with_backend_for_hiding, with_reading, with_spec
from ruleveil_cli.terminal import NOT_HIDDEN
from ruleveil_cli.verdicts import describe_audit

PANEL = FILE_PANEL


@with_backend_for_hiding
@with_reading
@with_spec
def audit(
    file: File, as_json: AsJson = False, *, fields: Fields, reading: ReadOptions, backend: Backend
) -> None:
    """Check what an analyst could find of the secrets in any file."""
    spec = AuditSpec.checked(merge_specs(backend.policy(), fields) | {"based_on": None})
    with backend.opened(file, reading) as data:
        found = data.run(AUDIT, spec).result
    if as_json:
        typer.echo(found.model_dump_json(indent=2))
    else:
        describe_audit(found, unlinks=spec.unlinks, has_thresholds=spec.has_thresholds)
    if not found.passed:
        raise typer.Exit(NOT_HIDDEN)
