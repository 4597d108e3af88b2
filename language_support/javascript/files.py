"""Which of a JavaScript or TypeScript project's files are what, by their paths."""

from __future__ import annotations

import re

_SUFFIX = r"\.[cm]?[jt]sx?\Z"
_CODE = re.compile(_SUFFIX)
_TEST = re.compile(
    rf"(^|/)((tests?|specs?|__tests__|__(mocks|fixtures|snapshots)__|test[-_]?(utils|helpers|data))/"
    rf"|([^/]*[._-](test|spec|test-d)|tests?|test-[^/]*){_SUFFIX})"
)
_CONFIGURATION = re.compile(
    r"(^|/)node_modules(/|\Z)|(^|/)("
    r"(jest|vitest|vite|babel|mocha|karma|swc)([.-][\w-]+)*[.-](config|conf|setup|workspace|preset)\b"
    r"[^/]*|(setup-?[Tt]ests?|setup-?[Jj]est|test-?[Ss]etup)\.[^/]*"
    r"|\.(mocharc|babelrc|swcrc|npmrc|nycrc|c8rc|yarnrc|pnp)\b[^/]*|mocha\.opts|[tj]sconfig[^/]*\.json"
    r"|package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml"
    r")\Z"
)
_LITTER = re.compile(r"(^|/)(\.nyc_output|node_modules/\.[\w-]+)/|^coverage/|\.tsbuildinfo\Z")
_QUOTED = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\\n])*)\1""")


def is_code(path: str) -> bool:
    return bool(_CODE.search(path))


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.search(path))


def is_litter(path: str) -> bool:
    return bool(_LITTER.search(path))


def defined_names(source: bytes) -> set[str]:
    """Any string may be the title of a test."""
    found = _QUOTED.findall(source.decode(errors="replace"))
    return {re.sub(r"\\(.)", r"\1", text) for _, text in found}
