"""Runs on PostgreSQL and Redis with two workers, while each part is killed in turn."""

import random
import secrets
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
import requests

from tests.support.designs import hot
from tests.support.server import SCALED, Server, until

TEXT = hot("""
    parameters:
      word: {type: string}
      fail: {type: boolean, default: false}
    resources:
      slow:
        type: OS::Heat::TestResource
        properties: {value: {get_param: word}, fail: {get_param: fail}, wait_secs: 2}
""")


class Site:
    def __init__(self, home, lab):
        self.server = Server(home, options=["--no-worker"], **SCALED).create_administrator()
        self.lab, self.random, self.done = lab, random.Random(6), Counter()
        self.workers = [self.worker() for _ in range(2)]

    def worker(self):
        return subprocess.Popen([*self.server.command, "worker"], env=self.server.environment)

    def kill_a_worker(self):
        doomed = self.workers.pop(self.random.randrange(2))
        doomed.kill()
        doomed.wait()
        self.workers.append(self.worker())

    def kill_the_web_process(self):
        self.server.crash()
        self.server.start()

    def drop_messages(self):
        """With the workers held still, so that there is something to drop."""
        for own in self.workers:
            own.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        redis.from_url(SCALED["HOTPLATE_BROKER_URL"]).delete("celery", "unacked")
        for own in self.workers:
            own.send_signal(signal.SIGCONT)

    def restart_heats_api(self):
        self.lab.control("stop", "heat-api")
        self.lab.control("start", "heat-api")

    def expire_the_token(self):
        self.lab.revoke_tokens()

    def havoc(self, enough):
        faults = [self.kill_a_worker, self.kill_the_web_process, self.drop_messages]
        faults += [self.kill_a_worker, self.restart_heats_api, self.expire_the_token]
        while not enough.is_set():
            for fault in self.random.sample(faults, len(faults)):
                enough.wait(self.random.uniform(0.2, 4))
                fault()
                self.done[fault.__name__] += 1

    def call(self, *request, **body):
        """As a client would: the same request again, until there is an answer."""
        for _ in range(200):
            try:
                return self.server.call(*request, **body)
            except requests.RequestException:
                time.sleep(0.5)
        raise AssertionError("the server never came back")

    def ended(self, id):
        def look():
            own = self.call("GET", f"deployments/{id}")
            return own["run"]["finished"] and own

        return until(look, 600, pause=1)

    def close(self):
        for own in self.workers:
            own.kill()
            own.wait()
        self.server.stop()


@pytest.mark.parametrize(
    "count", [pytest.param(3, marks=pytest.mark.lab), pytest.param(30, marks=pytest.mark.long)]
)
def test_no_run_is_lost_stuck_or_made_twice(lab, tmp_path, count):
    site, enough, prefix = Site(tmp_path, lab), threading.Event(), f"f{secrets.token_hex(3)}-"

    def life(n):
        """A create, then an update; one in eight of each is meant to fail."""
        values = {"word": "a", "fail": n % 8 == 1}
        made = site.call(
            "POST", "deployments", **place, name=f"{prefix}{n}", values=values, key=f"c{n}"
        )
        own = site.ended(made["id"])
        if own["state"] == "active":
            values = {"word": "b", "fail": n % 8 == 2}
            site.call("POST", f"deployments/{own['id']}/deploy", values=values, key=f"u{n}")
        return site.ended(made["id"])

    try:
        design = site.server.design({"main.yaml": TEXT})
        place = {
            "version": site.call("GET", f"designs/{design}")["head"],
            "target": lab.target(site.server, "L"),
        }
        with ThreadPoolExecutor(7) as pool:
            havoc = pool.submit(site.havoc, enough)
            try:
                results = list(pool.map(life, range(count)))
            finally:
                enough.set()
            havoc.result()
        heat = lab.cloud.orchestration
        stacks = heat.get("/stacks?show_deleted=true").json()["stacks"]
        found = sorted(
            (s["stack_name"], s["id"], s["stack_status"])
            for s in stacks
            if prefix in s["stack_name"]
        )
        word = {"succeeded": "COMPLETE", "failed": "FAILED"}
        assert found == sorted(
            (
                own["name"],
                own["stack_id"],
                f"{own['run']['action'].upper()}_{word[own['run']['status']]}",
            )
            for own in results
        )
        assert [own["state"] == "failed" for own in results] == [
            n % 8 in (1, 2) for n in range(count)
        ]
        runs = site.call("GET", "runs")["count"]
        assert runs == 2 * count - sum(n % 8 == 1 for n in range(count))
        print(f"{runs} runs through {dict(site.done)}")
        for own in results:
            site.call("POST", f"deployments/{own['id']}/delete", name=own["name"])
        assert {site.ended(own["id"])["state"] for own in results} == {"deleted"}
    finally:
        site.close()
