"""A folder of Parquet files is read as one table."""

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import forecheck


def test_partitions_keep_their_names(tmp_path):
    table = pa.table({"site": ["007", "a/b"], "forecast": [0.5, 0.5], "outcome": [0, 1]})
    pq.write_to_dataset(table, tmp_path / "arrow", ["site"])
    pl.from_arrow(table).write_parquet(tmp_path / "polars", partition_by="site")
    for folder in ("arrow", "polars"):
        for command in (forecheck.score, forecheck.audit):
            groups = [one.group for one in command(tmp_path / folder, by="site").forecasters]
            assert groups == ["007", "a/b"]


def test_files_of_a_folder_need_an_order_and_are_numbered_naturally(frame, tmp_path):
    frame = frame[["good", "outcome"]]
    for part in range(12):
        frame[50 * part : 50 * part + 50].to_parquet(tmp_path / f"part.{part}.parquet", index=False)
    with pytest.raises(forecheck.InputError, match="several files, and have no time"):
        forecheck.audit(tmp_path, forecast="good")
    whole, parts = (
        forecheck.audit(data, forecast="good", file_order=True) for data in (frame, tmp_path)
    )
    assert parts.forecasters == whole.forecasters


def test_a_folder_may_be_partitioned_on_a_categorical(frame, tmp_path):
    table = pl.from_pandas(frame).with_columns(pl.col("region").cast(pl.Categorical))
    table.write_parquet(tmp_path, partition_by="region")
    assert len(forecheck.audit(tmp_path, forecast=["good", "noisy"], by="region").forecasters) == 6
