import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from assessments.judgments.changed_texts import outdated_grades
from campaigns.documents.fields import FieldSettings, choose_fields
from campaigns.documents.importing import import_documents
from campaigns.documents.pictures import import_pictures
from campaigns.documents.rendering import render_stored
from campaigns.people.accounts import create_token
from evaluation.releases.publishing import publish
from poolhouse_core.formats.files import InputFile
from poolhouse_core.refusal import Refusal
from pooling.retrieval.baselines import add_baseline
from tests.assessments.judging import Desk, pool
from tests.energy import rankings
from tests.forms import PageForm
from tests.samples import file, picture

FIELDS = "/c/rivers/documents/fields/"
KETTLE = {
    "title": "Kettle",
    "text": "It boils water.",
    "url": "https://shop.example/hidden-address",
    "brand": "Acme",
    "price": "20",
    "margin": "hidden-margin",
    "image": "kettle.png",
}


def stock(campaign, **changes_by_id):
    lines = (json.dumps({"id": id} | KETTLE | changes) for id, changes in changes_by_id.items())
    files = [file("products.jsonl", "\n".join(lines))]
    return import_documents(campaign=campaign, files=files, replace=True)


def archive(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return content.getvalue()


def add_pictures(campaign, files):
    return import_pictures(campaign=campaign, files=[InputFile.of("week.zip", archive(**files))])


@pytest.fixture
def topic(campaign):
    stock(campaign, a={})
    return pool(campaign, "1", ["a"], with_text=False, title="kettle")


def test_assessors_see_the_chosen_fields_in_order(campaign, topic, as_organizer):
    cleared = dict.fromkeys(["shown:margin", "shown:url"])
    PageForm(as_organizer, FIELDS, "Save").send(picture="image", **cleared, **{"order:price": 0})
    campaign.refresh_from_db()
    stock(campaign, a={"arrived": "later"})
    rendered = render_stored(campaign, "a")
    assert (rendered.fields, rendered.url) == ([("price", "20"), ("brand", "Acme")], "")


def test_a_hidden_field_reaches_no_assessor(campaign, topic, assessor, as_assessor):
    choose_fields(campaign=campaign, shown=["brand"], searched=["title", "margin"])
    desk = Desk(campaign, assessor)
    seen = [desk.html, as_assessor.get("/c/rivers/judge/").text]
    desk.press(1)
    publish(campaign=campaign, scores=True, qrels=True, rankings=True, text=True)
    pages = [
        *("judge/review/", f"judge/search/{topic.pk}/", f"judge/search/{topic.pk}/read/?id=a"),
        *(f"judge/part/{topic.pk}/1/?id=a", "document/?id=a", "document/terms/?id=a"),
    ]
    replies = [as_assessor.get(f"/c/rivers/{page}") for page in pages]
    program = Client(headers={"Authorization": f"Bearer {create_token(user=assessor, name='t')}"})
    replies.append(program.get("/api/campaigns/rivers/document?id=a"))
    assert {reply.status_code for reply in replies} == {200}
    packed = zipfile.ZipFile(io.BytesIO(as_assessor.get("/c/rivers/export/collection/").getvalue()))
    seen += [reply.text for reply in replies] + [str(packed.read(n)) for n in packed.namelist()]
    assert "Acme" in seen[0]
    assert not re.findall("hidden-(?:margin|address)|kettle.png", " ".join(seen))


def test_an_uploaded_picture_is_shown(campaign, topic, as_organizer, as_assessor, as_outsider):
    files = {"shop/kettle.png": picture(), "shop/logo.svg": b"<svg/>"}
    upload = SimpleUploadedFile("pictures.zip", archive(**files))
    page = as_organizer.post("/c/rivers/documents/pictures/", {"files": upload}, follow=True)
    assert "not pictures: logo.svg" in page.text
    choose_fields(campaign=campaign, picture="image")
    [address] = render_stored(campaign, "a").pictures
    served = as_assessor.get(address)
    assert (served["Content-Type"], served.content) == ("image/png", picture())
    assert as_outsider.get(address).status_code == 404


def test_folders_tell_pictures_of_one_name_apart(campaign):
    stock(campaign, a={"image": "red/1.png"}, b={"image": "blue/1.png"}, c={"image": "1.png"})
    choose_fields(campaign=campaign, picture="image")
    add_pictures(campaign, {"red/1.png": picture("red"), "blue/1.png": picture("blue")})
    [red], [blue], [either] = (render_stored(campaign, key).pictures for key in "abc")
    assert (len({red, blue, either}), either) == (3, "")


@pytest.mark.parametrize(
    "later",
    [
        {"red/1.png": "pink", "blue/1.png": "blue"},
        {"red/1.png": "pink"},
        {"week-2/red/1.png": "pink"},
    ],
)
def test_a_later_picture_takes_the_place_of_an_earlier(campaign, as_organizer, later):
    stock(campaign, a={"image": "red/1.png"}, b={"image": "blue/1.png"})
    choose_fields(campaign=campaign, picture="image")
    add_pictures(campaign, {f"week-1/{name}/1.png": picture(name) for name in ("red", "blue")})
    add_pictures(campaign, {path: picture(colour) for path, colour in later.items()})
    shown = [as_organizer.get(*render_stored(campaign, key).pictures).content for key in "ab"]
    assert shown == [picture("pink"), picture("blue")]


def test_an_archive_without_pictures_is_refused(campaign):
    with pytest.raises(Refusal, match="no picture here"):
        add_pictures(campaign, {"kettle.png": b"<html>"})


def test_pictures_load_from_listed_hosts_alone(campaign, topic, as_assessor):
    listed = "https://images.example/a.png"
    others = ["https://other.example/a.png", "https://images.example@other.example/a.png"]
    stock(campaign, a={"image": [listed, *others]})
    choose_fields(campaign=campaign, picture="image", hosts=["https://Images.example/"])
    assert render_stored(campaign, "a").pictures == [listed, "", ""]
    policy = as_assessor.get("/c/rivers/judge/")["Content-Security-Policy"]
    [sources] = re.findall("img-src ([^;]*)", policy)
    assert {"'self'", "images.example"} <= set(sources.split())
    assert policy.count("images.example") == 1
    assert "images.example" not in as_assessor.get("/account/")["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"hosts": ["a.example; script-src *"]}, "is not a host"),
        ({"hosts": ["*"]}, "is not a host"),
        ({"shown": ["colour"]}, "No document has a field 'colour'"),
        ({"volatile": ["title"]}, "always counts"),
        ({"picture": "image", "volatile": ["image"]}, "always counts"),
        ({"searched": []}, "at least one"),
    ],
)
def test_a_faulty_choice_is_refused(campaign, topic, choice, cause):
    with pytest.raises(Refusal, match=cause):
        choose_fields(campaign=campaign, **choice)
    assert FieldSettings.of(campaign) == FieldSettings()


def test_the_same_text_with_another_picture_is_no_duplicate(campaign, assessor):
    stock(campaign, a={}, b={}, c={"image": "red.png"})
    choose_fields(campaign=campaign, picture="image")
    pool(campaign, "1", ["a", "b", "c"], with_text=False)
    shown = Desk(campaign, assessor).finish()
    assert (len(shown), "c" in shown) == (2, True)


def test_a_new_price_keeps_the_judgment_and_a_new_title_does_not(campaign, topic, assessor):
    choose_fields(campaign=campaign, volatile=["price"])
    Desk(campaign, assessor).finish()
    stock(campaign, a={"price": "25"})
    assert ("price", "25") in render_stored(campaign, "a").fields
    assert (Desk(campaign, assessor).batch, outdated_grades(campaign).count()) == ([], 0)
    assert "already there" in stock(campaign, a={"price": "25"}).summary
    stock(campaign, a={"price": "25", "title": "Teapot"})
    assert Desk(campaign, assessor).batch == ["a"]


def test_baselines_and_search_read_the_searched_fields(campaign, as_assessor):
    stock(campaign, a={"text": "Like an Acme.", "brand": "Other"}, b={})
    topic = pool(campaign, "1", ["a"], with_text=False, title="acme")

    def found(name):
        add_baseline(campaign=campaign, settings={"method": "bm25"}, name=name)
        page = as_assessor.get(f"/c/rivers/judge/search/{topic.pk}/")
        return rankings(campaign, name)["1"], [result.key for result, _ in page.context["rows"]]

    assert found("usual") == ("a", ["a"])
    choose_fields(campaign=campaign, searched=["title", "brand"])
    assert found("by-brand") == ("b", ["b"])


def test_the_commands_choose_fields_and_import_pictures(poolhouse, tmp_path):
    (tmp_path / "products.jsonl").write_text(json.dumps({"id": "a"} | KETTLE))
    (tmp_path / "kettle.png").write_bytes(picture())
    poolhouse("create", "shop")
    poolhouse("import", "shop", "documents", tmp_path / "products.jsonl")
    assert "Stored 1 picture" in poolhouse("import", "shop", "pictures", tmp_path / "kettle.png")
    chosen = poolhouse("fields", "shop", "--show", "price, brand", "--picture", "image")
    assert "Shown: price, brand\nHidden: url, margin\nPicture: image" in chosen
