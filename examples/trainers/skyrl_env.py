"""Plays a skyrl-gym environment as SkyRL's generator does. Start `whetstone serve` first.

python examples/trainers/skyrl_env.py [ADDRESS]
"""

import sys

import skyrl_gym

from whetstone.adapters.skyrl import register

# In training, this line goes in the entry point, before the experiment is made.
register(address=sys.argv[1] if sys.argv[1:] else "127.0.0.1:50051", run="skyrl", max_chars=60_000)

env = skyrl_gym.make("whetstone", env_config={}, extras={"task_id": "lint-cleanup", "max_turns": 8})
messages, _ = env.init([])
for reply in [
    'First the easy ones. {"action_type": "run_shell", "params": {"command": "ruff check --fix"}}',
    '<tool_call>{"name": "submit", "arguments": {}}</tool_call>',
]:
    step = env.step(reply)
    print(f"reward {step['reward']:.3f}, done {step['done']}")
env.close()
