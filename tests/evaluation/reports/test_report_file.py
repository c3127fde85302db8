import re
from base64 import b64decode

import pytest

from assessments.judgments.manage_sources import opt_model
from evaluation.releases.store import make_release
from pooling.pools.build import build_pool
from pooling.runs.editing import update_run
from tests.evaluation.reports.sample import fetch
from tests.samples import add_qrels, run_text


def opened(response):
    """The file's own text, and that of each chart and table embedded in it."""
    text = response.getvalue().decode()
    parts = re.findall(r'data:([\w/+]+);base64,([^"]*)', text)
    return re.sub(r'base64,[^"]*', "", text), {
        b64decode(content).decode(): kind for kind, content in parts
    }


def test_the_file_needs_nothing_else_and_gives_nothing_away(as_organizer, campaign, run):
    update_run(run=campaign.runs.get(name="rival-weak"), team="rival-team")
    text, parts = opened(fetch(as_organizer, "run-report", run))
    assert sorted(parts.values()) == ["image/svg+xml"] * 3 + ["text/csv"] * 6
    assert set(re.findall(r'(?:src|href|action)="(\w*)', text)) == {"data"}
    assert "<dt>MAP</dt><dd>0.3329</dd>" in text
    everything = text + "".join(parts)
    for secret in ("rival", "doc-1", "lost-rare", "pooled-only", "csrf"):
        assert secret not in everything


def test_the_file_and_its_charts_say_what_the_scores_rest_on(as_organizer, campaign, run):
    build_pool(campaign=campaign, depth=20)
    add_qrels(campaign, "1 0 doc-6 1\n", model="labeller")
    opt_model(campaign=campaign, name="labeller", opted_in=True)
    release = make_release(campaign=campaign, name="v1")
    text, parts = opened(fetch(as_organizer, "run-report", run, release="v1"))
    for words in (release.checksum, "Provisional", "rest on model labels"):
        assert words in text
    footnote = "Provisional: judging is incomplete. Rests on model labels."
    assert sum(footnote in part for part in parts) == 3
    assert footnote in fetch(as_organizer, "run-topic-chart", run, topic=1).text
    assert fetch(as_organizer, "run-topic", run, topic=1).text.count(">model</span>") == 1


@pytest.mark.parametrize(
    ("name", "written", "stem"),
    [("=1+1", "=1+1", "1_1"), ("a_b&c<i>", "a_b&amp;c&lt;i&gt;", "a_b_c_i")],
)
def test_names_and_titles_stay_text(as_organizer, campaign, run, name, written, stem):
    update_run(run=run, name=name)
    campaign.topics.update(title="=2+2")
    response = fetch(as_organizer, "run-report", run)
    assert response["Content-Disposition"] == f'attachment; filename="{stem}.html"'
    text, parts = opened(response)
    assert f">{written}</h1>" in text
    assert sum(f">{written}</text>" in part for part in parts) == 2
    assert sum("\n1,'=2+2," in part for part in parts) == 1


def test_the_command_writes_one_file_a_run_inside_the_folder(poolhouse, tmp_path):
    tags = ["../up", "Same", "same"]
    for number, tag in enumerate(tags):
        (tmp_path / f"{number}.run").write_text(run_text(tag, {"1": "a b" if number else "b a"}))
    (tmp_path / "qrels").write_text("1 0 a 1\n")
    out = tmp_path / "out" / "reports"
    poolhouse("create", "c")
    poolhouse("import", "c", "runs", *sorted(tmp_path.glob("*.run")))
    assert "no scores to report" in poolhouse.attempt("report", "c", "--out", out).stderr
    assert not out.exists()
    poolhouse("import", "c", "qrels", tmp_path / "qrels")

    assert poolhouse("report", "c", "--out", out) == f"Wrote 3 reports to {out}.\n"
    assert sorted(path.name for path in out.iterdir()) == ["Same~2.html", "same~3.html", "up.html"]
    assert "<dt>MAP</dt><dd>0.5000</dd>" in (out / "up.html").read_text("utf-8")
    refused = poolhouse.attempt("report", "c", "same", "--out", out / "up.html")
    assert refused.returncode == 1
    assert "Choose another folder" in refused.stderr
