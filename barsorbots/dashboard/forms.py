from collections.abc import Iterator
from typing import Any

from django import forms

from game.models import Study
from game.models.study import DESIGN, DESIGN_FIELDS


class NewStudyForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = ["title", "slug"]


class DesignForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = DESIGN_FIELDS
        widgets = {
            name: forms.Textarea({"rows": 3})
            for name in ("description", "consent", "content_warning", "debrief")
        }

    def __init__(self, data: Any, study: Study) -> None:
        # A copy, because checking a form writes to its instance.
        super().__init__(data, instance=Study.objects.get(pk=study.pk), label_suffix="")

    def topics(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return ((topic, [self[name] for name in names]) for topic, names in DESIGN.items())

    def design(self) -> dict[str, Any]:
        """Browsers send line breaks as CRLF, which must not count as a change."""
        return {
            k: v.replace("\r\n", "\n") if isinstance(v, str) else v
            for k, v in self.cleaned_data.items()
        }
