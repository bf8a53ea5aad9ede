"""Several owners mine their joint data, and none shows its own. MPyC does all the cryptography."""

from importlib.util import find_spec
from pathlib import Path

from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.mining import Rules
from ruleveil.sharing.levels import rules_of
from ruleveil.sharing.party.network import Network
from ruleveil.sharing.party.session import PartyFailed, Session
from ruleveil.sharing.party.splits import ByColumns, ByRows

__all__ = ["PartyFailed", "Session", "mine_jointly"]


def mine_jointly(
    dataset: Dataset | None,
    session: Session,
    name: str,
    *,
    key: Path | None = None,
    timeout: float = 120,
    progress: Progress = silent,
) -> Rules:
    """Take part as `name`, with or without data. Every party gets the rules of the pooled data.

    `key` is the private key of this party's certificate. `timeout` is the longest silence to wait out.
    """
    if not find_spec("mpyc"):
        raise InvalidSpec("mining across owners needs MPyC: pip install 'ruleveil[party]'")
    split = (ByRows if session.split == "rows" else ByColumns)(dataset, session)
    progress("waiting", 0)
    with Network(session, name, key, timeout) as network:
        session.check_agreement(network.exchange(session.terms()))
        progress("counting", 0)
        itemsets = split.mine(network)
    return rules_of(itemsets, session)
