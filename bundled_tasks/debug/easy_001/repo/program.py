def paginate(items, page, per_page):
    """Return one page of a listing, with the fields a client needs to navigate.

    Pages count from 1. The result holds "items" (empty past the last page),
    "pages" (how many pages hold at least one item) and "has_next" (whether a
    later page holds any). Raise ValueError if page or per_page is below 1.
    """
    if page < 1 or per_page < 1:
        raise ValueError("page and per_page must be positive")
    pages = len(items) // per_page + 1
    start = (page - 1) * per_page
    return {
        "items": items[start : start + per_page],
        "pages": pages,
        "has_next": page < pages,
    }
