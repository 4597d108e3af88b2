"""The refactor and repair kinds: an agent reads, edits and runs a repository."""

from __future__ import annotations

import asyncio
import hashlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, replace

from google.protobuf.message import Message
from pydantic import BaseModel, ConfigDict

from env_service.classic.workspace import step_score
from env_service.kinds.base import Kind, Position, Transition, Turn
from env_service.workspace import prompts
from env_service.workspace.checkout import GIT, git_status, starting_repository, without_git
from env_service.workspace.editing import edit_files
from env_service.workspace.editor import use_editor
from env_service.workspace.effect import Effect, RefusedError
from env_service.workspace.environment import environment_note
from env_service.workspace.export import git_diff
from env_service.workspace.feedback import grade_text, grader_feedback
from env_service.workspace.listing import list_directory, outline, overview
from env_service.workspace.places import with_usual_paths
from env_service.workspace.search import search_codebase
from env_service.workspace.shell import run_shell
from env_service.workspace.text import clipped, counted, cut_middle
from env_service.workspace.viewing import view_file
from service_base.workspace_rules import BadPathError
from whetstone.tool_sets import STANDARD
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import Observation
from whetstone.v1.grader_pb2 import GradeReport
from whetstone.v1.score_pb2 import Score
from whetstone.v1.workspace_pb2 import GitStatus, GraderFeedback

_REPEATED = "You repeated your last action, to no effect. "
_FOOTER_CHARS = 110


class WorkspaceState(BaseModel):
    """Enough to answer a step that changes nothing without asking another service."""

    model_config = ConfigDict(frozen=True)

    # A Score, a GraderFeedback and a GitStatus, in base64.
    score: str = ""
    feedback: str = ""
    git: str = ""
    last_action: str = ""
    """A digest."""
    cumulative_penalty: float = 0


@dataclass(frozen=True)
class _Step:
    """What a transition has to tell. `report` is set if it graded."""

    effect: Effect
    report: GradeReport | None = None
    done: bool = False
    repeated: bool = False


class WorkspaceKind(Kind[WorkspaceState]):
    state_type = WorkspaceState
    prompt_version = "2"

    def __init__(self, name: str, goal: str) -> None:
        self.name = name
        self._prompts = prompts.by_tool_set(goal)
        self.system_prompt = self._prompts[STANDARD]

    @property
    def system_prompts(self) -> Mapping[str, str]:
        return self._prompts

    async def start(self, turn: Turn) -> Transition[WorkspaceState]:
        files = without_git(turn.task.repo)
        repository, report = await asyncio.gather(
            starting_repository(turn.services, turn.task), _grade(turn, files, changed=True)
        )
        description = turn.task.scenario.description.strip()
        task = f"Task: {description}\n\n{environment_note(turn.task)}Files:\n"
        text = task + overview(files, max(_room(turn) - len(task), 0) // 3)
        at = Position(files.changed({GIT: repository}), WorkspaceState())
        return _transition(turn, at, _Step(Effect(text), report))

    async def step(
        self, turn: Turn, at: Position[WorkspaceState], action: Action
    ) -> Transition[WorkspaceState]:
        try:
            effect = await _perform(turn, at.files, at.tmp, with_usual_paths(action, turn.task))
        except (RefusedError, BadPathError) as error:
            effect = Effect.refusal(str(error))
        effect.execution.command = effect.execution.command or action.WhichOneof("action") or ""
        done = action.HasField("submit") or turn.step >= turn.max_steps
        digest = hashlib.sha256(action.SerializeToString(deterministic=True)).hexdigest()[:32]
        update, files, changed = {"last_action": digest}, effect.files or at.files, False
        if files is at.files:
            report = await _grade(turn, files, final=done)
        else:
            changed = without_git(files) is not without_git(at.files)
            report, status = await asyncio.gather(
                _grade(turn, files, changed=changed, final=done),
                git_status(turn.services, turn.task, files),
            )
            update["git"] = _packed(status)
        tmp = effect.tmp or at.tmp
        repeated = digest == at.state.last_action and not changed and tmp is at.tmp
        after = Position(files, at.state.model_copy(update=update), tmp)
        transition = _transition(turn, after, _Step(effect, report, done, repeated))
        return replace(transition, concluded=action.HasField("submit"))

    async def finish(self, turn: Turn, at: Position[WorkspaceState]) -> Transition[WorkspaceState]:
        report = await _grade(turn, at.files, final=True)
        return _transition(turn, at, _Step(Effect(""), report, done=True))


async def _perform(turn: Turn, files: Tree, tmp: Tree, action: Action) -> Effect:
    room = _room(turn)
    match action.WhichOneof("action"):
        case "view_file":
            return await view_file(files, action.view_file, room)
        case "list_directory":
            return list_directory(files, action.list_directory, room)
        case "search_codebase":
            return await search_codebase(files, action.search_codebase, room)
        case "git_diff":
            return await git_diff(turn, files, action.git_diff, room)
        case "edit_file":
            return await edit_files(turn.services, files, [action.edit_file.patch])
        case "edit_files":
            return await edit_files(turn.services, files, action.edit_files.patches)
        case "run_shell":
            return await run_shell(turn, files, tmp, action.run_shell, room)
        case "str_replace_editor":
            return await use_editor(turn.services, files, action.str_replace_editor, room)
        case "submit":
            return Effect("Submitted.")
    raise RefusedError(f"That is not a valid action: {clipped(action.invalid.reason, 1000)}")


async def _grade(
    turn: Turn, files: Tree, *, changed: bool = False, final: bool = False
) -> GradeReport | None:
    if final or (changed and turn.mode != "terminal"):
        return await turn.services.grade(without_git(files), final=final)
    return None


def _transition(
    turn: Turn, at: Position[WorkspaceState], step: _Step
) -> Transition[WorkspaceState]:
    scenario, state, effect = turn.task.scenario, at.state, step.effect
    if step.report is not None:
        score, feedback = _packed(step.report.score), _packed(grader_feedback(step.report))
        state = state.model_copy(update={"score": score, "feedback": feedback})

    observation = Observation()
    seen = observation.workspace
    seen.task_id, seen.description = turn.task.id, scenario.description
    seen.current_step, seen.max_steps = turn.step, turn.max_steps
    seen.remaining_steps = turn.max_steps - turn.step
    seen.execution.CopyFrom(effect.execution)
    seen.codebase.CopyFrom(effect.codebase)
    if not effect.is_listing:
        seen.codebase.MergeFrom(outline(at.files))
    seen.git.CopyFrom(GitStatus.FromString(b64decode(state.git)))
    seen.grader.CopyFrom(GraderFeedback.FromString(b64decode(state.feedback)))

    penalties = seen.grader.penalties
    if step.repeated:
        penalties["repeated_noop"] = scenario.penalties.repeated_noop
    if turn.step and penalties:
        total = round(state.cumulative_penalty + sum(penalties.values()), 10)
        state = state.model_copy(update={"cumulative_penalty": total})
    seen.reward_context.cumulative_penalty = state.cumulative_penalty
    classic = None
    if step.done or turn.mode != "terminal":
        scores = dict(seen.grader.scores)
        classic = step_score(scenario, scores, penalties, turn.step, turn.max_steps)
        seen.reward_context.step_score = classic.value

    return Transition(
        replace(at, state=state),
        observation,
        _text(turn, step),
        score=Score.FromString(b64decode(state.score)),
        classic=classic,
        done=step.done,
    )


def _text(turn: Turn, step: _Step) -> str:
    room, grade, body = _room(turn), "", step.effect.text.rstrip("\n")
    if step.report is not None:
        grade = grade_text(step.report, max(room - len(body), room // 3), final=step.done)
    left = turn.max_steps - turn.step
    if step.done:
        footer = "The episode is over."
    else:
        footer = f"{_REPEATED * step.repeated}{counted(left, 'step')} left."
        footer += " The next is graded as your submission." * (left == 1)
    return "\n\n".join(filter(None, [cut_middle(body, room - len(grade)), grade, footer]))


def _room(turn: Turn) -> int:
    """The characters that an action's answer and a grade may share."""
    return max(turn.max_text_chars - _FOOTER_CHARS, turn.max_text_chars // 2)


def _packed(message: Message) -> str:
    return b64encode(message.SerializeToString(deterministic=True)).decode()


KINDS = [WorkspaceKind("refactor", prompts.REFACTOR), WorkspaceKind("repair", prompts.REPAIR)]
