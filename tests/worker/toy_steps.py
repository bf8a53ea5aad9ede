"""Steps that a helper's process can import."""

import os
import signal
import time

from ruleveil.errors import NotHidden


def shout(files, name):
    files.draft(f"loud-{name}").write_text(files.fetch(name).read_text().upper())
    files.keep(f"loud-{name}")
    return os.getpid()


def read(files, name):
    return files.fetch(name).read_text()


def noted(log, files, name):
    with log.open("a") as file:
        print(name, file=file)
    return read(files, name)


def refuse(files, number):
    if number >= 2:
        raise NotHidden(f"part {number}", {"part": number})
    return number


def elsewhere(step, home, signals, files, task):
    """Has a helper run the step: the process `home` waits until one has begun."""
    if os.getpid() != home:
        (signals / f"began-{os.getpid()}").touch()
    while not any(signals.glob("began-*")):
        time.sleep(0.01)
    return step(files, task)


def die_unless(home, files, task):
    if os.getpid() != home:
        os.kill(os.getpid(), signal.SIGKILL)
    return task


def hold(gate, files, name):
    text = read(files, name)
    while not gate.exists():
        time.sleep(0.01)
    return text


def break_with(text, files, task):
    raise ValueError(text)
