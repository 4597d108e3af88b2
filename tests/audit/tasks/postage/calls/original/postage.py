"""Prices a parcel in cents."""


def charge(total, member=False):
    is_small = total < 5000
    if is_small and not member:
        return total + 490
    return total


def label(name):
    return name.strip().title()
