"""The main job in pandas and in Polars. As a script: prepare-peers.py pandas|polars INPUT OUT.parquet"""
import sys


def with_pandas(path):
    import orjson
    import pandas as pd

    df = pd.read_csv(path)
    fields = pd.json_normalize([orjson.loads(text) for text in df.pop("event_data")])
    df = pd.concat([df, fields.add_prefix("event_data.")], axis=1)
    df["timestamp"] = pd.to_datetime(df["timestamp"], format="ISO8601")
    for name, column in df.items():
        if column.dtype.kind in "if":
            df[name] = pd.to_numeric(column, downcast="integer" if column.dtype.kind == "i" else "float")
        elif column.dtype == "str":
            df[name] = column.astype("category")
    return df


def with_polars(path):
    import polars as pl

    df = pl.read_csv(path, infer_schema_length=None)
    df = df.with_columns(df["event_data"].str.json_decode(infer_schema_length=None))
    while nested := [name for name, dtype in df.schema.items() if dtype == pl.Struct]:
        df = df.unnest(nested, separator=".")
    df = df.with_columns(pl.col("timestamp").str.to_datetime(time_zone="UTC"))
    df = df.with_columns(pl.col(pl.String).cast(pl.Categorical))
    return pl.DataFrame([column.shrink_dtype() if column.dtype.is_integer() else column for column in df])


if __name__ == "__main__":
    library, path, out = sys.argv[1:]
    if library == "pandas":
        with_pandas(path).to_parquet(out)
    else:
        with_polars(path).write_parquet(out)
