"""Machines that misbehave, played by paramiko's own server."""

import io
import socket
import subprocess
import threading
from contextlib import suppress

import paramiko
import pytest

from designer.clouds import ssh
from designer.engine.source.limits import InputError

PRIVATE, PUBLIC = ssh.new_key()


class Host(paramiko.ServerInterface):
    def __init__(self, home):
        self.home, self.fault, self.over = home, "", threading.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.machine = ssh.Machine("m", *self.listener.getsockname(), "user", PUBLIC)

    def connect(self):
        threading.Thread(target=self.accept).start()
        return ssh.Connection(self.machine, PRIVATE)

    def accept(self):
        self.transport = paramiko.Transport(self.listener.accept()[0])
        self.transport.add_server_key(paramiko.Ed25519Key.from_private_key(io.StringIO(PRIVATE)))
        self.transport.start_server(threading.Event(), self)

    def check_auth_publickey(self, *_):
        if self.fault == "hangs up":
            self.transport.sock.shutdown(socket.SHUT_RDWR)
        return paramiko.AUTH_FAILED if self.fault else paramiko.AUTH_SUCCESSFUL

    def check_channel_request(self, *_):
        return paramiko.OPEN_SUCCEEDED

    def check_channel_exec_request(self, channel, command):
        if self.fault == "falls silent":
            return not self.over.wait()
        words = ["sh", "-c", b"echo Welcome; " + command]
        done = subprocess.run(words, env={"HOME": self.home}, capture_output=True, check=True)
        channel.sendall(done.stdout)
        channel.send_exit_status(0)
        channel.shutdown_write()
        return True


@pytest.fixture
def host(tmp_path):
    own = Host(str(tmp_path))
    with own.listener:
        yield own
    own.over.set()
    with suppress(EOFError):
        own.transport.close()


def test_a_greeting_from_the_shell_is_not_taken_for_output(host):
    connection = host.connect()
    assert (connection.home, connection.look("step").state) == (host.home, "absent")


@pytest.mark.parametrize(
    ("fault", "kind"), [("refuses", InputError), ("hangs up", ssh.UnreachableError)]
)
def test_only_a_refusal_of_the_key_is_final(host, fault, kind):
    host.fault = fault
    with pytest.raises(InputError) as caught:
        host.connect()
    assert caught.type is kind


def test_a_machine_that_falls_silent_holds_no_worker_and_is_dialled_anew(host, monkeypatch):
    connection, host.fault = host.connect(), "falls silent"
    monkeypatch.setattr(ssh, "_SECONDS", 0.05)
    with pytest.raises(ssh.UnreachableError):
        connection.look("step")
    assert not connection.is_open
