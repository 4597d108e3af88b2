"""`whetstone tasks import`: JSON Lines of function tasks in, a pack of verified debug tasks out."""
