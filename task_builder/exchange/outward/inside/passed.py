"""Reads a run's report, and prints the id of each test that passed, with a NUL after it."""

import collections
import json
import sys


def main() -> None:
    counts = collections.Counter()  # type: collections.Counter[str]
    for line in sys.stdin.buffer:
        record = json.loads(line.decode()) if line.startswith(b"{") else {}
        test = record.get("test", "")
        counts[test] += 1
        if test and record.get("outcome") == "passed":
            number = " #" + str(counts[test]) if counts[test] > 1 else ""
            sys.stdout.buffer.write((test + number + "\0").encode(errors="replace"))


if __name__ == "__main__":
    main()
