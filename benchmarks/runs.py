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
_SLOW_SECONDS = 240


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
    made += [start(_SLOW_SECONDS) for _ in range(count)]
    _watch(server, made[1:], began)
    for row in made:
        server.call("POST", f"deployments/{row['id']}/delete", name=row["name"])
    for row in made:
        _wait(server, row, lambda own: own["finished"])


def _wait(server: Server, deployment: Any, test: Any) -> Any:
    def look() -> Any:
        own = server.call("GET", f"deployments/{deployment['id']}")["run"]
        return own if test(own) else None

    return until(look, 900, pause=0.02)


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


def _watch(server: Server, deployments: list[Any], began: float) -> None:
    busy, most, lock = set[int](), 0, threading.Lock()
    crowded: list[float] = []

    def watch(deployment: Any) -> str:
        nonlocal most
        watcher = copy.copy(server)
        watcher.http = requests.Session()
        watcher.http.cookies = server.http.cookies.copy()
        time.sleep(deployment["id"] * 0.37 % 3)
        path, stamp = f"deployments/{deployment['id']}", ""
        while True:  # as the page does
            asked = time.perf_counter()
            pulse = watcher.call("GET", f"{path}/pulse")
            if pulse["stamp"] != stamp:
                own, stamp = watcher.call("GET", path)["run"], pulse["stamp"]
            with lock:
                (busy.add if own["step"] == "watching" else busy.discard)(own["id"])
                most = max(most, len(busy))
                crowded.extend([time.perf_counter() - asked] * (len(busy) == len(deployments)))
            if own["finished"]:
                return str(own["status"])
            time.sleep(pulse["pause"])

    with ThreadPoolExecutor(len(deployments)) as pool:
        statuses = list(pool.map(watch, deployments))
    print(f"  in progress at once: {most}; succeeded: {statuses.count('succeeded')}")
    cuts = statistics.quantiles(crowded, n=20)
    print(f"  a watcher's request then: {1000 * cuts[9]:.0f} ms, 95% {1000 * cuts[18]:.0f} ms")
    print(
        f"  all done after {time.monotonic() - began:.0f} s, of which {_SLOW_SECONDS} s are waiting"
    )
