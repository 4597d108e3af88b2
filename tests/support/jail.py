"""A blocking caller of a real sandbox service."""

import asyncio
from dataclasses import dataclass

from service_base.channels import open_channel
from service_base.sandbox_client import SandboxClient
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job, JobResult

# Runs the same scripts from a fork of a warm interpreter.
SHELL_PROGRAM = Tree.from_files(
    {
        "shell.py": b"import subprocess\n"
        b"def main(argv):\n"
        b"    code = subprocess.call(argv)\n"
        b"    return code if code >= 0 else 128 - code\n"
    }
)


@dataclass
class Ran:
    result: JobResult
    files: Tree

    @property
    def out(self):
        return self.result.stdout.decode(errors="replace")

    @property
    def err(self):
        return self.result.stderr.decode(errors="replace")


class Jail:
    def __init__(self, service, through_program=False, runtime=""):
        self.runtime = runtime
        self.service = service
        self.through_program = through_program

    def call(self, action):
        async def connected():
            async with open_channel(self.service.address) as channel:
                return await action(SandboxClient(channel))

        return asyncio.run(connected())

    def run(self, job, files=None, **trees):
        job.runtime = self.runtime
        return Ran(*self.call(lambda client: client.run(job, files or Tree.of({}), **trees)))

    def bash(self, script, files=None, wall_seconds=60, dependencies=None, **options):
        argv = ["bash", "-c", script]
        job = Job(argv=argv, wall_seconds=wall_seconds, keep_changes=True, **options)
        if not self.through_program:
            return self.run(job, files, dependencies=dependencies)
        job.program.module = "shell"
        return self.run(job, files, program=SHELL_PROGRAM, dependencies=dependencies)

    def python(self, code, files=None, **options):
        return self.bash(f"python - <<'END'\n{code}\nEND", files, **options)
