import re

from django.db import connection

from assessments.judgments.latest import current
from assessments.models import Judgment
from tests.samples import add_qrels


def test_later_judgments_are_looked_up_by_pair_even_if_the_table_is_thought_empty(campaign):
    add_qrels(campaign, "".join(f"1 0 d{number} 1\n" for number in range(2000)))
    if connection.vendor == "postgresql":
        # As a vacuum leaves it while an import is uncommitted, or after one was rolled back.
        connection.cursor().execute(
            "UPDATE pg_class SET reltuples = 0, relpages = 99 WHERE relname ~ 'judgment'"
        )
    plan = current(Judgment.objects.all()).explain()
    assert re.search(r"(judgments_of_a_pair|Index Cond:) \(+topic_id ?=.* \(?document ?=", plan)
