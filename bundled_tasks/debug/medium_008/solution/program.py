from collections import defaultdict, deque


def rejected_requests(requests, limit, window):
    """Return the indexes of the requests that a per-client rate limit rejects.

    requests holds [second, client] pairs in time order. A request is rejected
    if its client already has limit accepted requests that are less than window
    seconds old. Rejected requests use none of the allowance.
    Raise ValueError if limit or window is below 1.
    """
    if limit < 1 or window < 1:
        raise ValueError("limit and window must be positive")
    history = defaultdict(deque)
    rejected = []
    for index, (second, client) in enumerate(requests):
        recent = history[client]
        while recent and second - recent[0] >= window:
            recent.popleft()
        if len(recent) >= limit:
            rejected.append(index)
        else:
            recent.append(second)
    return rejected
