"""The exported query on a local Spark, over 10 million rows, checked against Python. Needs Java."""

import os
import subprocess
import tempfile

import numpy as np
import pandas as pd
from pyspark.sql import SparkSession

import xl_logit
from benchmarks.timing import seconds
from tests.support import exports

ROWS, DISTINCT = 10_000_000, 100_000


def register(spark, frame, name):
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [(*row, at) for at, row in enumerate(cells)]
    spark.createDataFrame(rows, [*frame, "at"]).createOrReplaceTempView(name)


def check(spark, what, model, new, **options):
    register(spark, new, "data")
    rows = spark.sql(xl_logit.export(model, dialect="spark", **options)).orderBy("at").collect()
    found = pd.Series([row.probability for row in rows], dtype=float)
    expected = model.predict(new, **options)
    exports.assert_never_another(found, expected, new)
    print(f"{what}: {found.count()} rows scored alike, of Python's {expected.count()}", flush=True)


def check_awkward_rows(spark):
    for kind in exports.KINDS:
        check(spark, kind, exports.fitted(kind), exports.awkward_loans())
    check(spark, "hostile text", *exports.hostile_model())
    levels = ["Gold", "Évry", "İzmir", "2.5", None]
    misspelt = pd.DataFrame({"c": exports.misspelt(levels)})
    check(spark, "misspelt labels", exports.category_model(levels, pooled=True), misspelt)
    days = exports.dated().dropna(ignore_index=True).astype({"opened": str, "seen": str})
    check(spark, "dates", xl_logit.fit(days, "bad", ["opened"], as_of="seen"), days, as_of="seen")


def timed_write(spark, query, path):
    def cpu_seconds():
        java = str(spark.sparkContext._gateway.proc.pid)
        return int(subprocess.check_output(["ps", "-o", "times=", "-p", java]))

    before = cpu_seconds()
    taken = seconds(lambda: spark.sql(query).write.parquet(path))
    return f"{cpu_seconds() - before} s of CPU, {taken:.0f} s by the clock"


def time_many_rows(spark, folder):
    new = exports.loans(1, DISTINCT).drop(columns="bad")
    register(spark, new, "once")
    spark.sql(f"SELECT * FROM RANGE({ROWS // DISTINCT}), once").write.parquet(f"{folder}/data")
    spark.read.parquet(f"{folder}/data").createOrReplaceTempView("data")
    print(f"Copying: {timed_write(spark, 'SELECT * FROM data', f'{folder}/copy')}", flush=True)
    for kind in ("auto", "scorecard"):
        model = exports.fitted(kind)
        taken = timed_write(spark, xl_logit.export(model, dialect="spark"), f"{folder}/{kind}")
        spark.read.parquet(f"{folder}/{kind}").createOrReplaceTempView("scored")
        ends = "SELECT MIN(probability), MAX(probability), COUNT(probability) FROM scored"
        *found, count = np.array(spark.sql(f"{ends} GROUP BY at ORDER BY at").collect(), float).T
        gap = np.abs(found - model.predict(new).to_numpy()).max()
        assert count.sum() == ROWS
        assert gap < 1e-9
        columns = len(model.equation.inputs)
        print(f"{kind}, {columns} columns: {taken}; at most {gap:.0e} from Python", flush=True)


def main():
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.warehouse.dir": folder,
        }
        spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
        try:
            print(f"Spark {spark.version}, {ROWS:,} rows, one task at a time", flush=True)
            time_many_rows(spark, folder)
            check_awkward_rows(spark)
        finally:
            spark.stop()


if __name__ == "__main__":
    main()
