"""OpenEnv's client for Whetstone. Actions and observations are dictionaries."""

from typing import Any

from openenv.core.generic_client import GenericEnvClient

# The longest step is a 120 s command and then 600 s of tests. OpenEnv's own default is 60 s.
LONGEST_STEP_SECONDS = 900.0


class WhetstoneEnv(GenericEnvClient):
    def __init__(self, *args: Any, **options: Any) -> None:
        options.setdefault("message_timeout_s", LONGEST_STEP_SECONDS)
        super().__init__(*args, **options)

    def finish(self) -> Any:
        """Grades the episode as it stands, using no step. Call it when a model stops acting."""
        return self.step({"finish": True})
