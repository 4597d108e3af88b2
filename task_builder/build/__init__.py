"""`whetstone tasks build`: real repositories in, verified tasks out."""
