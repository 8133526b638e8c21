import os
import signal
import subprocess

import pytest

from tests.support.server import Server, until
from tests.support.sshd import Sshd
from tests.support.tosca import tosca

pytestmark = pytest.mark.slow


@pytest.fixture
def sshd(tmp_path):
    own = Sshd(tmp_path / "sshd")
    yield own
    own.stop()


class Deployed:
    def __init__(self, server, target, design, **values):
        self.server = server
        version = server.call("GET", f"designs/{design}")["head"]
        self.id = server.call(
            "POST", "deployments", version=version, target=target, name="s", values=values
        )["id"]

    def call(self, action, **body):
        self.server.call("POST", f"deployments/{self.id}/{action}", **body)
        return self.settled()

    def settled(self):
        def look():
            self.now = self.server.call("GET", f"deployments/{self.id}")
            return self.now["run"]["status"] != "running" and self.now["run"]

        return until(look, 90)

    def confirm(self):
        run = self.now["run"]
        assert run["status"] == "waiting"
        self.server.call("POST", f"runs/{run['id']}/confirm", plan_digest=run["plan_digest"])
        return self.settled()


def taken(path):
    lines = path.read_text().splitlines()
    path.unlink()
    return lines


def in_order(lines, *wanted):
    return [lines.index(own) for own in wanted] == sorted(lines.index(own) for own in wanted)


def test_three_tiers_deploy_scale_and_undeploy(server, sshd):
    journal, target = sshd.home / "shop-journal.txt", sshd.target(server, 7)
    assert server.call("POST", f"targets/{target}/test")["problem"] == ""
    shop = Deployed(
        server,
        target,
        server.call("POST", "designs", project=server.project, example="tosca-shop")["id"],
    )
    assert shop.settled()["status"] == "succeeded", shop.now["run"]["message"]
    lines = taken(journal)
    assert len(lines) == len(set(lines)) == 21
    for app, shard in (("app[0]", "shard[0]"), ("app[1]", "shard[1]"), ("app[2]", "shard[0]")):
        assert in_order(
            lines, f"{shard} create", f"{shard} configure", f"{shard} start", f"{app} create",
            f"{app} configure sql://{shard}", f"{app} start", "proxy[0] create", "proxy[0] start",
            f"proxy[0] add_target {app}",
        )  # fmt: skip
    assert [own["value"] for own in shop.now["outputs"]] == [
        "127.0.0.1",
        ["sql://shard[0]", "sql://shard[1]"],
    ]
    made = server.call("GET", f"runs/{shop.now['run']['id']}/instances")["edges"]
    assert {own["kind"] for own in made} == {"reference"}

    assert shop.call("deploy", values={"applications": 4})["status"] == "succeeded"
    assert taken(journal) == [
        "app[3] create",
        "app[3] configure sql://shard[1]",
        "app[3] start",
        "proxy[0] add_target app[3]",
    ]
    with pytest.raises(AssertionError, match="no free machine for app_machine"):
        shop.call("deploy", values={"applications": 5})

    plan = shop.call("deploy", values={"applications": 3})["plan"]
    assert {(own["node"], own["impact"]) for own in plan} == {
        ("app[3]", "delete"),
        ("app_machine[3]", "delete"),
    }
    assert shop.confirm()["status"] == "succeeded"
    assert taken(journal) == ["proxy[0] remove_target app[3]", "app[3] stop", "app[3] delete"]

    shop.call("delete", name="s")
    lines = taken(journal)
    assert (shop.now["state"], len(lines), len(set(lines))) == ("deleted", 15, 15)
    assert in_order(
        lines,
        "proxy[0] remove_target app[1]",
        "proxy[0] stop",
        "proxy[0] delete",
        "app[1] stop",
        "app[1] delete",
        "shard[1] stop",
        "shard[1] delete",
    )
    assert list((sshd.home / ".hotplate").iterdir()) == []


def one_machine(server, operations, **scripts):
    text = tosca(f"""
        topology_template:
          inputs: {{password: {{type: string, required: false}}}}
          node_templates:
            vm:
              type: Compute
              interfaces: {{Standard: {{inputs: {{word: {{get_input: password}}}}, {operations}}}}}
    """)
    return server.design(
        {"main.yaml": text} | {name.replace("_", "."): own for name, own in scripts.items()}
    )


def test_inputs_are_data_in_each_language_and_stay_out_of_logs(server, sshd):
    word = "a'b\"$(touch ~/ran) `id` {{ 6 * 7 }} é"
    playbook = (
        "- {hosts: all, gather_facts: false, tasks: [copy: {content: '{{ word }}', "
        'dest: \'{{ lookup("env", "HOME") }}/ansible\'}]}'
    )
    design = one_machine(
        server,
        "create: a.sh, configure: b.py, start: c.yml",
        a_sh='printf %s "$word" | tee ~/shell\r\n',
        b_py=(
            "import os, pathlib\n(pathlib.Path.home() / 'python').write_text(os.environ['word'])"
        ),
        c_yml=playbook,
    )
    run = Deployed(server, sshd.target(server, 1), design, password=word).settled()
    logs = [own["log"] for own in server.call("GET", f"runs/{run['id']}/events")["results"]]
    assert run["status"] == "succeeded", logs
    assert [(sshd.home / own).read_text() for own in ("shell", "python", "ansible")] == [word] * 3
    assert logs[1] == "******"
    assert not [*sshd.home.glob("ran"), *sshd.home.glob(".hotplate/*/*/inputs*")]


def test_a_failed_run_resumes_from_the_failed_step(server, sshd):
    design = one_machine(
        server,
        ("create: a.sh, configure: {implementation: {primary: b.sh, timeout: 1}}, start: c.sh"),
        a_sh="echo a >>~/j",
        b_sh="echo b >>~/j; echo slow; [ -f ~/mended ] || sleep 30",
        c_sh="echo c >>~/j",
    )
    own = Deployed(server, sshd.target(server, 1), design)
    run = own.settled()
    assert (own.now["state"], run["file"], run["line"]) == ("failed", "main.yaml", 7)
    assert "did not end within 1 s" in run["message"]
    assert server.call("GET", f"runs/{run['id']}/events")["results"][-1]["log"] == "slow\n"
    (sshd.home / "mended").touch()
    assert own.call("deploy")["status"] == "succeeded"
    assert taken(sshd.home / "j") == ["a", "b", "b", "c"]


def test_no_step_is_run_twice_without_a_word(tmp_path, sshd):
    (tmp_path / "home").mkdir()
    server = Server(tmp_path / "home", options=["--no-worker"]).create_administrator()
    workers = [subprocess.Popen([*server.command, "worker"], env=server.environment)]
    waiting = (
        'echo {0} >>~/j; cut -d" " -f6 /proc/$$/stat >~/{0}; until [ -f ~/go_{0} ]; do sleep 0.1; '
        "done"
    )
    try:
        design = one_machine(
            server, "create: a.sh, start: b.sh", a_sh=waiting.format("a"), b_sh=waiting.format("b")
        )
        own = Deployed(server, sshd.target(server, 1), design)
        until((sshd.home / "a").exists)
        workers[0].kill()
        workers.append(subprocess.Popen([*server.command, "worker"], env=server.environment))
        (sshd.home / "go_a").touch()
        # As if the machine had lost its power: the runner goes first, so that it records nothing.
        session = int(until(lambda: (sshd.home / "b").exists() and (sshd.home / "b").read_text()))
        os.kill(session, signal.SIGKILL)
        (sshd.home / "go_b").touch()
        assert "cut off" in own.settled()["message"]
        assert own.call("deploy")["plan"][0]["reason"].endswith("It runs again.")
        assert taken(sshd.home / "j") == ["a", "b"]
        assert own.confirm()["status"] == "succeeded"
        assert taken(sshd.home / "j") == ["b"]
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        server.stop()


def test_a_machine_with_another_host_key_is_sent_nothing(server, sshd):
    target = sshd.target(server, 1, host_key=sshd.new_key("other"))
    run = Deployed(
        server, target, one_machine(server, "create: a.sh", a_sh="touch ~/ran")
    ).settled()
    assert (run["status"], "host key that is pinned" in run["message"]) == ("failed", True)
    assert list(sshd.home.iterdir()) == []
