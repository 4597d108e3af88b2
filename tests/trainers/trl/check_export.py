import json

import pytest
from datasets import load_dataset
from transformers import AutoTokenizer
from trl.chat_template_utils import qwen2_5_chat_template

from tests.support.commands import whetstone


@pytest.fixture(scope="module")
def played(server):
    """The first has no calls or rewards, so a loader cannot learn their types from it."""
    server.reset("debug/easy_001", run="export").finish()
    for task, action in [
        ("review/bug_detection", {"action_type": "flag_bug", "line_number": 22, "bug_category": 3}),
        ("lint-cleanup", {"action_type": "edit_file", "path": "new.py", "new_content": "x = 1\n"}),
        ("bughunt/easy", {"action_type": "submit"}),
        ("debug/easy_001", "nonsense"),
    ]:
        episode = server.reset(task, run="export")
        episode.step(action)
        episode.finish()
    call = {"id": "a", "function": {"name": "submit_fix", "arguments": {"fixed_code": "x"}}}
    said = {"role": "assistant", "content": "So.", "reasoning_content": "Hm.", "tool_calls": [call]}
    episode = server.reset("debug/easy_001", run="export")
    episode.attach_transcript([{"role": "user", "content": "Go."}, said], model="m")
    episode.finish()


@pytest.mark.parametrize("chunksize", [10 << 20, 100])
@pytest.mark.parametrize("options", [[], ["--object-arguments"]])
def test_datasets_loads_what_was_written(server, played, tmp_path, options, chunksize):
    out = tmp_path / "out.jsonl"
    whetstone("export", "--run=export", "--out", out, "--address", server.address, *options)
    loaded = load_dataset(
        "json", data_files=str(out), split="train", cache_dir=str(tmp_path), chunksize=chunksize
    )
    written = [json.loads(line) for line in out.read_text().splitlines()]
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")

    def rendered(row):
        return tokenizer.apply_chat_template(
            row["messages"],
            tools=json.loads(row["tools"]),
            chat_template=qwen2_5_chat_template,
            tokenize=False,
        )

    assert len(written) == 6 and list(map(rendered, loaded)) == list(map(rendered, written))
    assert list(loaded["rewards"]) == [pytest.approx(row["rewards"]) for row in written]
