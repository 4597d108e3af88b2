"""Clients shaped like those of earlier environments. They speak to the gateway."""

from whetstone.extras import require_extra

require_extra("compat")

from whetstone.compat.bughunt import BugHuntAction, BugHuntEnv  # noqa: E402
from whetstone.compat.refactoring import RefactorAction, RefactoringEnv  # noqa: E402
from whetstone.compat.replies import StepResult  # noqa: E402

__all__ = ["BugHuntAction", "BugHuntEnv", "RefactorAction", "RefactoringEnv", "StepResult"]
