"""Usage: foreign.py FOLDER ROWS. Writes files as pandas, pyarrow, Polars and DuckDB save them."""
import datetime as dt
import os
import sys
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(sys.argv[1])
rows = int(sys.argv[2])


def column(value, kind=None):
    return pa.array([None if row % 5 == 3 else value(row) for row in range(rows)], kind)


basic = pa.table({
    "small": column(lambda row: row % 200 - 100, pa.int8()),
    "id": pa.array(range(rows), pa.int64()),
    "real": column(lambda row: row / 7),
    "flag": column(lambda row: row % 3 == 0),
    "text": column(lambda row: f"é{row}" * (row % 9)),
    "kind": column(lambda row: "abc"[row % 3]).dictionary_encode(),
})
typed = pa.table({
    **dict(zip(basic.column_names, basic.columns)),
    "unsigned": column(lambda row: 2**32 - 1 - row, pa.uint32()),
    "huge": column(lambda row: 2**64 - 1 - row, pa.uint64()),
    "day": column(lambda row: row - 5, pa.date32()),
    "at": column(lambda row: 1_700_000_000_123_456_789 + row, pa.timestamp("ns", "Europe/Paris")),
    "clock": column(lambda row: row * 1001, pa.time64("us")),
    "took": column(lambda row: row * 1500, pa.duration("us")),
    "price": column(lambda row: Decimal(row - 4) / 100, pa.decimal128(12, 2)),
    "exact": column(lambda row: Decimal("-12345678901234567890.123") + row, pa.decimal128(30, 3)),
    "blob": column(lambda row: bytes([255, row % 256])),
    "list": column(lambda row: [row, None][: row % 3]),
    "record": column(lambda row: {"n": row, "tags": ["x"] * (row % 2), "on": dt.date(2024, 1, 2)}),
    "nothing": pa.nulls(rows),
})
mapped = typed.append_column("map", column(lambda row: [("k", row)], pa.map_(pa.string(), pa.int32())))
group = rows // 2 + 1

pq.write_table(mapped, "pyarrow.parquet", row_group_size=group, dictionary_pagesize_limit=4096, data_page_size=4096)
pq.write_table(mapped.slice(0, 0), "pyarrow-empty.parquet")
for codec in ["none", "gzip", "brotli", "zstd", "lz4"]:
    pq.write_table(basic, f"pyarrow-{codec}.parquet", compression=codec, data_page_version="2.0")
encodings = {"id": "DELTA_BINARY_PACKED", "real": "BYTE_STREAM_SPLIT", "text": "DELTA_BYTE_ARRAY"}
pq.write_table(basic, "pyarrow-delta.parquet", use_dictionary=False, column_encoding=encodings)
stamps = {"recent": column(lambda row: dt.datetime(2024, 2, 29, 1, 2, 3, row % 999)),
          "far": column(lambda row: dt.datetime(9999 if row else 1, 12, 31))}
pq.write_table(pa.table(stamps), "spark-int96.parquet", flavor="spark", store_schema=False)
with pa.ipc.new_file("pyarrow.arrow", mapped.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
    writer.write_table(mapped, max_chunksize=group)
pa.ipc.new_file("pyarrow-empty.arrow", mapped.schema).close()
with pa.ipc.new_stream("pyarrow.arrows", pa.schema([basic.field("kind")])) as writer:
    for words in (["a", "b", "a"], ["c", None, "a"]):
        writer.write_table(pa.table({"kind": pa.array(words).dictionary_encode()}))

frame = basic.to_pandas().astype({"small": "Int8", "flag": "boolean"}).set_index("id", drop=True)
frame.index = pd.Index([f"r{row}" for row in range(rows)], name="key")
frame.to_parquet("pandas.parquet")
frame.to_feather("pandas.feather")

pl.from_arrow(typed).write_parquet("polars.parquet")
pl.from_arrow(typed).write_ipc("polars.arrow", compression="lz4")

query = """select * exclude (took, nothing), '00112233-4455-6677-8899-aabbccddeeff'::uuid as uuid,
  ('{ "a": [' || id || ', "x y"] }')::json as doc from mapped"""
duckdb.sql(f"copy ({query}) to 'duckdb.parquet'")
duckdb.sql("copy (select * from basic) to 'duckdb-v2.parquet' (parquet_version v2, compression zstd)")
