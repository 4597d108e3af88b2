"""What a task kind is: transitions from one position to the next, with I/O behind `Services`.

A kind keeps nothing between calls. The episode core counts steps, ends an episode whose steps run
out, turns scores into rewards for each mode, cuts long text and commits the result.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, Protocol, TypeVar

from pydantic import BaseModel

from whetstone.tasks import Task
from whetstone.tool_sets import STANDARD
from whetstone.trees import EMPTY, Tree
from whetstone.v1.actions_pb2 import Action, Patch
from whetstone.v1.episode_pb2 import Observation
from whetstone.v1.grader_pb2 import GradeReport
from whetstone.v1.review_pb2 import Review
from whetstone.v1.sandbox_pb2 import Job, JobResult
from whetstone.v1.score_pb2 import Score

State = TypeVar("State", bound=BaseModel)


class Services(Protocol):
    """The sandbox and graders, bound to one task. Let their errors pass: no step is used."""

    async def grade(
        self, files: Tree, *, final: bool, explanation: str = "", review: Review | None = None
    ) -> GradeReport:
        """Equal submissions are cached, so asking again is cheap. Do not change the report."""

    async def run(
        self, job: Job, files: Tree, *, origin: Tree | None = None
    ) -> tuple[JobResult, Tree]:
        """Runs a job with the task's dependencies, and returns the files after it."""

    async def run_command(self, job: Job, files: Tree, tmp: Tree) -> tuple[JobResult, Tree, Tree]:
        """Runs the agent's command, and returns what is kept of the workspace and of /tmp."""

    async def apply_patches(self, patches: Sequence[Patch], files: Tree) -> tuple[str, Tree]:
        """Returns why the edits were refused (or nothing), and the files after them."""


@dataclass(frozen=True)
class Turn:
    """The circumstances of one transition."""

    task: Task
    services: Services
    step: int
    """Steps used, this one included."""
    max_steps: int
    mode: str
    """ "progress", "terminal" or "classic"."""
    max_text_chars: int


@dataclass(frozen=True)
class Position(Generic[State]):
    """All that an episode carries from step to step. `state` is stored as JSON: only add to it."""

    files: Tree
    state: State
    tmp: Tree = EMPTY
    """What the agent keeps in /tmp. No grader sees it."""


@dataclass(frozen=True)
class Transition(Generic[State]):
    position: Position[State]
    observation: Observation
    """Without an episode id, which the core fills in, so that forks share it."""
    text: str
    score: Score = field(default_factory=Score)
    """Final if `done`. Otherwise what the evidence so far supports, unused in terminal mode."""
    classic: Score | None = None
    """The classic reward for this step. Needed in classic mode."""
    classic_final: Score | None = None
    done: bool = False
    concluded: bool = False
    """The action itself ended the episode, as a submit does, so it is not truncated."""


class Kind(ABC, Generic[State]):
    """Each module in this package lists its instances in `KINDS`."""

    name: str
    system_prompt: str
    prompt_version: ClassVar[str] = "1"
    state_type: type[State]

    @property
    def system_prompts(self) -> Mapping[str, str]:
        """By tool set."""
        return {STANDARD: self.system_prompt}

    @abstractmethod
    async def start(self, turn: Turn) -> Transition[State]:
        """The reset. It depends on the task and the turn's options alone, and is cached."""

    @abstractmethod
    async def step(self, turn: Turn, at: Position[State], action: Action) -> Transition[State]:
        """One action. The core has checked that it belongs to this kind and has its needed
        parameters; anything else arrives as `invalid`.

        When `turn.step == turn.max_steps` the result must be `done`, graded as a submit would be.
        """

    @abstractmethod
    async def finish(self, turn: Turn, at: Position[State]) -> Transition[State]:
        """The final grade of a position as it stands."""
