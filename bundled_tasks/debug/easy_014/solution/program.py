def count_routes(floor):
    """Count the routes from the top-left to the bottom-right cell of a floor plan.

    floor is a list of equally long strings in which "." is open and "#" is a
    shelf. A route moves right or down and uses only open cells, its two ends
    included. A plan without cells has no routes.
    """
    if not floor or not floor[0]:
        return 0
    routes = [1] + [0] * (len(floor[0]) - 1)
    for row in floor:
        for column, cell in enumerate(row):
            if cell == "#":
                routes[column] = 0
            elif column > 0:
                routes[column] += routes[column - 1]
    return routes[-1]
