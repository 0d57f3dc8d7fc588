"""A Harbor sandbox that runs nothing, for machines with no container engine.

Every command succeeds. A task whose name has "solved" gets the reward 1, and any other 0.
"""

from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities


class Sandbox(BaseEnvironment):
    @staticmethod
    def type():
        return "stand-in"

    @property
    def capabilities(self):
        return EnvironmentCapabilities()

    def _validate_definition(self):
        pass

    async def _nothing(self, *args, **kwargs):
        pass

    start = stop = upload_file = upload_dir = download_file = _nothing

    async def download_dir(self, source_dir, target_dir):
        if str(source_dir).endswith("verifier"):
            reward = "1" if "solved" in self.environment_name else "0"
            Path(target_dir, "reward.txt").write_text(reward)

    async def exec(self, command, **kwargs):
        return ExecResult(stdout="", stderr="", return_code=0)
