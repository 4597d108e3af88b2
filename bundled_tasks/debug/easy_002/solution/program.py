import re
import unicodedata


def slugify(title, max_length):
    """Turn a title into a URL slug of at most max_length characters.

    Accents are removed and other non-ASCII characters dropped. Letters become
    lower case, and each run of anything but letters and digits becomes one
    hyphen. The slug is then cut to max_length (at least 1), even mid-word.
    It never starts or ends with a hyphen, and may be empty.
    """
    decomposed = unicodedata.normalize("NFKD", title)
    plain = decomposed.encode("ascii", "ignore").decode()
    slug = re.sub(r"[^a-z0-9]+", "-", plain.lower())
    return slug.lstrip("-")[:max_length].rstrip("-")
