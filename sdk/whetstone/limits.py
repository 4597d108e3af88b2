"""Size limits that clients and services agree on."""

MIB = 1 << 20

ACTION_BYTES = 8 * MIB
MESSAGE_BYTES = 32 * MIB

WORKSPACE_BYTES = 128 * MIB
WORKSPACE_ENTRIES = 20_000
WORKSPACE_DEPTH = 64

# A task leaves room in the workspace for its git history and the agent's work.
TASK_BYTES = 48 * MIB
TASK_ENTRIES = 15_000
TASK_FILE_BYTES = 4 * MIB
CALLS_BYTES = 16 * MIB

MAX_STEPS = 1000
STEPS_PER_CALL = 256
