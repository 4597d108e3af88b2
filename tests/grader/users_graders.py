"""Graders as a user's own package would hold them."""

import json
import os
import time
from pathlib import Path

from whetstone.errors import InfrastructureError
from whetstone.grading import BaseGrader, Findings, GradeResult, ToolError


class TodoGrader(BaseGrader):
    version = "7"

    def grade(self, context):
        run = context.run(["grep", "-c", "TODO", "--", *context.sources, "/dev/null"])
        left = sum(int(line.rpartition(":")[2]) for line in run.stdout.splitlines())
        return GradeResult("todo", max(0, 1 - left / 4), feedback=f"{left} left")


class ScriptedGrader(BaseGrader):
    """Returns what the sources ask for: `<option key>.py` holds a GradeResult's fields as JSON."""

    def grade(self, context):
        fields = json.loads(context.files.read(context.config.options["key"] + ".py"))
        if "findings" in fields:
            fields["findings"] = Findings(*fields["findings"])
        return GradeResult(**{"name": "scripted", "score": 1, **fields})


class ListingGrader(BaseGrader):
    def grade(self, context):
        files = [path for path, _ in context.files.walk() if not context.files.subtree(path).count]
        return GradeResult("listing", 1, feedback=[json.dumps([files, list(context.sources)])])


class MoodyGrader(BaseGrader):
    """Calls the method named on the first line of mood.py."""

    def grade(self, context):
        mood = context.files.read("mood.py").decode().split()[0]
        return getattr(self, mood)(context)

    def calm(self, context):
        return GradeResult("moody", 0)

    def raises(self, context):
        raise KeyError("a secret \udcff\x1b")

    def exits(self, context):
        raise SystemExit(0)

    def gives_up(self, context):
        raise ToolError("the tool broke")

    def returns_nothing(self, context):
        return None

    def spins(self, context):
        def forever():
            while True:
                time.sleep(0.01)

        return context.cached("forever", forever)

    def misuses_the_jail(self, context):
        return context.run([])

    def swallows(self, context):
        try:
            context.run(["echo", context.files.digest.hex()])
        except InfrastructureError:
            return GradeResult("moody", 1)
        return GradeResult("moody", 0.5)

    def rolls(self, context):
        return GradeResult("moody", 1, feedback=os.urandom(8).hex())

    def rolls_in_the_jail(self, context):
        return GradeResult("moody", 1, feedback=self._roll(context, "sleep 0.3"))

    def times_out(self, context):
        roll = context.cached("slow", lambda: self._roll(context, "sleep 30", wall_seconds=0.3))
        return GradeResult("moody", 1, feedback=roll)

    def waits_for_the_jail(self, context):
        context.run(["sleep", "1.5"])
        return GradeResult("moody", 1)

    def waits_for_a_file(self, context):
        folder = Path(context.config.options["folder"])
        (folder / "entered").touch()
        while not (folder / "leave").exists():
            time.sleep(0.01)
        return GradeResult("moody", 1)

    def reads_the_workspace(self, context):
        return GradeResult("moody", 1, feedback=context.workspace.read("NOTES").decode())

    def _roll(self, context, then, **limits):
        script = f"od -N8 -x /dev/urandom; {then}"
        return context.run(["bash", "-c", script], files=context.task.repo, **limits).stdout
