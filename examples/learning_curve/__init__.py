"""Scores a model on held-out tasks before fine-tuning, after it, and after GRPO."""
