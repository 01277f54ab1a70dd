"""Prints, as JSON, the types and sizes that pandas, Polars and DuckDB find in each given file."""
import json
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa


def opened(path):
    if path.endswith(".parquet"):
        frame, polars = pd.read_parquet(path), pl.read_parquet(path)
        # DuckDB cuts UTC timestamps to microseconds.
        counts = duckdb.read_parquet(path).aggregate("count(distinct columns(* exclude (ns)))").fetchone()
        assert list(counts) == [len(set(column.drop_nulls().to_list())) for column in polars.drop("ns")], path
    elif path.endswith(".arrows"):
        frame, polars = pa.ipc.open_stream(path).read_pandas(), pl.read_ipc_stream(path)
    else:
        frame, polars = pd.read_feather(path), pl.read_ipc(path)
    return {
        "pandas": {name: str(dtype) for name, dtype in frame.dtypes.items()},
        "polars": {name: str(dtype) for name, dtype in polars.schema.items()},
        "index": [frame.index.name, frame.index.tolist()[:3]],
        "kinds": [frame["kind"].dropna().tolist(), polars["kind"].drop_nulls().to_list()],
    }


print(json.dumps([opened(path) for path in sys.argv[1:]]))
