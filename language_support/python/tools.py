"""The packages that the jail has beside the standard library."""

from __future__ import annotations

COMMANDS = ("coverage", "pytest", "radon", "ruff", "ty")
"""Each is a distribution, a module and a command."""
INSEPARABLE = frozenset({*COMMANDS, "pluggy", "iniconfig"})
"""The distributions of which a task's own copy would change how its tests are run."""
MODULES = INSEPARABLE | {"_pytest", "py", "packaging", "pygments", "mando", "colorama", "six"}
"""All that can be imported, with what the commands require."""
