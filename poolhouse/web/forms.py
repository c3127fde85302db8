"""Form classes and helpers that many pages use."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import HttpRequest, QueryDict

from poolhouse_core.formats.files import InputFile
from poolhouse_core.refusal import Refusal

# The forms whose actions have succeeded in this request, for its entry in the log.
saved_forms: ContextVar[list[forms.BaseForm]] = ContextVar("saved_forms")


def posted(request: HttpRequest) -> dict[str, Any]:
    """Binds a form on POST, even an empty one: `Form(**posted(request))`."""
    bound = {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}
    return {"label_suffix": "", **bound}


class EditForm(forms.Form):
    """A form for stored values, which never saves over a change made since it was loaded.

    It is then shown again, with that change and the user's own.
    """

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        for name, field in self.fields.items():
            field.show_hidden_initial = name in self.initial

    def full_clean(self) -> None:
        stale = list(filter(self._was_changed_elsewhere, self))
        changes = self._merge(stale) if stale else ""
        super().full_clean()
        if changes:
            self.add_error(
                None,
                "Nothing was saved, because this was changed after you loaded the page: "
                f"{changes}. Below are your own edits, and the current values of the rest. Check "
                "them and save again.",
            )

    def _merge(self, stale: list[forms.BoundField]) -> str:
        """Returns a list of what was changed elsewhere."""
        merged, changes = cast(QueryDict, self.data).copy(), []
        for field in stale:
            merged[field.html_initial_name] = stored = _stored_text(field)
            if field.name in self.changed_data:
                changes.append(f"{field.label}, to “{stored[:200]}”")
            else:
                merged[field.html_name] = stored
                changes.append(str(field.label))
        self.data = merged
        return "; ".join(changes)

    def _was_changed_elsewhere(self, field: forms.BoundField) -> bool:
        loaded = self.data.get(field.html_initial_name)
        return loaded is not None and loaded.splitlines() != _stored_text(field).splitlines()


def _stored_text(field: forms.BoundField) -> str:
    return forms.HiddenInput().format_value(field.field.prepare_value(field.initial)) or ""


def refuse_and_keep_typed(request: HttpRequest, cause: Refusal | str) -> None:
    """Show the error after a redirect. The next page gets the posted values as `typed`."""
    messages.error(request, str(cause))
    request.session["typed"] = request.POST.dict()


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Wraps a form's action, and turns its Refusal into errors on the form."""
    try:
        yield
        saved_forms.get([]).append(form)
    except Refusal as refusal:
        if not form.is_bound:
            # A page may preview its initial values, and add_error expects a cleaned form.
            form.cleaned_data = {}
        for line in str(refusal).splitlines():
            form.add_error(None, line)


def input_file(upload: UploadedFile) -> InputFile:
    name = upload.name or "upload"
    if isinstance(upload, TemporaryUploadedFile):
        return InputFile.at(upload.temporary_file_path(), name)
    return InputFile.of(name, upload.read())


def text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def __init__(self, **settings: Any) -> None:
        # The file readers give a better error for an empty file.
        super().__init__(allow_empty_file=True, **settings)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [file for each in data or [None] if (file := clean_one(each, initial)) is not None]


def full_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
