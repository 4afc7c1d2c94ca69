"""The base commit, from the local repository. Only plumbing commands are used: they run no hook or filter."""

import os
import subprocess
from collections.abc import Iterable, Mapping

from evalgate.errors import BaseUnavailable, Problem, quote
from evalgate.inputs.commit import CommitTree, Entry
from evalgate.inputs.tree import WorkTree

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def git(*arguments: str) -> bytes | None:
    """The command's output, or None when it fails or git is not installed."""
    # In a container the checkout belongs to another user. Older versions of git ignore the safe.directory
    # option on the command line, so the image sets it too.
    command = ["git", "-c", "safe.directory=*", "--literal-pathspecs", "--no-replace-objects", *arguments]
    try:
        finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except FileNotFoundError:
        return None
    return finished.stdout if finished.returncode == 0 else None


def git_line(*arguments: str) -> str | None:
    output = git(*arguments)
    return os.fsdecode(output).rstrip("\n") if output else None


def resolve_commit(ref: str) -> str | None:
    return git_line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


class GitTree(CommitTree):
    def list_folder(self, folder: str) -> Mapping[str, Entry]:
        entries = {}
        for record in self._records("ls-tree", "-z", "--full-tree", f"{self.commit}:{folder}"):
            details, name = record.split("\t", 1)
            mode, kind, blob = details.split()
            if kind != "commit":
                entries[name] = Entry("folder" if kind == "tree" else "link" if mode == "120000" else "file", blob)
        return entries

    def fetch(self, path: str, entry: Entry) -> bytes:
        return self._output("cat-file", "blob", entry.blob)

    def removed_files(self) -> Iterable[str]:
        paths = self._records("ls-tree", "-r", "-z", "--full-tree", "--name-only", self.commit)
        return [path for path in paths if not os.path.lexists(os.path.join(self.root, path))]

    def _records(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._output(*arguments)).split("\0")[:-1]

    def _output(self, *arguments: str) -> bytes:
        output = git("-C", self.root, *arguments)
        if output is None:
            cause = f"Git cannot read the files of the base commit {self.commit[:7]}."
            raise BaseUnavailable(Problem(None, cause, "Fetch that commit in full, then run again."))
        return output


def merge_base_tree(ref: str | None, work_tree: WorkTree) -> GitTree:
    """The tree where HEAD left `ref`, or the default branch when no ref is given."""
    root = git_line("rev-parse", "--show-toplevel")
    if root is None:
        need = (
            "--base-ref needs" if ref else "With no “baseline” set, the baseline comes from the base commit. That needs"
        )
        remedy = (
            "Run inside a git repository, or name a baseline file, or set “baseline: false” to make every case pass."
        )
        raise BaseUnavailable(Problem(None, f"{need} git and a repository, and here there is none.", remedy))
    tip = next(filter(None, map(resolve_commit, [ref] if ref else _DEFAULT_BRANCHES)), None)
    if tip is None:
        cause = (
            f"Git does not know the ref {quote(ref)}." if ref else "No default branch (main or master) has a commit."
        )
        raise BaseUnavailable(Problem(None, cause, "Fetch or commit it, or name another with “--base-ref”."))
    commit = git_line("merge-base", "HEAD", tip)
    if commit is None:
        cause = f"HEAD and {quote(ref or tip[:7])} have no common commit in this clone."
        raise BaseUnavailable(Problem(None, cause, "Fetch more history with “git fetch --unshallow”."))
    tree = GitTree(commit, root, work_tree)
    tree.ref = ref
    return tree
