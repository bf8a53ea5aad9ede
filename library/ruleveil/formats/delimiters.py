"""Which character parts the cells of a text."""

import re
from collections import Counter

from ruleveil.errors import AmbiguousFile

_MARKS = "\t;,|"  # of two that fit equally, the earlier is the rarer within names and numbers
_QUOTED = r'(?<![^\s;,|])"[^"]*+(""[^"]*+)*+"'
_AFTER_ID = r"[^\t;,|:]*(\d: ?|: )(?!\d\d\b[\t;,|:])[^:]*"  # `T1: tea, jam`, but not a time of day
_LIST = r"""[\[{][^\[\]{}]*[\]}]|[\[({]['"].*['"],?[\])}]|\((\d+, ?)+\d*\)"""
_NEARLY_ALL = 0.9


def choose_delimiter(start: str) -> str:
    if declared := re.match(r'"?sep=([\t;,|])', start):
        return declared[1]
    start = re.sub(r"\A(\s*+[#%].*\n)++", "", start)
    lines = [line.strip(" ") for line in re.sub(_QUOTED, '""', start).splitlines() if line.strip()]
    labels = {line.partition(":")[0] for line in lines if re.fullmatch(_AFTER_ID, line)}
    if len(labels) > max(1, _NEARLY_ALL * len(lines)):
        return ":"
    holding = {mark: sum(mark in line.rstrip() for line in lines) for mark in _MARKS}
    if sum(bool(re.fullmatch(_LIST, line)) for line in lines) > len(lines) / 2:
        return min(";|\t", key=holding.__getitem__)  # a mark that leaves each line whole
    commonest = max(holding, key=holding.__getitem__)
    if not holding[commonest]:
        quoted = [line for line in lines[:-1] or lines if '""' in line]  # the last may be cut short
        return "," if set(quoted) == {'""'} else "\t" if "\t" in start else " "
    spaced = sum(line.count(" ") > 1 for line in lines)
    if holding[commonest] < (1 - _NEARLY_ALL) * spaced and spaced > len(lines) / 2:
        raise AmbiguousFile(
            f"spaces part most lines, but some hold {commonest!r}; set `delimiter` to one of them"
        )
    return next((mark for mark in _MARKS if _makes_columns(mark, lines)), commonest)


def _makes_columns(mark: str, lines: list[str]) -> bool:
    """Whether nearly all lines hold the mark equally often."""
    ((count, times),) = Counter(line.count(mark) for line in lines).most_common(1)
    return count > 0 and times >= _NEARLY_ALL * len(lines)
