"""The Python end of python.ts."""
import datetime, json, math, sys, textwrap, warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")


def decode(value):
    if "$number" in value:
        return float(value["$number"])
    if "$bigint" in value:
        return int(value["$bigint"])
    return pd.Timestamp(value["$date"], unit="ms", tz="UTC") if "$date" in value else value


def encode(value):
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, (datetime.datetime, np.datetime64)):
        return {"$date": int(pd.Timestamp(value).to_datetime64().astype("datetime64[ms]").astype("int64"))}
    if isinstance(value, (datetime.timedelta, np.timedelta64)):
        return encode(pd.Timedelta(value) / pd.Timedelta(1, "ms").as_unit("ms"))
    if isinstance(value, (dict, pd.DataFrame)):
        return {str(key): encode(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return encode(value.tolist())
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"$number": json.dumps(value)}
    return {"$bigint": str(value)} if isinstance(value, int) and abs(value) >= 2**53 else value


def attempt(run, case):
    try:
        return encode(run(case))
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


request = json.loads(sys.stdin.buffer.read(), object_hook=decode)
scope = dict(np=np, pd=pd)
exec(textwrap.dedent(request["code"]), scope)
json.dump([attempt(scope["run"], case) for case in request["cases"]], sys.stdout)
