"""Sums and splits amounts in cents."""


def balance(entries):
    total = 0
    for kind, cents in entries:
        total += cents if kind == "credit" else -cents
    return total


def label(cents):
    sign = "-" if cents < 0 else ""
    return f"{sign}{abs(cents) // 100}.{abs(cents) % 100:02}"


def split(cents, people):
    if people < 1:
        raise ValueError("somebody must pay")
    share, rest = divmod(cents, people)
    return [share + (index < rest) for index in range(people)]
