"""Steps that a helper's process can import. Their paths are text, since a `Path` names a stored input."""

import os
import signal
import time
from pathlib import Path

from ruleveil.errors import NotHidden


def shout(text):
    return text.upper(), os.getpid()


def refuse(number):
    if number >= 2:
        raise NotHidden(f"part {number}", {"part": number})
    return number


def elsewhere(step, home, signals, task):
    """Has a helper run the step: the process `home` waits until one has begun."""
    if os.getpid() != home:
        Path(signals, f"began-{os.getpid()}").touch()
    while not any(Path(signals).glob("began-*")):
        time.sleep(0.01)
    return step(task)


def die_unless(home, task):
    if os.getpid() != home:
        os.kill(os.getpid(), signal.SIGKILL)
    return task


def hold(gate, text):
    while not Path(gate).exists():
        time.sleep(0.01)
    return text


def break_with(text, task):
    raise ValueError(text)
