"""A scratch git repository that none of the user's git settings reach."""

import os
import subprocess
import sys
from pathlib import Path

ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}


def run(folder, *command, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment = inherited | ISOLATED | path | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


def git(folder, *arguments):
    done = run(folder, "git", *arguments)
    assert done.returncode == 0, done.stderr


def start(folder):
    git(folder, "init", "-b", "main")
    git(folder, "commit", "--allow-empty", "-m", "Start")


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change")
