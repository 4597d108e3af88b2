def version_key(tag):
    major, minor, patch = tag.removeprefix("v").split(".")
    return int(major), minor, patch


def sort_releases(tags):
    """Return release tags from newest to oldest.

    A tag is "MAJOR.MINOR.PATCH", three whole numbers, with an optional leading
    "v". Tags for the same version keep their input order.
    """
    return sorted(tags, key=version_key, reverse=True)
