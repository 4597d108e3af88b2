def rank_players(scores):
    """Return a [rank, name] row for each player, highest score first.

    scores maps names to points. Players with equal points share a rank and
    are listed by name. A rank is one more than the number of players with
    more points.
    """
    ordered = sorted(scores.items(), key=lambda entry: (-entry[1], entry[0]))
    rows = []
    rank = 0
    previous = None
    for name, points in ordered:
        if points != previous:
            rank = len(rows) + 1
            previous = points
        rows.append([rank, name])
    return rows
