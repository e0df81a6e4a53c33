"""The console's job pages."""

from collections.abc import AsyncIterator
from typing import IO

from asgiref.sync import sync_to_async
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from wozlab.jobs import queueing
from wozlab.jobs.models import Job
from wozlab.jobs.stored_files import KEEP_FILES


def jobs(request: HttpRequest) -> HttpResponse:
    found = Job.objects.visible_to(request.user).select_related("started_by").defer("log").order_by("-pk")
    return render(request, "console/jobs/list.html", {"page": Paginator(found, 50).get_page(request.GET.get("page"))})


def job(request: HttpRequest, pk: int) -> HttpResponse:
    found = _find(request, pk)
    return render(request, "console/jobs/job.html", {"job": found, "keep_days": KEEP_FILES.days})


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    found = _find(request, pk)
    queueing.cancel(found)
    return redirect(found)


def download(request: HttpRequest, pk: int) -> FileResponse:
    found = _find(request, pk)
    if not found.file or found.state != Job.State.DONE:
        raise Http404
    file = found.file.open("rb")
    response = FileResponse(file, as_attachment=True)
    # Under ASGI, Django reads a synchronous iterator to its end before it sends anything.
    response.streaming_content = _chunks(file)
    return response


def _find(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Job.objects.filter(pk=pk).visible_to(request.user))


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await sync_to_async(file.read, thread_sensitive=False)(2**18):
        yield chunk
