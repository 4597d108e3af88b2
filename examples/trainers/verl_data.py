"""Writes train.parquet and eval.parquet, for verl or SkyRL. Start `whetstone serve` first.

python examples/trainers/verl_data.py [ADDRESS]
"""

import sys

from datasets import Dataset

from whetstone import Client
from whetstone.adapters import task_rows

with Client(*sys.argv[1:]) as client:
    for split in ("train", "eval"):
        Dataset.from_list(list(task_rows(client, split))).to_parquet(f"{split}.parquet")
