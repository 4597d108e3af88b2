"""Plays scripted shortcuts against tasks, to show whether any is paid. See `running.audit`."""
