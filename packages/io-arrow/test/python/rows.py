"""Writes FILE.json beside each given file, or into --into: its columns as pyarrow reads them.

Values take the form of `plainValues` in ../formats.ts.
"""
import argparse
import datetime
import json
import math
import pathlib

import pyarrow as pa
import pyarrow.parquet as pq

NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def read(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return pq.read_table(path, coerce_int96_timestamp_unit="us") if "int96" in path.name else table
    opener = pa.ipc.open_stream if path.suffix == ".arrows" else pa.ipc.open_file
    return opener(path).read_all()


def plain(value):
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, int) and abs(value) >= 2**53:
        return str(value)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, datetime.date):
        return value.strftime("%Y-%m-%dT%H:%M:%S.%f")[:-3] + "Z"
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value if value is None or isinstance(value, (int, str)) else str(value)


def values(column):
    kind = column.type
    if pa.types.is_date(kind):
        return values(column.cast(pa.timestamp("ms")))
    if pa.types.is_temporal(kind):
        ticks = column.cast(pa.int64() if kind.bit_width == 64 else pa.int32()).to_pylist()
        form = str if pa.types.is_timestamp(kind) else lambda ns: ns / 10**6
        return [None if tick is None else form(tick * NANOSECONDS[kind.unit]) for tick in ticks]
    items = column.to_pylist(maps_as_pydicts="strict")
    if pa.types.is_decimal(kind) and all(item is None or type(item)(repr(float(item))) == item for item in items):
        return [None if item is None else float(item) for item in items]
    if isinstance(kind, pa.JsonType):
        return [None if item is None else json.loads(item) for item in items]
    return plain(items)


parser = argparse.ArgumentParser()
parser.add_argument("--into", type=pathlib.Path)
parser.add_argument("files", nargs="+", type=pathlib.Path)
arguments = parser.parse_args()
for path in arguments.files:
    table = read(path)
    columns = {name: values(table[name]) for name in table.column_names}
    ((arguments.into or path.parent) / f"{path.name}.json").write_text(json.dumps(columns))
