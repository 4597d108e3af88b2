"""The actions, git checkout and observations of the kinds that work on a repository."""
