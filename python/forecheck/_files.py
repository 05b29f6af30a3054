"""Opens what the C++ reader cannot: Parquet, Arrow, xlsx, NetCDF, and folders of Parquet."""

import csv
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from forecheck._arrow import plain_stream
from forecheck._errors import InputError, import_extra
from forecheck._workbook import Sheet, workbook_sheets


class OpenTable(NamedTuple):
    """A table as python/src/tables.cpp takes it: a capsule, sheets, or columns."""

    capsule: object = None
    sheets: tuple[tuple[bytes, bytes, bytes], ...] = ()
    columns: tuple[tuple[bytes | memoryview | None, ...], ...] = ()
    rows: int = 0
    is_file: bool = False
    is_in_parts: bool = False
    matrices: tuple[tuple[bytes, memoryview], ...] = ()


@contextmanager
def _reading(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (ImportError, InputError, MemoryError):
        raise
    except Exception as error:  # Each reader has errors of its own, with no common base.
        raise InputError(
            f"{name}: cannot be read as {kind}: {error}\n  Check that it is whole."
        ) from error


def _arrow(module: str, name: str) -> Any:
    return import_extra(module, "arrow", f"{name}: reading it")


def _natural_order(name: str) -> list[str | int]:
    """Puts part.2 before part.10, as the writers that number their files mean it."""
    return [int(run) if i % 2 else run for i, run in enumerate(re.split(r"(\d+)", name))]


@dataclass(frozen=True)
class ParquetFolder:
    """Parquet files under a folder. A subfolder called COLUMN=VALUE adds that column."""

    path: str
    files: tuple[str, ...]

    @classmethod
    def find(cls, path: str) -> "ParquetFolder":
        root = Path(path).absolute()
        files = [
            str(file)
            for file in root.rglob("*")
            if file.is_file()
            # Writers keep their own records under such names.
            and not any(part[0] in "._" for part in file.relative_to(root).parts)
        ]
        files.sort(key=_natural_order)
        if not files:
            raise InputError(f"{path}: the folder is empty\n  Name a file, or a Parquet dataset.")
        if all(file.endswith((".csv", ".tsv", ".txt", ".json", ".jsonl", ".gz")) for file in files):
            raise InputError(
                f"{path}: a folder has to hold Parquet files\n  Name these text files one by one."
            )
        return cls(str(root), tuple(files))

    def _keys(self, file: str) -> dict[str, str]:
        folders = (part.partition("=") for part in Path(file).relative_to(self.path).parent.parts)
        return {unquote(column): unquote(value) for column, sign, value in folders if sign}

    def split(self, column: str) -> dict[str, "ParquetFolder"] | None:
        """The files of each COLUMN=VALUE, or None if the folder is not partitioned so."""
        groups: dict[str, list[str]] = {}
        for file in self.files:
            value = self._keys(file).get(column)
            if value is None:
                return None
            groups.setdefault(f"{column}={value.strip()}", []).append(file)
        return {key: ParquetFolder(self.path, tuple(files)) for key, files in groups.items()}

    def open(self) -> OpenTable:
        pa, datasets = _arrow("pyarrow", self.path), _arrow("pyarrow.dataset", self.path)
        parquet = _arrow("pyarrow.parquet", self.path)
        schemas = []
        for file in self.files:
            with _reading(file, "Parquet"):
                schemas.append(parquet.read_schema(file))
        with _reading(self.path, "one table"):
            schema = pa.unify_schemas(schemas, promote_options="permissive")
            # As text, or 007 would become 7.
            for key in self._keys(self.files[0]):
                if key not in schema.names:
                    schema = schema.append(pa.field(key, pa.string()))
                elif pa.types.is_dictionary(kind := schema.field(key).type):
                    schema = schema.set(schema.names.index(key), pa.field(key, kind.value_type))
            keys = pa.schema([schema.field(key) for key in self._keys(self.files[0])])
            dataset = datasets.dataset(
                list(self.files),
                schema=schema,
                format="parquet",
                partitioning=datasets.partitioning(keys, flavor="hive"),
                partition_base_dir=self.path,
            )
            reader = dataset.scanner(batch_readahead=2, fragment_readahead=2).to_reader()
            return OpenTable(
                plain_stream(reader, self.path, schemas), is_in_parts=len(self.files) > 1
            )


def _open_parquet(name: str, cleanup: ExitStack) -> OpenTable:
    pa, parquet = _arrow("pyarrow", name), _arrow("pyarrow.parquet", name)
    with _reading(name, "Parquet"):
        file = cleanup.enter_context(parquet.ParquetFile(pa.OSFile(name)))
        reader = pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches())
        return OpenTable(plain_stream(reader, name), is_file=True)


def _open_arrow_file(name: str, cleanup: ExitStack) -> OpenTable:
    pa = _arrow("pyarrow", name)
    with _reading(name, "Arrow"):
        file = pa.ipc.open_file(cleanup.enter_context(pa.OSFile(name)))
        batches = map(file.get_batch, range(file.num_record_batches))
        reader = pa.RecordBatchReader.from_batches(file.schema, batches)
        return OpenTable(plain_stream(reader, name), is_file=True)


def _open_arrow_stream(name: str, cleanup: ExitStack) -> OpenTable:
    pa = _arrow("pyarrow", name)
    with _reading(name, "Arrow"):
        reader = pa.ipc.open_stream(cleanup.enter_context(pa.OSFile(name)))
        return OpenTable(plain_stream(reader, name), is_file=True)


def _as_csv(sheet: Sheet, cleanup: ExitStack) -> tuple[bytes, bytes, bytes]:
    """So that titles, the header and row numbers are found as in any other file."""
    width = max(map(len, sheet.rows), default=0)
    text = cleanup.enter_context(tempfile.TemporaryFile("w", encoding="utf-8", newline=""))  # noqa: SIM115
    csv.writer(text).writerows(
        row + [""] * (width - len(row)) if any(row) else [] for row in sheet.rows
    )
    text.flush()
    # The file has no name, so nothing is left behind if the process is killed.
    return sheet.name.encode(), f"/dev/fd/{text.fileno()}".encode(), sheet.unworked_cell.encode()


def _open_workbook(name: str, cleanup: ExitStack) -> OpenTable:
    with _reading(name, "an xlsx workbook"):
        sheets = tuple(_as_csv(sheet, cleanup) for sheet in workbook_sheets(name))
    if not sheets:
        raise InputError(f"{name}: no visible sheet holds data\n  Name a file that has forecasts.")
    return OpenTable(sheets=sheets, is_file=True)


def _open_netcdf(name: str, cleanup: ExitStack) -> OpenTable:
    from forecheck._labelled import columns_of_dataset

    xarray = import_extra("xarray", "netcdf", f"{name}: reading it")
    with _reading(name, "NetCDF"):
        dataset = cleanup.enter_context(xarray.open_dataset(name, decode_timedelta=True))
        return columns_of_dataset(dataset).open()._replace(is_file=True)


_OPENERS = {
    b"CDF\x01": _open_netcdf,
    b"CDF\x02": _open_netcdf,
    b"CDF\x05": _open_netcdf,
    b"\x89HDF": _open_netcdf,
    b"PAR1\x15": _open_parquet,
    b"ARROW1": _open_arrow_file,
    b"\xff\xff\xff\xff": _open_arrow_stream,
    b"PK\x03\x04": _open_workbook,
}


def open_file(name: str, cleanup: ExitStack) -> OpenTable | None:
    """None leaves the file to the text reader, which also says why one cannot be opened."""
    if name == "-" or not os.access(name, os.R_OK):
        return None
    path = Path(name)
    if path.is_dir():
        return ParquetFolder.find(name).open()
    if not path.is_file():  # A look at a pipe would drain it.
        return None
    with path.open("rb") as file:
        head = file.read(8)
    for signature, opener in _OPENERS.items():
        if head.startswith(signature):
            return opener(name, cleanup)
    return None
