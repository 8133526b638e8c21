import pytest

from tests.support import corpus
from tests.support.cases import CASES, marks

pytestmark = pytest.mark.lab


def test_heat_agrees_with_each_case(lab, tmp_path):
    """Heat accepts what we only warn of. It refuses what we call an error, or fails on it later."""
    cases = {
        title: files
        for title, files in CASES.items()
        if not any(p.startswith("env") for p in files)
    }
    paths = [
        corpus.write(files, tmp_path / str(n)) / "main.yaml"
        for n, files in enumerate(cases.values())
    ]
    differing = {
        title
        for (title, files), heat in zip(
            cases.items(), corpus.judge(lab.programs / "python", paths), strict=True
        )
        if heat["verdict"]
        == ("valid" if any(own[2] == "error" for own in marks(files)) else "invalid")
    }
    # Heat sees this one only when it builds the nested stack.
    assert differing == {"a value that is wrong where it arrives"}
