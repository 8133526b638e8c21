"""The cases in `engine/hot/cases`. `==` starts one, `--` another file, and `# <-` marks a line."""

import re

from tests.support.designs import ROOT, as_files, hot


def _files(body):
    first, *rest = re.split(r"(?m)^-- (.*)\n", body)
    texts = {"main.yaml": first} | dict(zip(rest[::2], rest[1::2], strict=True))
    plain = ("env", "sub/salt")
    return as_files(
        {path: own if path.startswith(plain) else hot(own) for path, own in texts.items()}
    )


def marks(files):
    return {
        (path, number, *found)
        for path, file in files.items()
        for number, line in enumerate(file.text.split("\n"), 1)
        for found in re.findall(r"# <- (\w+) ([\w-]+)", line)
    }


CASES = {
    title: _files(body)
    for path in sorted((ROOT / "tests/engine/hot/cases").iterdir())
    for title, body in re.findall(r"(?ms)^== (.*?)\n(.*?)(?=^== |\Z)", path.read_text())
}
