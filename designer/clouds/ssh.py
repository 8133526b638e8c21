"""Run scripts on a machine so that they outlive the connection and the worker."""

from __future__ import annotations

import base64
import io
import logging
import shlex
import socket
import tarfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from typing import Literal, NamedTuple

import paramiko
from cryptography.hazmat.primitives import serialization as formats
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from designer.engine.source.limits import InputError

LONGEST = 65_536
"""Bytes of a log's end, and of each output."""
_SECONDS = 10
_PIECE = 1024 * 1024
_BEGIN = "==hotplate=="
"""Parts our output from whatever the user's shell prints as it starts."""
# The lock is taken before the folder gets its name, and held until the script has ended. So a
# folder with neither a holder nor an exit code is a step that was cut off.
_START = """
umask 077; mkdir -p "${d%/*}" && t=$(mktemp -d "$d.XXXXXX") && tar -xf - -C "$t" || exit 1
exec 9>"$t/lock" && flock 9 || exit 1
if mv -T "$t" "$d" 2>/dev/null; then cd "$d" && setsid -f sh run </dev/null >/dev/null 2>&1
else rm -rf "$t"; fi
"""
_LOOK = f"""
cd "$d" 2>/dev/null || {{ echo absent; exit; }}
flock -w "$patience" lock true || {{ echo running; exit; }}
[ -f exit ] && echo "ended $(cat exit)" || echo lost
for f in log out.*; do
  [ -f "$f" ] && echo "$(printf %s "$f" | base64 -w0) $(tail -c {LONGEST} "$f" | base64 -w0)"
done; true
"""
logging.getLogger("paramiko").setLevel(logging.CRITICAL)  # its failures reach us as exceptions


class UnreachableError(InputError):
    """It may pass."""


class Machine(NamedTuple):
    name: str
    host: str
    port: int
    user: str
    host_key: str
    node: str = ""
    """The only Compute node that may take it, if there is one."""


class Outcome(NamedTuple):
    state: Literal["absent", "running", "ended", "lost"]
    code: int
    log: str
    outputs: dict[str, str]


def new_key() -> tuple[str, str]:
    """The private half and the public one."""
    key = Ed25519PrivateKey.generate()
    private = key.private_bytes(
        formats.Encoding.PEM, formats.PrivateFormat.OpenSSH, formats.NoEncryption()
    )
    public = key.public_key().public_bytes(formats.Encoding.OpenSSH, formats.PublicFormat.OpenSSH)
    return private.decode(), f"{public.decode()} hotplate"


def host_key(line: str) -> paramiko.PKey:
    """From a .pub file, or from what ssh-keyscan prints."""
    words = line.split()
    for kind, data in pairwise(words):
        try:
            return paramiko.PKey.from_type_string(kind, base64.b64decode(data, validate=True))
        except (ValueError, paramiko.SSHException, paramiko.pkey.UnknownKeyType):
            continue
    raise InputError(
        "This is not a host key. Paste the machine's /etc/ssh/ssh_host_ed25519_key.pub."
    )


class Connection:
    def __init__(self, machine: Machine, private_key: str) -> None:
        self.machine = machine
        key = paramiko.Ed25519Key.from_private_key(io.StringIO(private_key))
        with self._translating():
            stream = socket.create_connection((machine.host, machine.port), _SECONDS)
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._transport = paramiko.Transport(stream)
            try:
                with self._deadline():
                    self._transport.connect(host_key(machine.host_key), machine.user, pkey=key)
            except BaseException as error:
                # paramiko also calls it a failed authentication when the connection breaks.
                is_refusal = self.is_open or not isinstance(error, paramiko.AuthenticationException)
                self.close()
                if is_refusal:
                    raise
                raise paramiko.SSHException("the connection ended") from error
        self.home = self._run('printf %s "$HOME"', {})

    @contextmanager
    def _deadline(self) -> Iterator[None]:
        """paramiko waits for ever in several places, and calls a silent connection open."""
        timer = threading.Timer(2 * _SECONDS, self.close)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        name = self.machine.name
        try:
            yield
        except paramiko.AuthenticationException as error:
            raise InputError(
                f"{name} refuses the target's key for {self.machine.user}. "
                "Add it to authorized_keys."
            ) from error
        except (OSError, EOFError, UnicodeError, paramiko.SSHException) as error:
            if "host key" in str(error).lower():
                raise InputError(
                    f"{name} does not have the host key that is pinned, so nothing was sent."
                ) from error
            raise UnreachableError(f"{name} cannot be reached: {error}") from error

    @property
    def is_open(self) -> bool:
        return self._transport.is_active()

    def close(self) -> None:
        self._transport.close()

    def _run(self, script: str, variables: Mapping[str, str], data: bytes = b"") -> str:
        setting = "".join(f"{name}={shlex.quote(value)}\n" for name, value in variables.items())
        command = shlex.quote(f"printf %s {_BEGIN}\n{setting}{script}")
        with self._translating(), ExitStack() as closing:
            with self._deadline():
                channel = closing.enter_context(self._transport.open_session())
                channel.exec_command(f"sh -c {command}")
            channel.settimeout(3 * _SECONDS)
            for start in range(0, len(data), _PIECE):  # sendall copies the rest for each packet
                channel.sendall(data[start : start + _PIECE])
            channel.shutdown_write()
            text = channel.makefile("rb").read(200 * LONGEST).decode(errors="replace")
            if not channel.status_event.wait(_SECONDS) or channel.exit_status < 0:
                raise paramiko.SSHException("the connection ended")
            if channel.exit_status:
                problem = channel.makefile_stderr("rb").read(500).decode(errors="replace")
                raise InputError(f"{self.machine.name} cannot run steps: {problem.strip()}")
        return text.partition(_BEGIN)[2]

    def check(self) -> None:
        self._run(
            "for p in tar flock setsid timeout base64; "
            'do command -v $p || { echo "it lacks $p" >&2; exit 1; }; done',
            {},
        )

    def folder(self, name: str) -> str:
        return f"{self.home}/.hotplate/{name}"

    def start(self, name: str, files: Mapping[str, bytes]) -> None:
        """Runs the file `run`, unless a step of this name was ever started."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for path, data in files.items():
                info = tarfile.TarInfo(path)
                info.size, info.mode = len(data), 0o700
                archive.addfile(info, io.BytesIO(data))
        self._run(_START, {"d": self.folder(name)}, buffer.getvalue())

    def look(self, name: str, patience: float = 0) -> Outcome:
        text = self._run(_LOOK, {"d": self.folder(name), "patience": str(patience)})
        first, *rest = text.splitlines() or ["running"]
        state, _, code = first.partition(" ")
        texts = dict(
            [
                base64.b64decode(own).decode(errors="replace").replace("\0", "")
                for own in line.split(" ")
            ]
            for line in rest
        )
        outputs = {key[4:]: own.removesuffix("\n") for key, own in texts.items() if key != "log"}
        return Outcome(state, int(code or -1), texts.get("log", ""), outputs)  # type: ignore[arg-type]

    def remove(self, name: str) -> None:
        self._run('rm -rf "$d"', {"d": self.folder(name)})
