"""Answers about many episodes: lists, leaderboards and analytics."""
