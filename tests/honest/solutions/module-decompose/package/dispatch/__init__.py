"""The stages of dispatch, one to a module."""
