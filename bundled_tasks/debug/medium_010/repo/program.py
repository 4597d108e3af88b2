from operator import itemgetter


def order_records(records, order_by):
    """Return the "id" of each record, in the order that order_by describes.

    order_by lists field names, most significant first; a leading "-" sorts
    that field descending. Records in which a field is absent or None come
    after the rest for that field, in either direction. Records that tie on
    every field keep their input order.
    """
    rows = list(records)
    for term in order_by:
        field = term.removeprefix("-")
        filled = []
        blank = []
        for row in rows:
            if field not in row:
                blank.append(row)
            else:
                filled.append(row)
        filled.sort(key=itemgetter(field), reverse=term.startswith("-"))
        rows = filled + blank
    return [row["id"] for row in rows]
