"""Recounts a release of the generated order lines in SQL, with no code of ruleveil's."""

import sys
from pathlib import Path

import duckdb

from benchmarks import order_lines

BOUND = 3
PARTNERS = 10
_GROUPS = {
    "store_id": "store_id",
    "date:day": "date",
    "date:week": "date_trunc('week', date)",
    "date:month": "date_trunc('month', date)",
}

# For each pair in `pairs`, the Cochran-Mantel-Haenszel z score of `a` against `b` among baskets of like size.
# They are also of one `stratum`, a number from 0 that a basket's lines share.
# A size leaves out `a`, and the items that are `uncounted`.
_LINKS = """
WITH cells AS (
    SELECT DISTINCT {slice} AS slice, {unit} AS basket, 100 * ({stratum}) AS base, product_id AS item
    FROM {file}
),
baskets AS (
    SELECT slice, basket, any_value(base) AS class_from, count(*) FILTER (NOT {uncounted}) AS size
    FROM cells GROUP BY ALL
),
everyone AS (
    SELECT slice, class_from + floor(2 * log2(size + 1)) AS class, count(*) AS n FROM baskets GROUP BY ALL
),
holders AS (
    SELECT a, b, slice, basket, any_value(class_from) AS class_from, any_value(size) AS size,
        max((item = a)::INT) AS x, max((item = b)::INT) AS y,
        max((item = a AND NOT {uncounted})::INT) AS own
    FROM cells JOIN pairs ON item = a OR item = b JOIN baskets USING (slice, basket)
    GROUP BY a, b, slice, basket
),
changes AS (
    SELECT a, b, slice, class_from + floor(2 * log2(size - own + 1)) AS class, 1 AS n, x, y, x * y AS xy
    FROM holders
    UNION ALL SELECT a, b, slice, class_from + floor(2 * log2(size + 1)), -1, 0, 0, 0 FROM holders
),
tables AS (
    SELECT a, b, slice, (sum(changes.n) + coalesce(any_value(everyone.n), 0))::DOUBLE AS n,
        sum(x)::DOUBLE AS x, sum(y)::DOUBLE AS y, sum(xy) AS xy
    FROM changes LEFT JOIN everyone USING (slice, class) WHERE class % 100 > 0 GROUP BY a, b, slice, class
)
SELECT a, b, slice, sum(xy - x * y / n) AS excess,
    sum(x * y * (n - x) * (n - y) / (n * n * (n - 1))) AS variance
FROM tables WHERE n > 1 GROUP BY ALL
"""


def recount(original: Path, copy: Path, totals_by: list[str], cuts: list[str], *, columns: bool) -> float:
    """Exits unless the secrets are unlinked and the totals exact. Returns the strongest link that is left.

    The totals are those of each group of `totals_by`, and orders are compared within those.
    """
    with duckdb.connect(config={"temp_directory": str(copy.with_name("spill"))}) as database:
        for name, path in (("original", original), ("copy", copy)):
            database.sql(f"FROM '{path}'").create_view(name)
        keys = ", ".join(["0", *(_GROUPS[name] for name in totals_by)])
        group = f"(hash({keys}) >> 16)::BIGINT"
        units = ", sum(quantity)" * columns
        totals = f"SELECT product_id, {group}, count(*){units} FROM {{}} GROUP BY ALL"
        if database.sql(f"{totals.format('original')} EXCEPT {totals.format('copy')}").fetchall():
            sys.exit("A product's sales have changed.")
        rules = [(*rule["antecedent"], *rule["consequent"]) for rule in order_lines.secret_rules()]
        _set_pairs(database, [*rules, *(rule[::-1] for rule in rules)])
        views = [("order_id", by, group) for by in ("0", "store_id", "date")] + [("customer_id", "0", "0")]
        weakest = (
            "SELECT max(z) FROM ("
            "SELECT min(CASE WHEN excess > 2 THEN excess / sqrt(variance) ELSE 0 END) AS z"
            f" FROM ({_LINKS}) GROUP BY least(a, b), greatest(a, b), slice)"
        )
        strongest = max(
            _figure(database, weakest, file="copy", unit=unit, slice=by, stratum=stratum, uncounted="false")
            for unit, by, stratum in views[: None if columns else 1]
        )
        strongest = max(strongest, _family_link(database, group, cuts))
    if strongest > BOUND:
        sys.exit(f"A link of {strongest:.1f} is left.")
    return strongest


def _family_link(database: duckdb.DuckDBPyConnection, stratum: str, cuts: list[str]) -> float:
    """Of all the secret products with the items that meet them most often beyond chance in the original.

    Sizes leave out what was dealt. If they count it, dealt items seem to meet each other and to avoid the
    rest, whatever their partners were.
    """
    partners = f"""
        WITH sales AS (SELECT product_id, count(*) AS sold FROM original GROUP BY ALL),
        secret AS (SELECT order_id, product_id AS a FROM original
            WHERE product_id GLOB '{order_lines.FAMILY}')
        SELECT a, product_id AS b FROM secret JOIN original USING (order_id) JOIN sales USING (product_id)
        WHERE product_id <> a GROUP BY a, b, sold HAVING count(*) >= 5
        QUALIFY row_number() OVER (PARTITION BY a ORDER BY count(*) / sqrt(sold) DESC, b) <= {PARTNERS}
    """
    _set_pairs(database, database.sql(partners).fetchall())
    together = f"SELECT sum(excess) / sqrt(sum(variance)) FROM ({_LINKS})"
    dealt = f"(item GLOB '{order_lines.FAMILY}' OR list_contains({cuts}, item))"
    before, after = (
        _figure(database, together, file=file, unit="order_id", slice="0", stratum=stratum, uncounted=dealt)
        for file in ("original", "copy")
    )
    if before <= BOUND:
        sys.exit("The recount does not find the family's partners even in the original.")
    return abs(after)


def _figure(database: duckdb.DuckDBPyConnection, query: str, **parts: str) -> float:
    return database.sql(query.format(**parts)).fetchall()[0][0]


def _set_pairs(database: duckdb.DuckDBPyConnection, pairs: list[tuple[str, ...]]) -> None:
    database.execute("CREATE OR REPLACE TABLE pairs (a TEXT, b TEXT)")
    database.executemany("INSERT INTO pairs VALUES (?, ?)", pairs)
