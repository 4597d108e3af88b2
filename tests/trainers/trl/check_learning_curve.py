"""Every stage of the learning curve, on a tiny random model. It shows nothing about learning."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

from examples.learning_curve import tasks

ROOT = Path(__file__).parents[3]
TINY = (
    "--train-tasks=4 --eval-tasks=2 --samples=1 --max-tokens=8 --demonstrations=2 --sft-batch=1"
    " --grpo-steps=2 --group-size=2 --save-steps=1"
)


def test_no_held_out_solution_is_trained_on(tmp_path):
    tasks.write_tasks(tmp_path, 640, 160, seed=0)
    train, held_out = (
        {path.read_text() for path in tmp_path.glob(f"curve/{split}-*/solution/program.py")}
        for split in ("train", "eval")
    )
    assert (len(train), len(held_out), train & held_out) == (640, 160, set())


def test_the_stages_run_and_resume(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes))
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path / "tiny")
    out = tmp_path / "out"

    def curve(*options):
        command = [sys.executable, "-m", "examples.learning_curve", *TINY.split(), *options]
        command += [f"--model={tmp_path / 'tiny'}", f"--out={out}"]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    first = curve("--until=grpo")
    assert first.returncode == 0, first.stderr
    steps_before = json.loads((out / "grpo/log.json").read_text())
    # As if it had been stopped while it wrote its second checkpoint.
    record = out / "grpo/stage.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"seconds": None}))
    (out / "grpo/checkpoint-2/trainer_state.json").unlink()
    shutil.rmtree(out / "grpo/model")

    second = curve()
    assert second.returncode == 0, second.stderr
    assert "Stage sft" not in second.stdout and "GRPO took 2 steps" in second.stdout
    assert json.loads((out / "grpo/log.json").read_text())[0] == steps_before[0]
    assert "which is flat" in second.stdout and (out / "report/curve.png").stat().st_size
    assert "was made with seed=0" in curve("--seed=1").stderr
