"""The sheets of an Excel or OpenDocument file, for `helpers.files.tables`."""

import zipfile
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

MAX_UNPACKED_MEGABYTES = 1000


def is_workbook(path: Path) -> bool:
    """Judged by the content, since tills and LMSs often give a text file the name .xls."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheets(path: Path, only: str | None) -> dict[str, pd.DataFrame]:
    """Every sheet, or `only` the one of that name. A ValueError's message follows on from the file's name."""
    try:
        if zipfile.is_zipfile(path):  # a small zip can unpack to a huge one
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 1e6:
                    raise ValueError(f"unpacks to over {MAX_UNPACKED_MEGABYTES:,} MB. Save it as CSV.")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        if only is not None and only not in book.sheet_names:
            raise ValueError(f"has no sheet {only!r}. Its sheets are {book.sheet_names}.")
        names = book.sheet_names if only is None else [only]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"can't be opened as a workbook ({error}). If it is a zip, unpack it. Otherwise copy "
            "the table alone into a new workbook, with no password."
        ) from error
    return {
        sheet.name: pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object) for sheet in sheets
    }
