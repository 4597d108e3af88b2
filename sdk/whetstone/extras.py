"""Checks that an optional part of the distribution is installed, and says how to install it."""

from __future__ import annotations

import json
import re
import shlex
from importlib import metadata

from whetstone.errors import WhetstoneError

DISTRIBUTION = "whetstone-rl"


def require_extra(extra: str) -> None:
    for requirement in metadata.requires(DISTRIBUTION) or ():
        if re.search(rf"extra == ['\"]{extra}['\"]", requirement):
            name = re.split(r"[^\w.-]", requirement)[0]
            if not any(metadata.distributions(name=name)):
                raise WhetstoneError(
                    f"this needs the `{extra}` extra ({name} is missing)."
                    f" Install it with: pip install {_install_arguments(extra)}"
                )


def _install_arguments(extra: str) -> str:
    """The project is on no registry, so the advice names the place that this copy came from."""
    record = metadata.distribution(DISTRIBUTION).read_text("direct_url.json")
    origin = json.loads(record or "{}")
    url = origin.get("url", "PATH_OR_GIT_URL")
    if vcs := origin.get("vcs_info"):
        url = url.replace("file:///", "file://localhost/")  # Older pips insist on a host.
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
    return editable + shlex.quote(f"{DISTRIBUTION}[{extra}] @ {url}")
