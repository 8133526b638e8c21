import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import shapes
from designer.engine.source.files import File
from tests.support import spellings
from tests.support.designs import EXAMPLES, as_files, example, meaning
from tests.support.operations import KINDS, Trial

generated = st.builds(
    lambda size: (as_files({"main.yaml": shapes.tiers(size)}), "main.yaml"), st.integers(8, 45)
)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 4)
@given(st.sampled_from(EXAMPLES).map(example) | generated, st.integers(0, 9999), st.data())
def test_an_operation_does_what_it_says_and_no_more(kind, design, seed, data):
    files, root = design
    if data.draw(st.booleans()):
        files[root] = File(data.draw(spellings.written(meaning(files[root]))))
    getattr(Trial(files, root, random.Random(seed)), kind)()
