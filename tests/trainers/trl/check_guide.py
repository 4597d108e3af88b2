import re

from tests.support.guides import GUIDES, blocks


def test_the_guide_takes_a_training_step(server, tmp_path, monkeypatch, capsys):
    section = (GUIDES / "first-training-step.md").read_text().split("## Take a training step")[1]
    [program] = [code for language, code in blocks(section) if language == "python"]
    [shown] = re.findall(r"```text\n(.*?)```", section, re.DOTALL)
    assert "127.0.0.1:50051" in program
    monkeypatch.chdir(tmp_path)
    exec(program.replace("127.0.0.1:50051", server.address), {})
    assert shown in capsys.readouterr().out
