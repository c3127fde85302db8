"""How long an assessor waits, in small and huge pools, alone and among a hundred.

python -m benchmarks.desk
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import print_table
from poolhouse.ops.startup import open_database

POOLS = {"1,000": (2, 500), "87,000": (50, 1740), "1,000,000": (50, 20_000)}
LATENCY_MS, KEY_EVERY_MS, KEYS = 200, 300, 100
CROWD, CROWD_SECONDS = 100, 15
# From the key to the first frame painted with another document, even across a page load.
STOPWATCH = """
const shown = () => document.querySelector(".pair:not([hidden])")?.dataset.document;
addEventListener("keydown", ({ timeStamp }) => {
  sessionStorage.pressed ||= JSON.stringify([performance.timeOrigin + timeStamp, shown()]);
}, true);
(function watch() {
  const [at, before] = JSON.parse(sessionStorage.pressed || "[]");
  if (at && shown() && shown() !== before) {
    sessionStorage.pressed = "";
    setTimeout(() => {
      const wait = performance.timeOrigin + performance.now() - at;
      sessionStorage.waits = `${sessionStorage.waits ?? ""} ${wait}`;
    });
  }
  requestAnimationFrame(watch);
})();
"""
Assessor = tuple[int, dict[str, str]]


class Judge:
    """Sends what the desk's script sends."""

    def __init__(self, port: int, slug: str, assessor: Assessor) -> None:
        self.connection, self.path = HTTPConnection("127.0.0.1", port), f"/c/{slug}/judge/sync/"
        self.number, self.cookies = assessor
        self.batch: list[str] = []
        self.topic = ""
        self.send([])

    def send(self, actions: list[dict[str, str]]) -> None:
        fields = {
            "assessor": self.number,
            "actions": json.dumps(actions),
            "pairs": " ".join(self.batch),
        }
        headers = {
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            "X-CSRFToken": self.cookies["csrftoken"],
            "Content-Type": "application/x-www-form-urlencoded",
        }
        body = urlencode(fields | {"panels": self.topic}).encode()
        self.connection.request("POST", self.path, body, headers)
        reply = self.connection.getresponse().read().decode()
        self.batch = re.findall(r'data-batch="(.*?)"', reply)[0].split()
        self.topic = next(iter(re.findall(r'data-version="(.*?)"', reply)), self.topic)

    def judge(self) -> float:
        start = time.perf_counter()
        self.send([{"id": str(time.time_ns()), "pair": self.batch[0], "do": "1", "seconds": "1"}])
        return (time.perf_counter() - start) * 1000


@contextmanager
def serving() -> Iterator[int]:
    command = [sys.executable, "-m", "poolhouse", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield int(re.findall(r":(\d+)/", server.stdout.readline())[0])
        finally:
            server.terminate()


def waits_in_chromium(page: Page, url: str, assessor: Assessor, *, ahead: bool) -> list[float]:
    """Without `ahead`, the same page posts a form for each key, as labelling tools usually do."""
    site = url.partition("/c/")[0]
    page.context.add_cookies([{"name": k, "value": v, "url": site} for k, v in assessor[1].items()])
    page.add_init_script(STOPWATCH)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setBlockedURLs", {"urls": [] if ahead else ["*/desk.js"]})
    slow = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", slow | {"latency": LATENCY_MS})
    page.goto(url, wait_until="networkidle")
    keys, start = KEYS if ahead else KEYS // 5, time.perf_counter()
    for number in range(1, keys + 1):
        page.keyboard.press("1")
        time.sleep(max(start + number * KEY_EVERY_MS / 1000 - time.perf_counter(), 0))
        if not ahead:
            page.wait_for_function(f"() => sessionStorage.waits?.split(' ').length > {number}")
            page.wait_for_load_state()
    page.wait_for_timeout(500)
    waits = [float(each) for each in page.evaluate("sessionStorage.waits").split()]
    assert len(waits) == keys, "a key showed no new document"
    return waits


def judge_once_a_second(judge: Judge, first: float) -> list[float]:
    """Each wait runs from when the judgment was due, so falling behind shows."""
    waits = []
    for due in first + np.arange(CROWD_SECONDS):
        time.sleep(max(due - time.perf_counter(), 0))
        judge.judge()
        waits.append((time.perf_counter() - due) * 1000)
    return waits


def spread(waits: list[float]) -> list[str]:
    return [f"{each:.1f}" for each in np.percentile(waits, [50, 95])]


def run() -> None:
    from benchmarks.desk_campaigns import new_assessor, pooled_campaign

    built = {size: pooled_campaign(size, *shape) for size, shape in POOLS.items()}
    small, _, huge = (campaign for campaign, _ in built.values())
    with serving() as port:
        judges = [Judge(port, each.slug, new_assessor(each)) for each, _ in built.values()]
        # By turns, so that a busy moment on the machine slows every size alike.
        times = np.array([[judge.judge() for judge in judges] for _ in range(400)]).T
        print_table(
            ["Pooled pairs", "Pool and queue, s", "Save and claim, mean ms", "p95", "To smallest"],
            (
                [
                    size,
                    f"{seconds:.2f}",
                    f"{each.mean():.1f}",
                    f"{np.percentile(each, 95):.1f}",
                    f"{each.mean() / times[0].mean():.2f}x",
                ]
                for (size, (_, seconds)), each in zip(built.items(), times, strict=True)
            ),
        )
        crowd = [Judge(port, huge.slug, new_assessor(huge)) for _ in range(CROWD)]
        # People are not in step, so neither are the moments when their batches run low.
        for number, judge in enumerate(crowd):
            for _ in range(number % 6):
                judge.judge()
        starts = time.perf_counter() + np.random.default_rng(0).random(CROWD)
        with ThreadPoolExecutor(CROWD) as threads:
            waits = [w for each in threads.map(judge_once_a_second, crowd, starts) for w in each]
        print_table(
            ["Load", "Time to saved, median ms", "p95"],
            [[f"{CROWD} assessors, a judgment a second each", *spread(waits)]],
        )
        cases = [("Plain forms", small, False), ("Desk", small, True), ("Desk", huge, True)]
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        assessors = [new_assessor(campaign) for _, campaign, _ in cases]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium, args=["--disable-background-networking"]
            )
            seen = []
            for (_, campaign, ahead), assessor in zip(cases, assessors, strict=True):
                with browser.new_page() as page:
                    url = f"http://127.0.0.1:{port}/c/{campaign.slug}/judge/"
                    seen.append(waits_in_chromium(page, url, assessor, ahead=ahead))
    plain = np.percentile(seen[0], 95)
    print_table(
        [f"{LATENCY_MS} ms latency", "Pairs", "Key to next document, median ms", "p95", "Faster"],
        (
            [name, campaign.name, *spread(waits), f"{plain / np.percentile(waits, 95):.0f}x"]
            for (name, campaign, _), waits in zip(cases, seen, strict=True)
        ),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="poolhouse-") as folder:
        os.environ |= {"POOLHOUSE_DATA": folder, "DATABASE_URL": ""}
        open_database()
        run()
