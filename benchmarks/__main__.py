"""Runs the benchmarks one after another, each in a process of its own."""

import argparse
import subprocess
import sys
import time

# Each one's arguments in a quick run, or None to leave it out; and in a slow one.
BENCHMARKS: dict[str, tuple[str | None, str]] = {
    "links": ("baskets retail mushrooms", ""),
    "holes": ("shared", ""),
    "columns": ("--files 70", ""),
    "traces": ("", ""),
    "buyer": ("--no-chain", ""),
    "hiding": ("--tables baseline gap", ""),
    "published": ("", ""),
    "mining": ("--no-mlxtend", ""),
    "reading": ("", ""),
    "sharing": ("", ""),
    "scale": ("", ""),
    "load": ("", ""),
    "parts": ("--columns", "--columns --lines 10000000 100000000"),
    "operations": (None, ""),
    "discovery": (None, ""),
    "workers": (None, ""),
    "recipients": (None, ""),
    "feed": (None, ""),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slow", action="store_true", help="add the tables that take many minutes each")
    is_slow, failed, first = parser.parse_args().slow, [], time.monotonic()
    for name, both in BENCHMARKS.items():
        if (arguments := both[is_slow]) is not None:
            print(f"\n## {name}\n", flush=True)
            start = time.monotonic()
            if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments.split()]).returncode:
                failed.append(name)
            print(f"\n{name} took {time.monotonic() - start:.0f} s.", flush=True)
    print(f"\nAll took {(time.monotonic() - first) / 60:.0f} minutes.")
    sys.exit(f"These failed: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
