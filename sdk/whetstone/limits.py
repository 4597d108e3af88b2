"""Size limits that clients and services agree on."""

MIB = 1 << 20

ACTION_BYTES = 8 * MIB
MESSAGE_BYTES = 32 * MIB
TRANSCRIPT_BYTES = 16 * MIB

TASK_BYTES = 512 * MIB
TASK_ENTRIES = 80_000
"""Files and folders together: room for 50,000 files, even with a folder for every two."""
TASK_FILE_BYTES = 4 * MIB
CALLS_BYTES = 16 * MIB

# A workspace holds its task's files, as much again for git, and this much of the agent's work.
WORK_BYTES = 128 * MIB
WORK_ENTRIES = 20_000
WORKSPACE_BYTES = 2 * TASK_BYTES + WORK_BYTES
WORKSPACE_ENTRIES = TASK_ENTRIES + WORK_ENTRIES
WORKSPACE_DEPTH = 64

# What an episode's /tmp may keep from one command to the next.
TMP_BYTES = 64 * MIB
TMP_ENTRIES = 10_000

MAX_STEPS = 1000
STEPS_PER_CALL = 256
