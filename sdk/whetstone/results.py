"""What a reset, step or finish returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import StepResult
from whetstone.v1.functions_pb2 import BughuntObservation, DebugObservation
from whetstone.v1.review_pb2 import ReviewObservation
from whetstone.v1.score_pb2 import Score
from whetstone.v1.workspace_pb2 import WorkspaceObservation

KindObservation: TypeAlias = (
    WorkspaceObservation | DebugObservation | BughuntObservation | ReviewObservation
)


@dataclass(frozen=True, repr=False)
class Result:
    """Show a model `text` or `observation`. The rest is for the trainer."""

    message: StepResult

    @property
    def observation(self) -> KindObservation:
        """The kind's own message."""
        wrapper = self.message.observation
        observation: KindObservation = getattr(wrapper, str(wrapper.WhichOneof("kind")))
        return observation

    @property
    def text(self) -> str:
        return self.message.text

    @property
    def reward(self) -> float:
        return self.message.reward

    @property
    def score(self) -> float:
        """Final once `done`; before that, what the evidence so far supports."""
        return self.message.score.value

    @property
    def breakdown(self) -> Score:
        """The score with its components and its reason."""
        return self.message.score

    @property
    def done(self) -> bool:
        return self.message.done

    @property
    def truncated(self) -> bool:
        """The episode ended because its steps ran out."""
        return self.message.truncated

    @property
    def step(self) -> int:
        """Steps used so far."""
        return self.message.step

    @property
    def classic(self) -> Score | None:
        """The classic reward for this step, where the mode allows it to be known."""
        return self.message.classic if self.message.HasField("classic") else None

    @property
    def classic_final(self) -> Score | None:
        """The classic grade of a whole review, once `done`."""
        return self.message.classic_final if self.message.HasField("classic_final") else None

    def __repr__(self) -> str:
        return (
            f"Result(step={self.step}, reward={self.reward:g}, score={self.score:g},"
            f" done={self.done}, truncated={self.truncated})"
        )


@dataclass(frozen=True)
class Step:
    """One entry of an episode's log. The reset and a finish have no action."""

    action: Action | None
    result: Result
    files: str
    """The digest of the workspace afterwards."""
