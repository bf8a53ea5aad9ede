"""A cached property that threads can share."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

_computing: dict[tuple[int, str], Any] = {}
"""A lock for each value that is being worked out. An instance that held its own could not be copied."""


class _CachedProperty:
    """A thread that wants the value while another works it out waits for that.

    Python's own has one lock for all instances in 3.11, and none from 3.12 on.
    """

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        name, known = self._compute.__name__, vars(instance)
        with _computing.setdefault((id(instance), name), threading.RLock()):
            try:
                if name not in known:
                    known[name] = self._compute(instance)
                return known[name]
            finally:
                _computing.pop((id(instance), name), None)


if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:
    cached_property = _CachedProperty
