"""Replies of a chat endpoint, and a campaign for it to label."""

import json

from campaigns.documents.importing import import_documents
from campaigns.topics import import_topics
from poolhouse_core.formats.files import InputFile
from pooling.pools.build import build_pool
from pooling.runs.importing import import_runs

TEXTS = {"a": "The river floods.", "b": "A dry summer.", "c": "Floods in spring."}


def completion(content, finish="stop", **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
    return {"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 10}}


def asked(request):
    return json.loads(request.json["messages"][1]["content"])


def by_keyword(request):
    is_about = "flood" in asked(request)["document"]["text"].lower()
    return completion(
        {"reason": f"It {'is' if is_about else 'is not'} on floods.", "grade": +is_about}
    )


def store(campaign, texts, **fields):
    lines = (json.dumps({"id": id, "text": text, **fields}) + "\n" for id, text in texts.items())
    file = InputFile.of("documents.jsonl", "".join(lines).encode())
    import_documents(campaign=campaign, files=[file], replace=True)


def add_run(campaign, name, ids):
    lines = (f"1 Q0 {id} 0 {-rank} {name}\n" for rank, id in enumerate(ids))
    import_runs(campaign=campaign, files=[InputFile.of(name, "".join(lines).encode())])


def pooled(campaign, texts=TEXTS):
    import_topics(campaign=campaign, files=[InputFile.of("topics.tsv", b"1\triver floods\n")])
    store(campaign, texts)
    add_run(campaign, "first", texts)
    build_pool(campaign=campaign, depth=100)
