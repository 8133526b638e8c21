import json

from designer.engine.hot import submission
from designer.engine.hot.check import check
from tests.support.designs import bundle, hot

FILES = bundle(
    """
    resources:
      a: {type: a/inner.yaml}
      b: {type: OS::Heat::Value, properties: {value: {get_file: run.sh}}}
    """,
    {
        "run.sh": "outer",
        "a/run.sh": "inner",
        "a/inner.yaml": hot("""
            resources:
              c:
                type: OS::Heat::Value
                properties:
                  value: {get_file: run.sh}
        """),
    },
)


def test_files_of_the_same_name_stay_apart():
    body = submission.request_body(FILES, "main.yaml", [])
    resources, sent = body["template"]["resources"], body["files"]
    inner = json.loads(sent[resources["a"]["type"]])["resources"]["c"]
    assert sent[resources["b"]["properties"]["value"]["get_file"]] == "outer"
    assert sent[inner["properties"]["value"]["get_file"]] == "inner"


def test_heats_complaint_is_traced_to_its_line():
    message = (
        "Property error: resources.a<file:///design/a/inner.yaml>.resources.c.properties.value"
    )
    blamed = submission.blame(check(FILES, "main.yaml").stack, message)
    assert blamed[1:] == ("a/inner.yaml", 6, "a")
    assert "file:///" not in blamed.message
