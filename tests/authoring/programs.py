"""Other programs that these tests run."""

import os
import subprocess

_IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]


def git(folder, *arguments):
    isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(["git", *_IDENTITY, *arguments], cwd=folder, env=isolated, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "--all")
    git(folder, "commit", "-qm", "Everything")
    return git(folder, "rev-parse", "HEAD")
