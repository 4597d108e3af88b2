"""The agent's own `pytest`, in a fork of a warm interpreter that passes for a new one."""
