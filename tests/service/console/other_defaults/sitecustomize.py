"""With this folder on PYTHONPATH, Python runs this first, and a service builds on the changed models."""

from annotated_types import Ge, Le

from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.spec import SanitizeSpec

margin, bins = SanitizeSpec.model_fields["margin"], ReadOptions.model_fields["bins"]
margin.default, margin.metadata = 0.17, [Ge(0.02), Le(0.3)]
bins.default, bins.metadata = 7, [Ge(2), Le(9)]
SanitizeSpec.model_fields["hider"].default = "fhsar"
for model in (ReadOptions, Summary, SanitizeSpec):
    model.model_rebuild(force=True)
