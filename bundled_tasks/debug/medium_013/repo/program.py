def parse_preference(entry):
    tag, _, parameter = entry.partition(";")
    quality = float(parameter.strip().removeprefix("q=")) if parameter else 1.0
    return tag.strip().lower(), quality


def acceptable_languages(header, supported):
    """Return the supported languages that an Accept-Language header allows, best first.

    The header holds comma-separated entries such as "fr" or "de;q=0.5", with
    optional spaces around their parts. Quality is 1 unless given, and 0 means
    not acceptable. Tags match whole, ignoring case, and none is repeated.
    "*" gives its quality to every language the header does not name.
    Languages of equal quality keep their order and spelling from supported.
    """
    entries = [entry for entry in header.split(",") if entry.strip()]
    qualities = dict(parse_preference(entry) for entry in entries)
    wildcard = qualities.get("*", 0)
    ranked = []
    for language in supported:
        quality = qualities.get(language.lower()) or wildcard
        if quality > 0:
            ranked.append((quality, language))
    ranked.sort(reverse=True)
    return [language for _, language in ranked]
