import io
import zipfile

import pytest

from designer.engine.source import archive, bundle
from designer.engine.source.limits import FILE_BYTES, InputError


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as own:
        for name, data in members.items():
            own.writestr(name, data)
    return buffer.getvalue()


def test_a_wrapping_folder_and_litter_are_dropped():
    data = zipped(
        {"x/cafe\u0301.yaml": "1", "x\\sub\\b": "2", "__MACOSX/x/._a": "", "x/.DS_Store": ""}
    )
    assert list(archive.unwrap(archive.unpack("z", data))) == ["café.yaml", "sub/b"]


def link():
    info = zipfile.ZipInfo("link")
    info.external_attr = 0o120777 << 16
    return info


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"../up": ""}, "outside"),
        ({"/root": ""}, "outside"),
        ({"C:\\x": ""}, "outside"),
        ({link(): "elsewhere"}, "symbolic link"),
        ({"big": b"0" * (FILE_BYTES + 1)}, "larger than 8 MiB"),
        ({str(n): "" for n in range(2001)}, "at most 2,000 files"),
    ],
)
def test_a_dangerous_archive_is_refused(members, words):
    with pytest.raises(InputError, match=words):
        archive.unpack("z", zipped(members))


@pytest.mark.parametrize(
    ("referrer", "written", "path"),
    [
        ("a/b.yaml", "../c/d%20e.sh", "c/d e.sh"),
        ("a/b.yaml", "https://example.org/../../x.yaml", "remote/x.yaml"),
        ("remote/example.org/t/a.yaml", "b.yaml", "remote/example.org/t/b.yaml"),
    ],
)
def test_references_resolve_from_the_file_that_names_them(referrer, written, path):
    assert bundle.resolve(referrer, written) == path
