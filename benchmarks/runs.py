"""Many runs at once on a real cloud, each with a watcher. Needs `OS_CLIENT_CONFIG_FILE`."""

from __future__ import annotations

import copy
import os
import secrets
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import requests

from tests.support.server import Server, until

_TEMPLATE = """\
heat_template_version: 2021-04-16
parameters:
  seconds: {type: number}
  salt: {type: string, default: a}
resources:
  random: {type: OS::Heat::RandomString, properties: {salt: {get_param: salt}}}
  slow:
    type: OS::Heat::TestResource
    properties: {action_wait_secs: {create: {get_param: seconds}}}
"""


def run(server: Server, count: int) -> None:
    clouds = Path(os.environ["OS_CLIENT_CONFIG_FILE"]).read_text()
    own = {"project": server.project, "name": "Lab", "clouds_yaml": clouds, "cloud": "lab"}
    design = server.design({"main.yaml": _TEMPLATE})
    place = {"target": server.call("POST", "targets", **own)["id"]}
    place["version"] = server.call("GET", f"designs/{design}")["head"]

    def start(seconds: int) -> Any:
        name = f"bench-{secrets.token_hex(4)}"
        return server.call("POST", "deployments", **place, name=name, values={"seconds": seconds})

    made = [start(0)]
    _start_up(server, made[0])
    began = time.monotonic()
    made += [start(3000) for _ in range(count)]
    stop = threading.Event()
    with ThreadPoolExecutor(count) as pool:
        watchers = [Watcher(server, own["id"]) for own in made[1:]]
        watching = [pool.submit(own.watch, stop) for own in watchers]
        try:
            until(lambda: all(own.run.get("step") == "watching" for own in watchers), 600)
            print(f"  {count} runs in progress after {time.monotonic() - began:.0f} s")
            skipped = [len(own.times) for own in watchers]
            time.sleep(45)
        finally:
            stop.set()
        for task in watching:
            task.result()
    times = [t for own, skip in zip(watchers, skipped, strict=True) for t in own.times[skip:]]
    cuts = statistics.quantiles(times, n=20)
    print(f"  a watcher's request then: {1000 * cuts[9]:.0f} ms, 95% {1000 * cuts[18]:.0f} ms")
    began = time.monotonic()
    for row in made:
        server.call("POST", f"deployments/{row['id']}/delete", name=row["name"])
    ended = [_wait(server, row, lambda own: own["finished"])["status"] for row in made]
    print(f"  all done: {ended.count('succeeded')} deleted in {time.monotonic() - began:.0f} s")


def _wait(server: Server, deployment: Any, test: Any) -> Any:
    def look() -> Any:
        own = server.call("GET", f"deployments/{deployment['id']}")["run"]
        return own if test(own) else None

    return until(look, 900, pause=0.05)


def _start_up(server: Server, deployment: Any) -> None:
    times = []
    for salt in "bcdef":
        _wait(server, deployment, lambda own: own["finished"])
        server.call("POST", f"deployments/{deployment['id']}/deploy", values={"salt": salt})
        own = _wait(server, deployment, lambda own: own["status"] == "waiting")
        began = time.perf_counter()
        server.call("POST", f"runs/{own['id']}/confirm", plan_digest=own["plan_digest"])
        _wait(server, deployment, lambda own: own["step"] != "queued")
        times.append(time.perf_counter() - began)
    print(f"  from a confirmation to the request to Heat: {statistics.median(times):.2f} s")


class Watcher:
    """Asks as the deployment's page does."""

    def __init__(self, server: Server, deployment: int) -> None:
        self.server, self.deployment = copy.copy(server), deployment
        self.server.http = requests.Session()
        self.server.http.cookies = server.http.cookies.copy()
        self.run: dict[str, Any] = {}
        self.times: list[float] = []

    def watch(self, stop: threading.Event) -> None:
        path, stamp, pause = f"deployments/{self.deployment}", "", self.deployment * 0.37 % 3
        while not stop.wait(pause):
            asked = time.perf_counter()
            pulse = self.server.call("GET", f"{path}/pulse")
            if pulse["stamp"] != stamp:
                self.run = self.server.call("GET", path)["run"]
            self.times.append(time.perf_counter() - asked)
            stamp, pause = pulse["stamp"], pulse["pause"]
