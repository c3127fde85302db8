"""Labelling through a stand-in endpoint that takes 500 ms, with 16 calls at once.

python -m benchmarks.labelling
"""

import time

from benchmarks.site import scratch_installation, store_filler
from benchmarks.timing import print_table
from tests.stand_ins import StandIn

PAIRS, SECONDS, AT_ONCE = 1280, 0.5, 16


def main() -> None:
    with scratch_installation() as program:
        from campaigns.lifecycle import create_campaign
        from pooling.pools.entries import NewEntry, change_pool
        from tests.assessments.labelling.chats import by_keyword

        campaign, keys = create_campaign(name="c"), [f"d{number}" for number in range(PAIRS)]
        topic = campaign.topics.create(key="1", title="river floods")
        store_filler(campaign, keys)
        change_pool(campaign, add=[NewEntry(topic.pk, key, "depth") for key in keys])
        with StandIn(lambda request: time.sleep(SECONDS) or by_keyword(request)) as server:
            program("connect", "llm", "--kind", "chat", "--url", server.url, "--at-once", AT_ONCE)
            start = time.monotonic()
            program("label", "c", "--connection", "llm", "--model", "m")
            took = time.monotonic() - start
        share = len(server.requests) * SECONDS / AT_ONCE / took
        row = [len(server.requests), f"{took:.1f} s", f"{share:.0%}"]
        print_table(["Calls", "The whole command", "Of the possible rate"], [row])


if __name__ == "__main__":
    main()
