"""The images on a product's form."""

import time
from typing import Any

from django import forms
from django.contrib import admin
from django.core.files import File
from django.http import HttpRequest
from django.utils.html import format_html

from shop.catalog import images
from shop.catalog.images.cleaning import KINDS, MOST_MEGABYTES
from shop.catalog.models import ProductImage, Upload
from shop.infra.changes_only import ChangesOnlyForm
from shop.infra.storage import media

from .rows import Rows

# No further image is begun after this many seconds, so that the form comes back before NGINX gives up on it.
TIME_FOR_UPLOADS = 12
ACCEPTED = "image/jpeg,image/png,image/webp,image/avif,.heic,.heif"


type Uploads = dict[File | None, Upload | forms.ValidationError]


def store_uploads(request: HttpRequest) -> Uploads:
    uploads: Uploads = {}
    if not any(request.user.has_perm(f"catalog.{verb}_productimage") for verb in ("add", "change")):
        return uploads
    deadline = time.monotonic() + TIME_FOR_UPLOADS
    for file in (files[-1] for _, files in request.FILES.lists()):
        try:
            if time.monotonic() > deadline:
                raise forms.ValidationError("There was no time left to store this image. Choose it again.")
            uploads[file] = images.store(file)
        except forms.ValidationError as error:
            uploads[file] = error
    return uploads


class ImageForm(ChangesOnlyForm):
    """Takes its picture from `store_uploads`, and shows any trouble beside the field."""

    upload = forms.FileField(
        label="File",
        help_text=f"{KINDS}, of up to {MOST_MEGABYTES} MB.",
        required=False,
        widget=forms.FileInput({"accept": ACCEPTED, "data-most-megabytes": MOST_MEGABYTES}),
    )
    # A browser forgets its files when a form comes back with a mistake. This remembers the stored picture.
    stored = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = ProductImage
        fields = ["description", "position"]

    def __init__(self, *args: Any, uploads: Uploads, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.uploads = uploads
        self.picture: Upload | None = None

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("DELETE") or "upload" in self.errors:
            return super().clean()
        try:
            self.picture = self._picture(self.cleaned_data.get("stored", ""))
        except forms.ValidationError as error:
            self.add_error("upload", error)
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[self.add_prefix("stored")] = self.picture.name if self.picture else ""
        self.instance.waiting_upload = self.picture
        return super().clean()

    def _picture(self, stored: str) -> Upload | None:
        upload = self.uploads.get(self["upload"].data) or images.waiting_uploads().filter(name=stored).first()
        if isinstance(upload, forms.ValidationError):
            raise upload
        if not upload and (stored or not self.instance.pk):
            raise forms.ValidationError("Choose an image.")
        return upload

    def save(self, commit: bool = True) -> ProductImage:
        image: ProductImage = super().save(commit=False)
        if commit and self.picture:
            images.attach(image, self.picture)
        elif commit:
            image.save(update_fields=["description", "position"])  # A worker may be noting its copies just now.
        return image


class ImageRows(Rows):
    per_page = 20


class ImageInline(admin.StackedInline):
    model = ProductImage
    form, formset = ImageForm, ImageRows
    template = "dashboard/rows/stacked.html"
    max_num = ImageRows.per_page + 10  # On the page at once.
    fields = [("preview", "upload", "description", "position", "stored")]
    readonly_fields = ["preview"]
    extra = 1

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        may_upload = self.has_add_permission(request, obj) or self.has_change_permission(request, obj)
        return self.fields if may_upload else [("preview", "description", "position")]

    def preview(self, image: ProductImage) -> str:
        if upload := getattr(image, "waiting_upload", None):
            return format_html('<img class="thumbnail" src="{}" alt=""> Not saved yet', media().url(upload.name))
        return thumbnail(image, alt=image.description) if image.pk else ""


def thumbnail(image: ProductImage, *, alt: str) -> str:
    return format_html(
        '<img class="thumbnail" src="{}" srcset="{}" sizes="80px" alt="{}" loading="lazy" data-image="{}">',
        *(image.url, image.srcset, alt, image.pk),
    )
