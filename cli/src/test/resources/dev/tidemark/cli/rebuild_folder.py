"""Rebuilds every record from folders of Parquet, by the manual's rule, with pyarrow and with DuckDB.

Usage: FOLDER=FILE...  Prints each folder's rows, and how many of them have something in _rescued.
"""

import gzip
import json
import re
import sys
from decimal import Decimal

import duckdb
import pyarrow.parquet
from pyarrow import types

STEP = re.compile(r'\.(\w+)|\[(\d+)]|\[("(?:[^"\\]|\\.)*")]')


def parse(text):
    return json.loads(text, parse_float=Decimal, parse_constant=Decimal)


def converter(kind):
    """Returns a function from what Arrow gives for a type, other than null, to what JSON does."""
    if types.is_struct(kind):
        fields = {field.name: converter(field.type) for field in kind}
        return lambda struct: {name: fields[name](value) for name, value in struct.items() if value is not None}
    if types.is_map(kind):
        inner = converter(kind.item_type)
        return lambda entries: {key: inner(value) for key, value in entries if value is not None}
    if types.is_list(kind):
        inner = converter(kind.value_type)
        return lambda elements: [None if element is None else inner(element) for element in elements]
    return (lambda number: Decimal(repr(number))) if types.is_floating(kind) else (lambda value: value)


def comparable(value):
    if isinstance(value, dict):
        return {key: comparable(member) for key, member in value.items() if member is not None}
    if isinstance(value, list):
        return [comparable(element) for element in value]
    # Python takes True for 1, and NaN for unlike itself.
    return (str(value),) if isinstance(value, bool) or value != value else value


def rebuild(columns, rescued):
    root = [columns]
    for path, value in parse(rescued or "{}").items():
        parent, last = root, 0
        for name, index, quoted in STEP.findall(path):
            parent, last = parent[last], name or (int(index) if index else json.loads(quoted))
        parent[last] = value
    return root[0]


duck = duckdb.connect(config={"autoinstall_known_extensions": False})
duck.execute("set enable_progress_bar = false")
for folder, file in (each.split("=", 1) for each in sys.argv[1:]):
    with (gzip.open if file.endswith(".gz") else open)(file, "rt", encoding="utf-8", newline="\n") as lines:
        records = [comparable(parse(line)) for line in lines]
    by_duckdb = duck.read_parquet(f"{folder}/*.parquet").to_arrow_table()
    for reader, table in (("pyarrow", pyarrow.parquet.read_table(folder)), ("DuckDB", by_duckdb)):
        assert [place["line"] for place in table["_source"].to_pylist()] == list(range(1, len(records) + 1)), folder
        data = table.drop_columns(["_rescued", "_source", "_time"])
        rows = map(converter(pyarrow.struct(data.schema)), data.to_pylist() or [{}] * len(records))
        for row, rescued, record in zip(rows, table["_rescued"].to_pylist(), records, strict=True):
            rebuilt = comparable(rebuild(row, rescued))
            assert rebuilt == record, (reader, folder, rebuilt, record)
    print(len(records), len(records) - table["_rescued"].null_count)
