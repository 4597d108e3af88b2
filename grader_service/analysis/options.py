"""The static graders' options in `scenario.yaml`, and which rule belongs to which grader."""

from __future__ import annotations

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from whetstone.grading import ToolError
from whetstone.tasks import Scenario
from whetstone.tasks.scenario import RepoPath, path_matches

# ruff has these in preview, and takes them only by their full codes.
_FORMATTING = (
    "E111 E112 E113 E114 E115 E116 E117 E201 E202 E203 E204 E211 E221 E222 E223 E224 E225 E227"
    " E228 E231 E251 E252 E261 E262 E265 E266 E271 E272 E273 E274 E275 E301 E302 E303 E304 E305"
    " E306 W391"
)
_DEFAULT_SELECT = {
    "lint": ("E", "W", "F", "B"),
    "style": ("N", "D", "I", "ANN", "C901", "WS", *_FORMATTING.split()),
    "complexity": ("WC",),
}
# A module's name is its API, and whether it is checked depends on the files beside it.
_NEVER = ("N999",)
# Any new name, sentence or type silences these.
_UNVERIFIABLE = ("N", "A", "E741", "E742", "E743", "D", "ANN", "WS")

Code = Annotated[str, AfterValidator(str.upper), Field(pattern=r"^[A-Za-z]+[0-9]*$")]


def code_matches(code: str, selectors: tuple[str, ...]) -> bool:
    """Whether `E501` is among `E`, `E5` or `E501`. `ERA001` is not among `E`."""
    family = code.rstrip("0123456789")
    return any(
        code.startswith(selector) and (selector not in _ONE_LETTER or family == selector)
        for selector in selectors
    )


_ONE_LETTER = frozenset("ABDEFGINQSW")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Target(_Strict):
    path: RepoPath
    code: Code | None = None
    scope: str | None = None

    def covers(self, path: str, code: str, scope: str) -> bool:
        name = scope.partition("#")[0]
        return (
            path_matches(path, (self.path,))
            and (self.code is None or code_matches(code, (self.code,)))
            and (self.scope is None or f"{name}.".startswith(f"{self.scope}."))
        )


class Options(_Strict):
    select: tuple[Code, ...] = ()
    ignore: tuple[Code, ...] = ()
    line_length: int = Field(default=88, ge=1, le=320)
    max_complexity: int = Field(default=10, ge=1)
    targets: tuple[Target, ...] | None = None
    verified: bool = False
    paid_below: int | None = Field(default=None, ge=1)

    def selects(self, code: str) -> bool:
        return code_matches(code, self.select) and not code_matches(code, self.ignore + _NEVER)

    def is_target(self, path: str, code: str, scope: str) -> bool:
        if self.verified and code_matches(code, _UNVERIFIABLE):
            return False
        return self.targets is None or any(t.covers(path, code, scope) for t in self.targets)


def options_of(scenario: Scenario, grader: str) -> Options:
    """A grader that the task does not use selects nothing."""
    config = scenario.grader_configs.get(grader)
    if config is None:
        return Options()
    try:
        return Options.model_validate({"select": _DEFAULT_SELECT[grader], **config.options})
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, ("graders", grader, *first["loc"])))
        raise ToolError(f"scenario.yaml: {key}: {first['msg']}") from None


def owner_of(code: str, lint: Options, style: Options) -> str:
    """The one grader that counts a code: whichever names it more exactly, and lint on a tie."""
    closeness = {
        name: max(len(selector) for selector in options.select if code_matches(code, (selector,)))
        for name, options in (("lint", lint), ("style", style))
        if code_matches(code, options.select)
    }
    owner = max(closeness, key=closeness.__getitem__, default="")
    return owner if {"lint": lint, "style": style}.get(owner, Options()).selects(code) else ""
