"""Times Python expressions for the benchmark: one JSON request a line in, one reply out."""
import datetime, functools, gc, importlib, json, re, statistics, sys, time, timeit, traceback, warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
MODULES = dict(np="numpy", pd="pandas", bn="bottleneck", pl="polars", pa="pyarrow", pq="pyarrow.parquet",
               pacsv="pyarrow.csv", duckdb="duckdb", orjson="orjson", ce="category_encoders", io="io")
BATCH_SECONDS = 0.002
ENOUGH_SAMPLES = 6
LARGEST_CELL = 1e280


def cell_number(cell):
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return np.nan
    if isinstance(cell, str):
        return len(cell) + (ord(cell[0]) if cell else 0)
    if isinstance(cell, datetime.datetime):
        return pd.Timestamp(cell).value // 10**6
    return 1 if isinstance(cell, (list, tuple, dict, np.ndarray)) else float(cell)


def table_of(result):
    """The result as something with rows to count and slice."""
    if isinstance(result, np.ndarray) and result.ndim > 0:
        return result.ravel()
    if isinstance(result, (pd.DataFrame, pd.Series, list)) or hasattr(result, "to_pandas"):
        return result
    return pd.Series(result if hasattr(result, "__len__") and not isinstance(result, (str, dict)) else [result])


def columns_of(table, step):
    if step > 1:
        table = table.iloc[::step] if hasattr(table, "iloc") else table[::step]
    if hasattr(table, "to_pandas"):
        table = table.to_pandas()
    return [column for _, column in table.items()] if isinstance(table, pd.DataFrame) else [pd.Series(table)]


def numbers_of(column):
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype="float64", na_value=np.nan)
    if column.dtype == object:
        return np.array([cell_number(cell) for cell in column.tolist()], dtype="float64")
    codes, distinct = column.factorize()
    return np.array([cell_number(cell) for cell in distinct.tolist()] + [np.nan])[codes]


def digest_of(result, compare, most_rows):
    """The same five numbers as src/digest.ts."""
    table = table_of(result)
    totals = np.zeros(4)
    if compare != "rows":
        for column in columns_of(table, len(table) // most_rows + 1 if most_rows and compare == "values" else 1):
            values = numbers_of(column)
            rows = np.flatnonzero(np.isfinite(values))
            values = values[rows].clip(-LARGEST_CELL, LARGEST_CELL)
            totals += [len(values), values.sum(), np.abs(values).sum(), (values * (rows % 7)).sum()]
    return [len(table), *totals.tolist()]


def sample(timer, first, seconds, least, patience, **_):
    """The same rule as src/runner/timing.ts."""
    samples, batch, start = [], 1, time.perf_counter()
    while True:
        spent = time.perf_counter() - start
        if len(samples) >= least and (first + spent >= patience if len(samples) < ENOUGH_SAMPLES else spent >= seconds):
            return samples
        elapsed = timer.timeit(batch)
        if elapsed < min(BATCH_SECONDS, seconds / 20):
            batch *= 2
        else:
            samples.append(elapsed / batch)


@functools.lru_cache(12)
def load(path, dtype):
    if dtype:
        return np.fromfile(path, dtype=dtype)
    with open(path, encoding="utf-8") as text:
        return json.load(text)


def modules_in(code):
    words = set(re.findall(r"\w+", code))
    return {name: importlib.import_module(module) for name, module in MODULES.items() if name in words}


@functools.lru_cache(3)
def scope_after(setup, files):
    scope = modules_in(setup) | {name: load(path, dtype) for name, path, dtype in files}
    exec(setup, scope)
    return scope


def measure(files, setup, expression, compare, effort, shared):
    if not shared:
        load.cache_clear()
        scope_after.cache_clear()
    modules = modules_in(f"{setup} {expression}")
    begun = time.perf_counter()
    scope = modules | scope_after(setup, tuple((file["name"], file["path"], file.get("dtype")) for file in files))
    start = time.perf_counter()
    result = eval(expression, scope)
    first = time.perf_counter() - start
    digest = digest_of(result, compare, effort.get("digestRows"))
    del result
    setup_seconds = time.perf_counter() - begun - first
    # A full collection walks every input that is kept for the next workload.
    gc.collect(1 if shared else 2)
    samples = sample(timeit.Timer(expression, globals=scope), first, **effort) or [first]
    warm = statistics.median_low(samples[len(samples) // 2:])
    return dict(ms=1000 * warm, firstMs=1000 * first, digest=digest, setupMs=1000 * setup_seconds)


for line in sys.stdin:
    try:
        reply = measure(**json.loads(line))
    except Exception:
        reply = dict(error=traceback.format_exc(limit=-1))
    print(json.dumps(reply), flush=True)
