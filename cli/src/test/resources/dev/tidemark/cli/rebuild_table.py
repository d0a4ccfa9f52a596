"""Rebuilds every record from the tables of a warehouse, by the manual's rule, and compares them with the input.

Usage: WAREHOUSE ROWS NAME=FILE...  ROWS is - to read with pyiceberg, or else a folder with each table's rows as JSON lines.
"""

import glob
import gzip
import json
import re
import sys
from decimal import Decimal

from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import StaticTable
from pyiceberg.types import DoubleType, ListType, MapType, StructType

STEP = re.compile(r'\.(\w+)|\[(\d+)]|\[("(?:[^"\\]|\\.)*")]')


def parse(text):
    return json.loads(text, parse_float=Decimal)


def plain(value, kind, keys):
    if value is None:
        return None
    if isinstance(kind, StructType):
        return {
            keys.get(field.field_id, field.name): plain(value[field.name], field.field_type, keys)
            for field in kind.fields
            if value.get(field.name) is not None
        }
    if isinstance(kind, ListType):
        return [plain(element, kind.element_type, keys) for element in value]
    if isinstance(kind, MapType):
        return {key: plain(member, kind.value_type, keys) for key, member in dict(value).items()}
    return Decimal(repr(float(value))) if isinstance(kind, DoubleType) else value


def comparable(value):
    if isinstance(value, dict):
        # pyiceberg turns a null list of structs into an empty one, so only Spark can check that difference.
        absent = (None, []) if dumps == "-" else (None,)
        return {key: comparable(member) for key, member in value.items() if member not in absent}
    if isinstance(value, list):
        return [comparable(element) for element in value]
    # Python takes True for 1.
    return (value,) if isinstance(value, bool) else value


def rebuild(row, kind, keys):
    root = [plain({**row, "_rescued": None, "_source": None, "_time": None}, kind, keys)]
    for path, value in parse(row.get("_rescued") or "{}").items():
        parent, last = root, 0
        for name, index, quoted in STEP.findall(path):
            parent, last = parent[last], name or (int(index) if index else json.loads(quoted))
        parent[last] = value
    return root[0]


warehouse, dumps, *inputs = sys.argv[1:]
catalog = SqlCatalog("tidemark", uri=f"sqlite:///{warehouse}/catalog.db")
for name, file in (each.split("=", 1) for each in inputs):
    table = catalog.load_table(f"db.{name}")
    assert StaticTable.from_metadata(table.location()).metadata_location == table.metadata_location
    keys = {int(field): use["key"] for field, use in json.loads(table.properties["tidemark.columns"]).items()}
    if dumps == "-":
        rows = table.scan().to_arrow().to_pylist()
    else:
        rows = [parse(line) for part in glob.glob(f"{dumps}/{name}/part-*") for line in open(part, encoding="utf-8")]
    rows.sort(key=lambda row: row["_source"]["line"])
    with (gzip.open if file.endswith(".gz") else open)(file, "rt", encoding="utf-8", newline="\n") as lines:
        records = [parse(line) for line in lines]
    assert len(rows) == len(records), (name, len(rows), len(records))
    kind = table.schema().as_struct()
    for row, record in zip(rows, records):
        assert comparable(rebuild(row, kind, keys)) == comparable(record), (name, row["_source"])
    print(name, len(rows), sum(1 for row in rows if row.get("_rescued")))
