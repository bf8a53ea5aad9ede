"""The files of tables that have a log, as each format lays them out."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

_DUCK = "ducklake-0197a3c2-5b1e-7c44-9d1a-3f6e8b2c7d0"
LAYOUTS = {
    "Delta Lake": (
        ["day=1/part-0.parquet", "day=1/part-1.parquet"],
        ["_delta_log/00000000000000000000.json"],
    ),
    "Iceberg": (["data/00000-0.parquet", "data/00001-0.parquet"], ["metadata/00001-5b1e.metadata.json"]),
    "Hudi": (["2026/01/a_0-1.parquet", "2026/01/a_0-2.parquet"], [".hoodie/hoodie.properties"]),
    "Paimon": (["bucket-0/data-a-0.parquet", "bucket-0/data-b-0.parquet"], ["manifest/manifest-list-a-0"]),
    "Spark Structured Streaming": (["part-0.parquet", "part-1.parquet"], ["_spark_metadata/0"]),
    "DuckLake": ([f"{_DUCK}1.parquet", f"{_DUCK}2.parquet"], []),
    "Hive ACID": (["base_0000001/000000_0", "delta_0000002_0000002_0000/000000_0"], []),
}
"""By format, the names of its data and of its log."""


def files_of(kind):
    """The content of each file, by name. Without the log, they are a plain dataset."""
    data, logs = LAYOUTS[kind]
    lines = io.BytesIO()
    pq.write_table(pa.table({"order": [1, 1, 2, 2], "item": ["tea", "jam", "tea", "rye"]}), lines)
    return dict.fromkeys(data, lines.getvalue()) | dict.fromkeys(logs, b"{}")


def save_table(kind, folder):
    """Returns the paths of the data."""
    for name, content in files_of(kind).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return [folder / name for name in LAYOUTS[kind][0]]
