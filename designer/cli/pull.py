"""`hotplate pull`."""

from __future__ import annotations

from argparse import Namespace

from designer.cli.remote import Remote
from designer.cli.terminal import printable
from designer.engine import manifest
from designer.engine.merging import Choice, Merge, Tree
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    remote = Remote(arguments.folder)
    if remote.version is not None:
        if arguments.design:
            raise InputError("This folder already follows a design. Leave out --design.")
        ancestor, newest = remote.call("GET", f"versions/{remote.version}/upstream").json().values()
    elif arguments.design:
        ancestor, newest = None, remote.call("GET", f"designs/{arguments.design}").json()["head"]
    else:
        raise InputError("Name the design with --design. Its id is in its address.")
    theirs, declared = remote.fetch(newest)
    base = remote.fetch(ancestor)[0] if ancestor else Tree({}, theirs.root, theirs.environments)
    mine = remote.local(base, theirs)
    merged = Merge(base, mine, theirs, {})
    choices: dict[str, Choice] = {}
    while merged.conflicts and arguments.prefer:
        choices |= {own.id: Choice(arguments.prefer) for own in merged.conflicts}
        merged = Merge(base, mine, theirs, choices)
    for own in merged.conflicts:
        print(printable(f"{own.file or manifest.NAME}: {own.about}"))
        for side, text in (("mine", own.mine), ("theirs", own.theirs)):
            print(
                *(
                    printable(f"  {side:>6} | {row}")
                    for row in text.splitlines()[:20] or ["(deleted)"]
                ),
                sep="\n",
            )
    if merged.conflicts:
        print("Nothing was changed. Make the two agree, or pass --prefer mine or --prefer theirs.")
        return 1
    _write(remote, mine, merged.tree)
    result = declared._replace(root=merged.tree.root, environments=merged.tree.environments)
    remote.place(manifest.NAME).write_bytes(result.dump())
    remote.remember(newest)
    print("Already up to date." if newest == remote.version else "Pulled.")
    return 0


def _write(remote: Remote, old: Tree, new: Tree) -> None:
    for path in old.files.keys() - new.files.keys():
        remote.place(path).unlink()
    for path, file in new.files.items():
        if file is not old.files.get(path):
            remote.place(path).parent.mkdir(parents=True, exist_ok=True)
            remote.place(path).write_bytes(file.data)
