"""What can be said about an upload: the command line's options, as fields."""

from dataclasses import asdict
from typing import Any

from django import forms

from campaigns.formats.options import ReadOptions, parse_columns, parse_grade_map
from campaigns.id_mappings import ASK, KEEP, MAP
from campaigns.refusal import Refusal
from campaigns.views.forms import ManyFilesField
from poolhouse.importing.readings import FORM_LABELS, ROLE_LABELS
from poolhouse.importing.wording import FIELDS

READING = ["form", "columns", "encoding", "sheet"]
OFFERED = {
    "topics": [*READING, "replace"],
    "documents": [*READING, "only", "repeats", "replace"],
    "runs": [*READING, "split_by_tag", "team", "replace"],
    "qrels": [*READING, "grades", "split", "assessor", "model"],
    "collection": ["encoding", "form", "columns", "grades", "split", "only", "repeats", "replace"],
}
# Asked for beside the files, since no preview could show that they are missing.
CREDITS = ("team", "assessor", "model")


def _text(hint: str) -> forms.CharField:
    return forms.CharField(required=False, max_length=2000, help_text=hint)


class OptionsForm(forms.Form):
    form = forms.ChoiceField(required=False)
    columns = _text("")
    encoding = _text("If the text is not UTF-8: cp1252 (Excel's), latin-1, utf-16 or another.")
    sheet = _text("The sheet of a workbook, where several hold a table.")
    grades = _text("What grades stand for, as in yes=1,no=0. Others stay as they are.")
    split = _text("Which of a BEIR collection's qrels, if not test.")
    split_by_tag = forms.BooleanField(required=False, help_text="Each tag is a run of its own.")
    only = forms.ChoiceField(
        required=False,
        choices={"": "Every document", "runs": "Those that the runs return", "pool": "The pool's"},
        help_text="Judged documents are always kept, and the collection's size is recorded.",
    )
    repeats = forms.ChoiceField(
        required=False,
        choices={"": "Refuse them"} | {at: f"Keep the {at}" for at in ("first", "last", "longest")},
        help_text="Different documents with one id, as in CORD-19.",
    )
    replace = forms.BooleanField(
        required=False, help_text="Overwrite those that the campaign has under the same id."
    )
    team = _text("For runs that no table of teams lists.")
    assessor = _text("If one person judged these: who.")
    model = _text("If a model made these labels: its name.")
    ids = forms.ChoiceField(
        label="Ids that do not line up",
        required=False,
        choices={MAP: FIELDS["map-ids"], KEEP: FIELDS["keep-ids"]},
        widget=forms.RadioSelect,
    )

    def __init__(self, what: str, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.fields = {name: self.fields[name] for name in [*OFFERED[what], "ids"]}
        for name, field in self.fields.items():
            field.label = FIELDS.get(name.replace("_", "-"), field.label)
        kind = "qrels" if what == "collection" else what
        choices = {name: f"{name} – {label}" for name, label in FORM_LABELS[kind].items()}
        self.fields["form"].choices = {"": "Recognise it"} | choices  # type: ignore[attr-defined]
        self.fields["form"].help_text = "The form of the qrels." * (what == "collection")
        if what == "runs":
            self.fields["replace"].help_text = "Update the campaign's runs of the same names."
        roles = list(ROLE_LABELS[kind])
        self.fields["columns"].help_text = (
            f"The header for a role, as in {roles[1]}=NAME, or every column's role in order, "
            f"with - to skip one. The roles in {kind} are {', '.join(roles)}."
        )

    def clean_grades(self) -> dict[str, int]:
        try:
            return parse_grade_map(self.cleaned_data["grades"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    @property
    def options(self) -> ReadOptions:
        given = self.cleaned_data
        return ReadOptions(
            encoding=given.get("encoding") or "utf-8",
            form=given.get("form") or None,
            columns=parse_columns(given.get("columns", "")),
            grade_map=given.get("grades", {}),
            sheet=given.get("sheet") or None,
            split_by_tag=given.get("split_by_tag", False),
        )

    @property
    def settings(self) -> dict[str, Any]:
        """The import's arguments."""
        reading = (*READING, "grades", "split_by_tag")
        rest = {name: value for name, value in self.cleaned_data.items() if name not in reading}
        return {"ids": ASK, **rest, "options": asdict(self.options)}


class UploadForm(forms.Form):
    files = ManyFilesField(help_text="One or many; gzipped files, zip and tar archives too.")  # type: ignore[assignment]
    teams = ManyFilesField(
        label="Table of teams", required=False, help_text="Optional: columns file or run, and team."
    )

    def __init__(self, what: str, **bound: Any) -> None:
        super().__init__(**bound)
        if what != "runs":
            del self.fields["teams"]
        offered = OptionsForm(what).fields
        self.fields.update({name: offered[name] for name in CREDITS if name in offered})
