def segments(path):
    return [part for part in path.split("/") if part]


def descend(node, parts):
    if not parts:
        return node["route"]
    for key in (parts[0], None):
        if key in node["children"]:
            found = descend(node["children"][key], parts[1:])
            if found is not None:
                return found
    return None


def match_route(routes, path):
    """Return the route that serves a request path, with its parameters.

    Routes look like "/users/:id", where ":id" matches any one segment. Empty
    segments are ignored. Of the routes that match the whole path, the one with
    a fixed segment at the first place where they differ in kind wins; failing
    that, the one listed first. The result is {"route": ..., "params": {...}},
    or None if no route matches.
    """
    root = {"route": None, "children": {}}
    for route in routes:
        node = root
        for part in segments(route):
            key = None if part.startswith(":") else part
            node = node["children"].setdefault(key, {"route": None, "children": {}})
        if node["route"] is None:
            node["route"] = route
    route = descend(root, segments(path))
    if route is None:
        return None
    pairs = zip(segments(route), segments(path))
    params = {name[1:]: value for name, value in pairs if name.startswith(":")}
    return {"route": route, "params": params}
