"""The console's pages for writing a study and for seeing it as a worker will."""

from textwrap import indent
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from lxml import html

from wozlab.crowd.languages.blank_file import as_file, sentences_to_fill
from wozlab.crowd.models import Study
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.language_codes import language_code
from wozlab.files.yaml_files import YamlFile, parse_yaml
from wozlab.jobs.presses import once_a_press
from wozlab.site.authoring.forms import NewStudyForm
from wozlab.site.authoring.saving import create_for, revise_for
from wozlab.site.authoring.stand_in import steps_of, worker_page


@once_a_press
def new_study(request: HttpRequest) -> HttpResponse:
    """First a few questions; then the file that they make, which can be added to."""
    if "text" in request.POST:
        try:
            study = create_for(request.user, _posted_file(request))
        except InputError as error:
            return _editor(request, request.POST["text"], str(error))
        if study.state == Study.State.PAUSED:
            messages.success(request, f"{study} is ready, and paused. Preview it, then press Resume to admit workers.")
        else:
            messages.info(request, f"You have made {study} from this file already.")
        return redirect("study", study.name)
    posted = request.POST if request.method == "POST" else None
    form = NewStudyForm(request.user, posted, initial={"domains": request.GET.getlist("domain")})
    if form.is_valid():
        return _editor(request, form.text())
    return render(request, "console/studies/new.html", {"form": form}, status=400 if form.errors else 200)


@once_a_press
def revise(request: HttpRequest, name: str) -> HttpResponse:
    study = get_object_or_404(Study.objects.owned_by(request.user), name=name)
    if request.method != "POST":
        return _editor(request, study.revision.source, study=study)
    try:
        revised = revise_for(request.user, study, _posted_file(request), request.POST.get("seen", ""))
    except InputError as error:
        return _editor(request, request.POST.get("text", ""), str(error), study=study)
    if str(revised.revision.number) == request.POST.get("seen"):
        messages.warning(request, "No setting or domain has changed, so there is no new revision.")
    else:
        messages.success(
            request, f"New work follows revision {revised.revision.number}. Work in progress keeps its own."
        )
    return redirect("study-settings", name)


@never_cache
def preview(request: HttpRequest, name: str, step: str = "consent") -> HttpResponse:
    study = get_object_or_404(Study.objects.visible_to(request.user), name=name)
    if step not in (steps := steps_of(study)):
        raise Http404
    asked = request.GET.get("n", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 7 else 0
    conditions = study.kind.conditions(study)
    condition = wanted if (wanted := request.GET.get("condition")) in conditions else min(conditions, default="")
    page, opening = worker_page(request, study, step, number, condition)
    following = [*steps, ""][list(steps).index(step) + 1]
    context = {"study": study, "steps": steps, "step": step, "following": following, "n": number, "opening": opening}
    context |= {"conditions": conditions, "condition": condition}
    return HttpResponse(_detached(page.content.decode(), render_to_string("console/studies/preview.html", context)))


def sentences(request: HttpRequest) -> HttpResponse:
    """Every sentence of the workers' pages, as lines to copy into the editor."""
    plain = "text/plain; charset=utf-8"
    try:
        language = language_code(request.GET.get("language", "en").strip())
    except ValueError as error:
        return HttpResponse(str(error), content_type=plain, status=400)
    lines = as_file(language, sentences_to_fill(language, {}))
    return HttpResponse("sentences:\n" + indent(lines, "  "), content_type=plain)


def _detached(page: str, bar: str) -> bytes:
    """The page's own scripts would call the server for a participant who is not there. The bar brings another."""
    document = html.document_fromstring(page)
    for script in document.xpath("//script[@src]"):
        script.drop_tree()
    document.body.insert(0, html.fragment_fromstring(bar))
    if document.head is None:
        document.insert(0, html.Element("head"))
    # From the head, the bar's script holds the page back, so that no form is really sent before it has come.
    document.head.extend(document.xpath("//script[@src]"))
    return html.tostring(document, doctype="<!doctype html>", encoding="utf-8")


def _posted_file(request: HttpRequest) -> YamlFile:
    return parse_yaml(request.POST.get("text", "").replace("\r\n", "\n"), "The study")


def _editor(request: HttpRequest, text: str, error: str = "", **context: Any) -> HttpResponse:
    context |= {"text": text, "error": error}
    return render(request, "console/studies/edit.html", context, status=400 if error else 200)
