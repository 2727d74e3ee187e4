import io
from collections.abc import Sequence
from itertools import chain

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from spreadsheets import write_xlsx
from spreadsheets.writing import Rows, csv_chunks


def download(name: str, header: Sequence[str], rows: Rows, as_workbook: bool = False) -> HttpResponseBase:
    if as_workbook:
        workbook = io.BytesIO()
        write_xlsx(workbook, header, rows)
        workbook.seek(0)
        return FileResponse(workbook, as_attachment=True, filename=f"{name}.xlsx")
    # Without the byte-order mark, Excel garbles accented names.
    return StreamingHttpResponse(
        chain(["\ufeff"], csv_chunks(header, rows)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},
    )
