"""An sshd of our own on loopback, which stands for any number of machines."""

import getpass
import os
import socket
import subprocess
import sys
from pathlib import Path

from tests.support.server import until

PROGRAM = "/usr/sbin/sshd"


class Sshd:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.home.mkdir(parents=True)
        self.host_key = self.new_key("host")
        # Bound and not listening: sshd can share it, and nothing else is given this port.
        self.held = socket.socket()
        self.held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.held.bind(("127.0.0.1", 0))
        self.port = self.held.getsockname()[1]
        options = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": folder / "host",
            "AuthorizedKeysFile": folder / "authorized",
            "PidFile": "none",
            "StrictModes": "no",
            "MaxStartups": 100,
            "SetEnv": (
                f"HOME={self.home} PATH={Path(sys.executable).parent}:/usr/bin:/bin LC_ALL=C.UTF-8 "
                f"ANSIBLE_REMOTE_TMP={folder}/tmp"
            ),
        }
        (folder / "config").write_text("".join(f"{key} {own}\n" for key, own in options.items()))
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            [PROGRAM, "-D", "-f", folder / "config", "-E", folder / "log"]
        )
        until(lambda: (folder / "log").exists() and "listening" in (folder / "log").read_text())

    def new_key(self, name):
        subprocess.run(
            ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", self.folder / name], check=True
        )
        return (self.folder / f"{name}.pub").read_text()

    def target(self, server, count, **changes):
        machine = {
            "host": "127.0.0.1",
            "port": self.port,
            "user": getpass.getuser(),
            "host_key": self.host_key,
        }
        machines = [machine | changes | {"name": f"m{n}"} for n in range(count)]
        name = f"Machines {len(server.call('GET', 'targets'))}"
        made = server.call(
            "POST", "targets", project=server.project, name=name, kind="ssh", machines=machines
        )
        with (self.folder / "authorized").open("a") as keys:
            print(made["public_key"], file=keys)
        return made["id"]

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.held.close()
