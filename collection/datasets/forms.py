"""What the console's dataset forms accept."""

from typing import Any

from django import forms

from collection.datasets.versions import check_name
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.formats import IMPORT_TITLES, WRITERS, check_importable
from wozlab.dialogue.formats.sources import MB

MOST_UPLOAD_BYTES = 200 * MB
FORMAT_CHOICES = [(name, format.TITLE) for name, format in WRITERS.items()]


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=FORMAT_CHOICES)
    simulated = forms.BooleanField(required=False)


class PublishForm(forms.Form):
    name = forms.CharField(label="Dataset name", help_text="A name that is in use gets a new version.")

    def __init__(self, user: Any, *args: Any) -> None:
        super().__init__(*args)
        self.label_suffix = ""
        self.user = user

    def clean_name(self) -> str:
        try:
            check_name(self.cleaned_data["name"], self.user)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["name"]


class FreezeForm(PublishForm):
    simulated = forms.BooleanField(required=False)


class _Files(forms.FileInput):
    allow_multiple_selected = True


class ImportForm(PublishForm):
    format = forms.ChoiceField(choices=list(IMPORT_TITLES.items()))
    domain = forms.CharField(required=False, max_length=60, help_text="Keep only this one. Leave it empty for all.")
    paper_sample = forms.ChoiceField(
        label="Dialogues",
        choices=[("", "All, as published"), ("on", "KABEM’s sample of SGD or MDC")],
        required=False,
    )
    uploads = forms.Field(
        label="Files", widget=_Files, help_text=f"A zip, or the files themselves: up to {MOST_UPLOAD_BYTES // MB} MB."
    )

    def clean_paper_sample(self) -> bool:
        wanted = bool(self.cleaned_data["paper_sample"])
        try:
            check_importable(self.cleaned_data.get("format", "sgd"), wanted)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return wanted

    def clean_uploads(self) -> Any:
        if sum(file.size for file in self.cleaned_data["uploads"]) > MOST_UPLOAD_BYTES:
            raise forms.ValidationError(f"Upload at most {MOST_UPLOAD_BYTES // MB} MB, or use wozlab dataset import.")
        return self.cleaned_data["uploads"]
