import http.server
import threading

import pytest

from designer.accounts.models import AllowedHost
from designer.engine.source import archive
from tests.support import spellings
from tests.support.designs import hot

TEXT = hot("""
    resources:
      # The first.
      a: {type: OS::Heat::RandomString}
      b: {type: OS::Heat::None, depends_on: a}
""")
RENAME = {"op": "rename", "old": "a", "new": "c"}


def exported(client, design):
    return archive.unpack("z", client.call("GET", f"drafts/{design['id']}/export"))


def ids_of(state):
    return {box["node"]["name"]: box["id"] for box in state["picture"]["graph"]["boxes"]}


@pytest.mark.parametrize("encoding", ["utf-8", "bom", "crlf"])
def test_an_export_differs_only_where_it_was_edited(admin, encoding):
    encode = spellings.ENCODINGS[encoding]
    design = admin.design({"main.yaml": encode(TEXT), "logo.bin": b"\xff\x00"})
    admin.edit(design, RENAME)
    files = exported(admin, design)
    assert files["main.yaml"].data == encode(TEXT.replace(" a:", " c:").replace(": a}", ": c}"))
    assert files["logo.bin"].data == b"\xff\x00"


def test_layout_and_metadata_travel_beside_the_template(admin):
    design = admin.design(TEXT)
    admin.call(
        "POST",
        f"drafts/{design['id']}/layout",
        positions={ids_of(admin.draft(design))["a"]: [5, 7]},
    )
    facts = {"owner": "Storage", "tags": ["x"], "notes": "*Hi* <script>", "custom": {"k": "v"}}
    assert (
        admin.call("PATCH", f"designs/{design['id']}", **facts)["notes_html"]
        == "<p><em>Hi</em> &lt;script&gt;</p>\n"
    )
    again = admin.design({"a.zip": admin.call("GET", f"drafts/{design['id']}/export")})
    state = admin.draft(again)
    assert facts.items() <= again.items()
    assert state["texts"] == {"main.yaml": TEXT}
    assert state["picture"]["positions"] == {ids_of(state)["a"]: [5, 7]}


def test_a_reply_carries_only_what_changed(admin):
    design = admin.design(TEXT)
    first = admin.draft(design)
    state = admin.edit(design, RENAME, known=first["picture"]["graph"]["token"])
    assert ids_of(state) == {"c": ids_of(first)["a"]}
    assert [own["text"] for own in state["splices"]] == ["c", "c"]


def test_a_stale_or_failing_edit_changes_nothing(admin):
    design = admin.design(TEXT)
    path, revision = f"drafts/{design['id']}/edits", admin.draft(design)["revision"]
    admin.refused(409, "POST", path, revision=revision - 1, operations=[RENAME])
    assert (
        "no resource a"
        in admin.refused(400, "POST", path, revision=revision, operations=[RENAME] * 2)["detail"]
    )
    assert admin.draft(design)["texts"] == {"main.yaml": TEXT}


def test_broken_text_is_kept_and_explained(admin):
    state = admin.draft(admin.design(TEXT + "  c: [\n\td"))
    (problem,) = state["picture"]["diagnostics"]
    assert state["texts"]["main.yaml"].endswith("\td")
    assert (problem["file"], problem["line"], problem["rule"]) == ("main.yaml", 6, "syntax")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": "hello"}, "None of these files is a template"),
        ({"main.yaml": (TEXT + "# é").encode("latin-1")}, "main.yaml:6: This file is not UTF-8"),
        ({"../main.yaml": TEXT}, "outside the design"),
        ({"a.zip": "text"}, "cannot be read as a zip"),
    ],
)
def test_a_bad_import_names_the_cause(admin, files, words):
    reply = admin.upload(files)
    assert (reply.status_code, words in reply.json()["detail"]) == (400, True)


def test_only_the_bundle_is_read_and_a_missing_file_can_be_added(admin, tmp_path):
    (secret := tmp_path / "secret").write_text("x")
    design = admin.design(
        TEXT + f"outputs:\n  o: {{value: [{{get_file: {secret}}}, {{get_file: a/b}}]}}\n"
    )
    assert [own["path"] for own in admin.draft(design)["picture"]["missing"]] == [
        str(secret),
        "a/b",
    ]
    assert admin.upload({"a/b": "x"}, f"drafts/{design['id']}/files").status_code == 204
    assert [own["path"] for own in admin.draft(design)["picture"]["missing"]] == [str(secret)]


def test_moving_a_file_keeps_references_true(admin):
    inner = hot("outputs: {o: {value: {get_file: run.sh}}}")
    design = admin.design(
        {"main.yaml": TEXT + "  n: {type: inner.yaml}\n", "inner.yaml": inner, "run.sh": "x"}
    )
    state = admin.edit(design, {"op": "move_file", "file": "inner.yaml", "to": "lib/inner.yaml"})
    assert state["picture"]["diagnostics"] == []
    assert "../run.sh" in state["texts"]["lib/inner.yaml"]


def test_a_library_version_stays_pinned_until_it_is_upgraded(admin):
    part, user = admin.design(TEXT), admin.design(hot("resources:\n"))
    admin.call("POST", f"versions/{part['head']}/publish")
    admin.edit(user, {"op": "use_library", "version": part["head"]})
    admin.edit(part, RENAME)
    newer = admin.save(part)["id"]
    admin.call("POST", f"versions/{newer}/publish")
    (offer,) = admin.call("GET", f"drafts/{user['id']}/palette")["library"]
    assert (offer["pinned"], offer["number"]) == (1, 2)
    assert TEXT in admin.draft(user)["texts"].values()
    state = admin.edit(user, {"op": "upgrade_library", "version": newer})
    assert TEXT not in state["texts"].values()
    assert ("/v2/" in state["texts"]["main.yaml"], state["picture"]["missing"]) == (True, [])


def test_a_url_is_fetched_only_on_request_from_an_allowed_host(admin):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + TEXT.encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        host = f"127.0.0.1:{site.server_port}"
        url = f"http://{host}/t.yaml"
        design = admin.design(hot(f"resources: {{n: {{type: '{url}'}}}}"))
        assert admin.draft(design)["picture"]["missing"][0]["is_url"]
        admin.refused(400, "POST", f"drafts/{design['id']}/pin", url=url)
        assert asked == []
        AllowedHost.objects.create(host=host)
        admin.call("POST", f"drafts/{design['id']}/pin", url=url)
        site.shutdown()
    assert (asked, admin.draft(design)["picture"]["diagnostics"]) == (["/t.yaml"], [])


def test_the_engine_works_on_files_in_a_request(admin):
    files = {"main.yaml": TEXT}
    assert admin.call("POST", "validate", files=files) == {"diagnostics": []}
    assert [own["target"] for own in admin.call("POST", "graph", files=files)["edges"]] == ["a"]
    assert (
        "depends_on: c"
        in admin.call("POST", "edit", files=files, operations=[RENAME])["files"]["main.yaml"]
    )


@pytest.mark.parametrize("root", ["wrap/sub/b.yaml", "sub/b.yaml"])
def test_a_root_is_named_with_or_without_the_wrapping_folder(admin, root):
    design = admin.upload({"wrap/a.yaml": TEXT, "wrap/sub/b.yaml": TEXT}, root=root).json()
    assert admin.draft(design)["picture"]["root"] == "sub/b.yaml"


def test_an_idle_environment_that_maps_an_unknown_type_is_offered(admin):
    mapping = "resource_registry: {Acme::Optional::Disk: OS::Heat::None}"
    design = admin.design(hot("resources: {disk: {type: Acme::Optional::Disk}}"))
    state = admin.edit(design, {"op": "create_file", "file": "env/none.yaml", "text": mapping})
    (problem,) = state["picture"]["diagnostics"]
    assert problem["fix"]["title"] == "Use none.yaml"
    state = admin.edit(design, {"op": "create_file", "file": "env/other.yaml", "text": mapping})
    (undecided,) = state["picture"]["diagnostics"]
    assert undecided["fix"] is None
    assert undecided["message"].endswith("use env/none.yaml or env/other.yaml.")
    assert admin.edit(design, problem["fix"]["operation"])["picture"]["diagnostics"] == []
