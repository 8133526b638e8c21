import os
import socket

import pytest
from hypothesis import HealthCheck, settings

from tests.support.server import SCALED, Server

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    own = Server(tmp_path_factory.mktemp("home")).create_administrator()
    yield own
    own.stop()


@pytest.fixture(scope="session")
def lab():
    from tests.support.lab import Lab

    return Lab()


@pytest.fixture
def project(db):
    from designer.accounts.models import Project

    return Project.objects.create(name="Main")


@pytest.fixture
def member(project):
    from tests.support.clients import Client

    return lambda role, name=None: Client(project, role, name)


@pytest.fixture
def admin(member):
    return member("admin")


@pytest.fixture
def closed_port():
    """Ours, and refusing every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def postgresql_server(tmp_path):
    own = Server(tmp_path, **SCALED).create_administrator()
    yield own
    own.stop()
