"""Whetstone as an OpenEnv package."""

from .client import WhetstoneEnv

__all__ = ["WhetstoneEnv"]
