"""The service, from Python. Free of heavy imports, so that a pipeline need not load the miner."""

from ruleveil.client.api import Client
from ruleveil.client.errors import Outage, Refused
from ruleveil.client.resources import Catalogue, Dataset, Job, Policy, Recipient, Release

__all__ = ["Catalogue", "Client", "Dataset", "Job", "Outage", "Policy", "Recipient", "Refused", "Release"]
