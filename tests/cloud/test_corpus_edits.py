import random

import pytest

from tests.support import corpus
from tests.support.designs import meaning
from tests.support.operations import KINDS, Trial

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module")
def designs():
    return [
        (files, root, environments)
        for files, root, environments in corpus.valid()
        if meaning(files[root]).get("resources")
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_operations_on_real_templates(designs, kind):
    for files, root, _ in designs:
        print(root)
        getattr(Trial(files, root, random.Random(root)), kind)()


def test_heat_accepts_what_is_extracted_and_inlined(designs, lab, tmp_path):
    paths = [
        corpus.write(step, tmp_path / f"{n}-{k}") / root
        for n, (files, root, environments) in enumerate(designs)
        if not environments
        for k, step in enumerate(Trial(files, root, random.Random(n)).extract_and_inline())
    ]
    verdicts = corpus.judge(lab.programs / "python", paths)
    assert len(verdicts) == len(paths) > 150
    refused = [
        f"{own['path']}: {own['message']}" for own in verdicts if own["verdict"] == "invalid"
    ]
    assert not refused, "\n".join(refused)
