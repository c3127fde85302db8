import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from pooling.runs import encoding

ids = st.text("ab1é漢#", min_size=1, max_size=2)
runs = st.dictionaries(ids, st.lists(ids, min_size=1, unique=True), min_size=1, max_size=4)


@given(st.lists(st.lists(runs, min_size=1, max_size=3), min_size=1, max_size=3))
def test_runs_stored_over_several_imports_decode_to_what_they_were(imports):
    blocks, stored = [], []
    for batch in imports:
        encoder = encoding.Encoder()
        rows = [[(topic, each) for topic in run for each in run[topic]] for run in batch]
        drafts = [encoder.draft(pl.DataFrame(r, ["topic", "document"], orient="row")) for r in rows]
        encoded, gained = encoder.encode(drafts, encoding.merge(blocks))
        stored += map(encoding.pack_run, encoded)
        if gained:
            blocks.append(encoding.unpack_dictionary(encoding.pack_dictionary(gained)))
    dictionary = encoding.merge(blocks)
    decoded = [
        {topic: dictionary[topic].gather(codes).to_list() for topic, codes in run.items()}
        for run in map(encoding.unpack_run, stored)
    ]
    assert decoded == [run for batch in imports for run in batch]
    assert all(documents.is_unique().all() for documents in dictionary.values())
