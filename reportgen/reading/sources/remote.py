"""Read Spark DataFrames and DuckDB relations, which are reduced where they live."""

from typing import Any

import narwhals as nw

from reportgen.reading.table import Table, refusing


def open_remote(frame: nw.LazyFrame[Any]) -> Table:
    is_spark = frame.implementation.is_spark_like()
    name = "Spark DataFrame" if is_spark else type(frame.to_native()).__name__
    if frame.implementation.is_duckdb():
        name = "DuckDB relation"
    with refusing(name, Exception):
        if is_spark:
            frame = nw.from_native(_without_vectors(frame.to_native()))
        columns = tuple(frame.collect_schema().names())
    return Table(
        name, columns, lambda wanted: frame.select(*wanted).to_native(), remote=True, typed=True
    )


def _without_vectors(frame: Any) -> Any:
    """Turn Spark ML's vectors into arrays, and drop those of features, which can be huge."""
    vectors = [field.name for field in frame.schema if type(field.dataType).__name__ == "VectorUDT"]
    for column in vectors:
        if "features" in column.casefold():
            frame = frame.drop(column)
        else:
            from pyspark.ml.functions import vector_to_array

            frame = frame.withColumn(column, vector_to_array(frame[column]))
    return frame
