"""Each release has a folder here, which `record.py` wrote and which never changes."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
