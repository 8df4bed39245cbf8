"""Files for the researcher."""

import tempfile
import zipfile
from collections.abc import AsyncIterator, Callable
from io import BytesIO
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from barsorbots.exporting import codebook_beside, export_payments, export_study
from game.models import Job, Study

_RESULTS = {
    "figure1.png": "image/png",
    "report.html": "text/html",
    "results.zip": "application/zip",
}


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def _streamed(name: str, kind: str, write: Callable[[Path], None]) -> StreamingHttpResponse:
    """Django's FileResponse would read the whole file into memory, under ASGI."""
    folder = tempfile.TemporaryDirectory()
    write(path := Path(folder.name, name))

    async def pieces() -> AsyncIterator[bytes]:
        with folder, path.open("rb") as file:
            while piece := file.read(2**18):
                yield piece

    size = {"Content-Length": str(path.stat().st_size)}
    return StreamingHttpResponse(pieces(), kind, headers=_attachment(name) | size)


def export(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    def write(path: Path) -> None:
        export_study(study, table := path.with_suffix(".csv"))
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in (table, codebook_beside(table)):
                archive.write(file, file.name)

    return _streamed(f"{study.slug}.zip", "application/zip", write)


def payments(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return _streamed(
        f"{study.slug}-payments.csv", "text/csv", lambda path: export_payments(study, path)
    )


def result(request: HttpRequest, study: Study, job_id: int, name: str) -> HttpResponse:
    job = get_object_or_404(study.jobs, pk=job_id, kind=Job.Kind.FIT, state=Job.State.DONE)
    if name not in _RESULTS:
        raise Http404
    content = bytes(job.file)
    if name != "results.zip":
        content = zipfile.ZipFile(BytesIO(content)).read(name)
    return HttpResponse(content, _RESULTS[name], headers=_attachment(f"{study.slug}-{name}"))
