import pytest

from designer.clouds import config
from designer.engine.source.limits import InputError

AUTH = "auth: {auth_url: 'https://cloud.example', username: u, password: 0123}"


def test_only_sign_in_details_are_taken():
    access = config.read(f"clouds:\n  c:\n    {AUTH}\n    region_name: r\n    cacert: /some/file\n")
    auth = {"auth_url": "https://cloud.example", "username": "u", "password": "0123"}
    assert access == (auth, "r", "public", "")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("clouds:\n  c: [", "clouds.yaml:"),
        ("auth: {}", "section called clouds"),
        (f"clouds: {{a: {{{AUTH}}}, b: {{{AUTH}}}}}", "which cloud to use: a, b"),
        (
            "clouds:\n  c: {auth: {auth_url: 'https://cloud.example'}}",
            "yaml:2: auth has no password",
        ),
        (f"clouds: {{c: {{{AUTH}, verify: false}}}}", "TLS is always verified"),
        (f"clouds: {{c: {{{AUTH}, auth_type: v3oidcpassword}}}}", "not auth_type"),
    ],
)
def test_what_cannot_be_used_is_explained(text, words):
    with pytest.raises(InputError, match=words):
        config.read(text)
