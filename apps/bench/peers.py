"""Times Python expressions for the benchmark: one JSON request a line in, one reply out."""
import datetime, gc, importlib, json, re, statistics, sys, time, timeit, traceback, warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
MODULES = dict(np="numpy", pd="pandas", bn="bottleneck", pl="polars", pa="pyarrow", pq="pyarrow.parquet",
               pacsv="pyarrow.csv", duckdb="duckdb", orjson="orjson", ce="category_encoders", io="io")
BATCH_SECONDS = 0.002
LEAST_SAMPLES = 3
LARGEST_CELL = 1e280


def cell_number(cell):
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return np.nan
    if isinstance(cell, str):
        return len(cell) + (ord(cell[0]) if cell else 0)
    if isinstance(cell, datetime.datetime):
        return pd.Timestamp(cell).value // 10**6
    return 1 if isinstance(cell, (list, tuple, dict, np.ndarray)) else float(cell)


def columns_of(result):
    if hasattr(result, "to_pandas"):
        result = result.to_pandas()
    if isinstance(result, pd.DataFrame):
        return [column for _, column in result.items()]
    if isinstance(result, np.ndarray) and result.ndim > 0:
        return [pd.Series(result.ravel())]
    return [pd.Series(result if hasattr(result, "__len__") and not isinstance(result, (str, dict)) else [result])]


def digest_of(result):
    """The same five numbers as src/digest.ts."""
    digest = [0, 0, 0.0, 0.0, 0.0]
    for column in columns_of(result):
        if column.dtype.kind in "biuf":
            values = column.to_numpy(dtype="float64", na_value=np.nan)
        else:
            values = np.full(len(column), np.nan)
            present = column.notna().to_numpy()
            values[present] = [cell_number(cell) for cell in column[present].tolist()]
        rows = np.flatnonzero(np.isfinite(values))
        values = values[rows].clip(-LARGEST_CELL, LARGEST_CELL)
        parts = [len(values), values.sum(), np.abs(values).sum(), (values * (rows % 7)).sum()]
        digest = [len(column)] + [total + float(part) for total, part in zip(digest[1:], parts)]
    return digest


def measure(inputs, setup, expression, seconds):
    words = set(re.findall(r"\w+", f"{setup} {expression}"))
    scope = {name: importlib.import_module(module) for name, module in MODULES.items() if name in words} | inputs
    exec(setup, scope)
    start = time.perf_counter()
    result = eval(expression, scope)
    first = time.perf_counter() - start
    digest = digest_of(result)
    del result
    gc.collect()
    timer, samples, batch = timeit.Timer(expression, globals=scope), [], 1
    end = time.perf_counter() + seconds
    while len(samples) < LEAST_SAMPLES or time.perf_counter() < end:
        elapsed = timer.timeit(batch)
        if elapsed < BATCH_SECONDS:
            batch *= 2
        else:
            samples.append(elapsed / batch)
    return dict(ms=1000 * statistics.median(samples), firstMs=1000 * first, digest=digest)


def load(file):
    if file["dtype"]:
        return np.fromfile(file["path"], dtype=file["dtype"])
    with open(file["path"], encoding="utf-8") as text:
        return json.load(text)


inputs = {}
for line in sys.stdin:
    request = json.loads(line)
    try:
        if "load" in request:
            inputs, reply = {file["name"]: load(file) for file in request["load"]}, {}
        else:
            reply = measure(inputs, **request)
    except Exception:
        reply = dict(error=traceback.format_exc(limit=-1))
    print(json.dumps(reply), flush=True)
