"""verifiers finds a taskset only in a top-level package, so this one stands for the adapter."""

from whetstone.adapters.verifiers import WhetstoneHarness, WhetstoneTaskset

__all__ = ["WhetstoneHarness", "WhetstoneTaskset"]
