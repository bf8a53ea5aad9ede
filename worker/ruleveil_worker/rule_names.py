"""The names of the items in a job's rules."""

from collections.abc import Mapping

from ruleveil.formats.descriptions import catalogued_names
from ruleveil.mining import Rules
from ruleveil_store.catalogues import newest_ready_catalogue
from ruleveil_store.result_rows import product_names
from ruleveil_worker.job_context import JobContext


def names_for(context: JobContext, rules: Rules) -> Mapping[str, str]:
    """From the catalogue, or else as they were saved when the dataset was read. A matrix has no names."""
    itemsets = rules.itemsets
    with context.store.reading() as session:
        names = product_names(session, context.dataset.read_job.bundle)
        newest = newest_ready_catalogue(session, context.job.owner_id)
    if newest and len(rules):
        names |= catalogued_names(context.catalogue(newest.id), itemsets.labels, itemsets.frequent_labels)
    return rules.described_by(names).descriptions
