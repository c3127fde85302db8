"""Starts the demo with this Python, and fails unless its main pages work."""

import re
import subprocess
import sys
import time
from html import unescape
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

CAMPAIGN = "/c/python-docs-search"


def check_pages(address: str) -> None:
    browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))

    def fetch(path: str, expected: str, form: dict[str, str] | None = None) -> str:
        """What `expected` matches in the page, waiting while the page shows a job's progress."""
        print(path, flush=True)
        for _ in range(120):
            with browser.open(address + path, form and urlencode(form).encode(), 120) as reply:
                page = reply.read().decode()
            if found := re.search(expected, page):
                return unescape(found[found.lastindex or 0])
            if "<progress" not in page:
                break
            time.sleep(1)
        sys.exit(f"{path} does not hold {expected}:\n{page}")

    token = fetch("/", r'name="csrfmiddlewaretoken" value="(\w+)"')
    fetch("/demo/", "data-document=", {"csrfmiddlewaretoken": token})
    fetch("/static/poolhouse/site.css", "body")
    run = fetch(f"{CAMPAIGN}/leaderboard/", r'href="([^"?]+/runs/\d+/)')
    chart = fetch(run, r'"([^"]+/charts/[^"]+)"')
    fetch(chart, "<svg")
    fetch(f"{CAMPAIGN}/judge/search/1/?q=file", "/read/")
    fetch("/api/openapi.json", '"paths"')


def main() -> None:
    command = [sys.executable, "-m", "poolhouse", "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = re.search(r"http://[\d.:]+", demo.stdout.readline())
            if not address:
                sys.exit("The demo did not start.")
            check_pages(address[0])
        finally:
            demo.terminate()


if __name__ == "__main__":
    main()
