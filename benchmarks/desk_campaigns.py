"""Generated campaigns for the desk's benchmark, with assessors who are already signed in."""

import time

import numpy as np
import polars as pl
from django.conf import settings
from django.test import Client

from campaigns.documents.importing import store_documents
from campaigns.lifecycle import create_campaign
from campaigns.models import Campaign, Membership, Role, User
from campaigns.storage.database import writing
from pooling.pools.entries import NewEntry, change_pool

WORDS_A_DOCUMENT = 250
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


def pooled_campaign(name: str, topics: int, each: int) -> tuple[Campaign, float]:
    """Also the seconds that pooling and queueing the pairs took."""
    chance = np.random.default_rng(0)
    vocabulary = np.array(["".join(parts) for parts in chance.choice(SYLLABLES, (20_000, 3))])
    drawn = vocabulary[chance.zipf(1.2, (each, WORDS_A_DOCUMENT)) % len(vocabulary)]
    keys = [f"DOC-{number:07}" for number in range(each)]
    texts = [". ".join(map(" ".join, words.reshape(-1, 25).tolist())) for words in drawn]
    frame = pl.DataFrame({"id": keys, "text": texts}).with_columns(
        line=1, title=pl.lit(""), url=pl.lit(""), is_html=False, fields=pl.lit("{}")
    )
    campaign = create_campaign(name=name)
    store_documents(campaign=campaign, frames=[("documents", frame)])
    ranks = dict.fromkeys(keys, 1)
    start = time.perf_counter()
    with writing(campaign):
        for number in range(topics):
            title = " ".join(chance.choice(vocabulary[10:200], 4))
            topic = campaign.topics.create(key=str(number), title=title)
            change_pool(
                campaign, add=[NewEntry(topic.pk, key, "depth", ranks[key]) for key in ranks]
            )
    return campaign, time.perf_counter() - start


def new_assessor(campaign: Campaign) -> tuple[int, dict[str, str]]:
    """The account's number and its cookies."""
    user = User.objects.create(username=f"assessor-{User.objects.count()}")
    Membership.objects.create(campaign=campaign, user=user, role=Role.ASSESSOR)
    client = Client()
    client.force_login(user)
    session = client.cookies[settings.SESSION_COOKIE_NAME].value
    return user.pk, {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: "x" * 32}
