def normalise_path(path):
    """Return the shortest equivalent of a slash-separated path.

    Repeated and trailing slashes and "." segments are dropped, and ".." cancels
    the name before it. With no name to cancel, ".." is dropped from an absolute
    path and kept in a relative one. If nothing is left, the result is "/" for
    an absolute path and "." for a relative one.
    """
    absolute = path.startswith("/")
    kept = []
    for segment in path.split("/"):
        if segment in ("", "."):
            continue
        if segment != "..":
            kept.append(segment)
        elif kept:
            kept.pop()
        elif not absolute:
            kept.append(segment)
    joined = "/".join(kept)
    return "/" + joined if absolute else joined
