"""The demo's campaign, made with the actions that any organizer uses."""

from assessments.judgments.import_qrels import import_qrels
from assessments.judgments.manage_sources import opt_model
from campaigns.documents.importing import store_documents
from campaigns.lifecycle import create_campaign
from campaigns.models import Campaign, User
from campaigns.scale import ScaleStep, name_grades
from campaigns.topics import save_boolean_queries, store_topics
from poolhouse.demo import corpus, topics
from poolhouse.demo.topics import model_labels
from poolhouse_core.formats.documents import frame_of
from pooling.pools.build import build_pool
from pooling.retrieval.baselines import add_baseline
from pooling.retrieval.settings import BM25, Boolean, TfIdf

LONG = ("title", "description")
SYSTEMS = (
    ("bm25-long", "Probabilistic", BM25(depth=100, fields=LONG)),
    ("bm25-title", "Probabilistic", BM25(depth=100)),
    ("cosine-long", "Vector space", TfIdf(depth=100, fields=LONG, scoring="cosine")),
    ("tfidf-phrases", "Vector space", TfIdf(depth=100, terms="words+phrases")),
    ("tfidf-relative", "Word counts", TfIdf(depth=100, tf="relative")),
    ("tfidf-raw-unstemmed", "Word counts", TfIdf(depth=100, tf="raw", stem=False)),
    ("boolean", "Exact match", Boolean()),
)
BOOLEAN_QUERIES = {
    "1": '(run OR execute) NEAR/4 (command OR "cmd") AND (output OR stdout)',
    "2": "temporary NEAR/3 (file OR director*)",
    "3": "random AND (secure OR cryptograph* OR token*)",
    "4": "compare AND lines AND (delta OR diff*)",
    "5": '(pars* OR split) NEAR/3 (url OR "query")',
    "6": "(create OR add) NEAR/5 (archive OR zip OR tar) NOT extract*",
    "7": '"execution time" OR "execution times" OR benchmark* OR (measure NEAR/5 time)',
    "8": '(path* OR file*) NEAR/4 match AND pattern OR "directory tree" AND walk',
    "9": "(wrap OR fill) AND (paragraph OR width) AND text",
    "10": "queue AND (thread OR task) NOT coroutine",
}

VISITOR = "visitor"
LABELLER = "demo model"


def add_runs(campaign: Campaign) -> None:
    save_boolean_queries(campaign=campaign, queries=BOOLEAN_QUERIES)
    for name, team, settings in SYSTEMS:
        add_baseline(campaign=campaign, settings=settings.as_dict(), name=name, team=team)


def build_demo() -> Campaign:
    visitor = User.objects.create_superuser(VISITOR)
    campaign = create_campaign(
        name="Python docs search", organizer=visitor, guidelines=topics.GUIDELINES
    )
    name_grades(
        campaign=campaign, steps=[ScaleStep(*grade) for grade in topics.GRADES], threshold=1
    )
    store_topics(campaign=campaign, records=topics.TOPICS)
    documents = corpus.documents()
    store_documents(campaign=campaign, frames=[("docstrings", frame_of(documents))])
    campaign.collection_size = len(documents)
    campaign.save(update_fields=["collection_size"])
    add_runs(campaign)
    import_qrels(campaign=campaign, files=[model_labels()], model=LABELLER)
    opt_model(campaign=campaign, name=LABELLER, opted_in=True)
    build_pool(campaign=campaign, depth=10)
    return campaign
