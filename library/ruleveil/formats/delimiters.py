"""Which character parts the cells of a text."""

import re

import numpy as np

from ruleveil.errors import AmbiguousFile

_DELIMITERS = "\t;,|"


def choose_delimiter(start: str) -> str:
    if declared := re.match(r'"?sep=([\t;,|])', start):
        return declared[1]
    start = re.sub(r"\A(\s*+[#%].*\n)++", "", start)
    unquoted = re.sub(r'(?<![^\s;,|])"[^"]*+(""[^"]*+)*+"', "x", start)
    lines = [line.strip(" ") for line in unquoted.splitlines() if line.strip()]
    found = [mark for mark in _DELIMITERS if mark in unquoted]
    if not found:
        return "," if '"' in start and not any(" " in line for line in lines) else " "
    holding = {mark: sum(mark in line.rstrip() for line in lines) for mark in found}
    most = max(holding.values())
    if 10 * most < sum(line.count(" ") > 1 for line in lines) > len(lines) / 2:
        raise AmbiguousFile(
            f"spaces part most lines, but some hold {found[0]!r}; set `delimiter` to one of them"
        )
    likely = [mark for mark in found if 2 * holding[mark] >= most]
    return likely[0] if len(likely) == 1 else _steadiest(likely, lines[:1000])


def _steadiest(marks: list[str], lines: list[str]) -> str:
    """The mark that most lines hold equally often. In a tie, the one that is rarest within names."""

    def steadiness(mark: str) -> int:
        return int(np.bincount([line.count(mark) for line in lines])[1:].max(initial=0))

    return max(marks, key=steadiness)
