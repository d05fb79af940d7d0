"""Clones, submodules and hooks, all made of local folders."""

import copy
import os
import shlex
import sys
from pathlib import Path

import dralint

_PYTHON_PATH = str(Path(dralint.__file__).parent.parent)
RUN_DRALINT = f"PYTHONPATH={shlex.quote(_PYTHON_PATH)} {shlex.quote(sys.executable)} -m dralint"


def at(repo, folder):
    """The same helper for another folder. dralint still runs in the working folder."""
    other = copy.copy(repo)
    other.path = repo.path / folder
    other.path.mkdir(parents=True, exist_ok=True)
    return other


def git(repo, *args):
    result = repo.git("-c", "protocol.file.allow=always", *args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def clone(origin, *options):
    """Make a clone beside `origin`, and go there."""
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin, "clone", "-q", *options, origin.path.as_uri(), "../clone")
    os.chdir(origin.path.parent / "clone")
    return at(origin, "../clone")


def add_submodule(repo, origin, folder):
    git(repo, "submodule", "add", "-q", origin.path.as_uri(), folder)
    git(repo, "submodule", "update", "-q", "--init", "--recursive")
    repo.commit()
    return at(repo, folder)


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n", encoding="utf-8", newline="\n")
    path.chmod(0o755)


def install_hook(repo, arguments, *, before=""):
    write_script(repo.path / ".git/hooks/pre-commit", f"{before}\n{RUN_DRALINT} --format concise {arguments}")
