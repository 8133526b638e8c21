"""The OpenStack lab, which `.ci/run` starts."""

import os
import subprocess
from pathlib import Path

import openstack
import yaml

from tests.support.designs import SHARED


class Lab:
    def __init__(self):
        self.config = Path(os.environ["OS_CLIENT_CONFIG_FILE"])
        self.programs = self.config.parent / "venv" / "bin"
        self.cloud = openstack.connect(cloud="lab")
        self.admin = openstack.connect(cloud="lab-admin")

    def clouds_yaml(self, cloud="lab", **changes):
        entry = yaml.safe_load(self.config.read_text())["clouds"][cloud]
        return yaml.safe_dump({"clouds": {"lab": entry | changes}})

    def key_pair(self):
        from cryptography.hazmat.primitives import serialization as s
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        if not self.cloud.compute.find_keypair("hotplate-tests"):
            key = Ed25519PrivateKey.generate().public_key()
            text = key.public_bytes(s.Encoding.OpenSSH, s.PublicFormat.OpenSSH).decode()
            self.cloud.compute.create_keypair(name="hotplate-tests", public_key=text)
        return "hotplate-tests"

    def image(self, name):
        if not self.cloud.image.find_image(name):
            formats = {"disk_format": "raw", "container_format": "bare"}
            self.cloud.image.create_image(name, data=b"0" * 512, **formats)

    def control(self, *words):
        subprocess.run([SHARED / "lab/openstack-lab", *words], check=True, capture_output=True)

    def revoke_tokens(self):
        """Setting a password does that, even the same one."""
        identity = self.admin.identity
        identity.update_user(self.cloud.current_user_id, password=self.cloud.auth["password"])

    def stack(self, name):
        return self.cloud.orchestration.find_stack(name)

    def target(self, server, name, cloud="lab", **more):
        fields = {
            "project": server.project,
            "name": name,
            "clouds_yaml": self.clouds_yaml(cloud),
        } | more
        target = server.call("POST", "targets", **fields)["id"]
        assert server.call("POST", f"targets/{target}/test")["problem"] == ""
        return target
