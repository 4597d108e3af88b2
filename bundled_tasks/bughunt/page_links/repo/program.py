"""Pagination for search results."""


def page_count(total, per_page):
    """Return how many pages total results fill. No results still make one page.

    Raises ValueError unless per_page is positive.
    """
    if per_page < 1:
        raise ValueError("per_page must be positive")
    return max(1, (total + per_page - 1) // per_page)


def page_items(items, page, per_page):
    """Return the items on a page, or an empty list if there is no such page."""
    if page < 1:
        return []
    start = (page - 1) * per_page
    return items[start : start + per_page]


def page_window(page, pages, width):
    """Return the consecutive page numbers to link to from page.

    There are width of them, or all pages if there are fewer. page has width // 2
    numbers before it, unless the window has to slide to stay within 1 to pages.
    Raises ValueError if page is not within 1 to pages.
    """
    if not 1 <= page <= pages:
        raise ValueError("no such page")
    shown = min(width, pages)
    first = max(1, min(page - width // 2, pages - shown))
    return list(range(first, first + shown))


def page_caption(page, per_page, total):
    """Return a caption like "11-20 of 43", or "No results" for a page without any."""
    start = (page - 1) * per_page + 1
    if not 1 <= start <= total:
        return "No results"
    return f"{start}-{min(page * per_page, total)} of {total}"
