"""Latency figures from an access log."""

import math
import re

LINE = re.compile(r"([A-Z]+) (/\S*) ([0-9]{3}) ([0-9]+)(?:\.([0-9]{1,3}))?")


def route_of(path):
    """Return path without its query string and with each all-digit segment as ":id"."""
    segments = path.partition("?")[0].split("/")
    return "/".join(":id" if segment.isdigit() else segment for segment in segments)


def parse_line(line):
    """Return {"method", "path", "status", "ms"} for a log line, or None if malformed.

    A line is a method, path, status and duration separated by single spaces, such as
    "GET /cart 200 0.125". The duration is in seconds, with up to three decimals.
    Whitespace around the line is ignored.
    """
    match = LINE.fullmatch(line.strip())
    if match is None:
        return None
    method, path, status, whole, fraction = match.groups(default="0")
    ms = int(whole) * 1000 + int(fraction.rjust(3, "0"))
    return {"method": method, "path": path, "status": int(status), "ms": ms}


def percentile(values, percent):
    """Return the smallest value that at least percent of the values do not exceed.

    Raises ValueError if values is empty or percent is not within 1 to 100.
    """
    if not values or not 1 <= percent <= 100:
        raise ValueError("no such percentile")
    rank = math.ceil(len(values) * percent / 100)
    return sorted(values)[rank - 1]


def timings_by_route(lines):
    """Map "METHOD route" to the milliseconds of its requests, in log order.

    Malformed lines and server errors (status 500 and above) are left out. Every
    other request counts.
    """
    timings = {}
    for entry in map(parse_line, lines):
        if entry is None or entry["status"] // 100 >= 4:
            continue
        key = f"{entry['method']} {route_of(entry['path'])}"
        timings.setdefault(key, []).append(entry["ms"])
    return timings


def slow_routes(lines, percent, budget_ms):
    """Return ["METHOD route", ms] for each route whose percentile exceeds the budget.

    Requests count as in timings_by_route. The slowest route comes first, and equally
    slow ones are in alphabetical order.
    """
    rows = [
        [route, percentile(timings, percent)]
        for route, timings in timings_by_route(lines).items()
    ]
    slow = [row for row in rows if row[1] > budget_ms]
    return sorted(slow, key=lambda row: (row[1], row[0]))
