"""A table gives the same result in every form that it can take."""

import datetime
import decimal
import os
import signal
import threading

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import forecheck
from conftest import BINARY, INSTALLED, RAIN, json_of, run

OPTIONS = {"forecast": ["good", "noisy"], "by": "region"}
FLAGS = ["--forecast", "good,noisy", "--by", "region"]


@pytest.fixture
def expected(frame, tmp_path):
    frame.loc[::50, "good"] = np.nan
    frame["good"] = frame["good"].round(12)  # A workbook holds no more.
    frame.to_csv(tmp_path / "record.csv", index=False)
    return json_of("audit", tmp_path / "record.csv", *FLAGS)


def test_tables_in_memory_agree_with_csv(frame, expected):
    table = pa.Table.from_pandas(frame)
    for data in [
        frame,
        frame.set_index("date"),
        frame.astype({"region": "category", "outcome": "Int8", "noisy": "float32"}),
        pl.from_pandas(frame),
        pl.from_pandas(frame).with_columns(pl.col("region").cast(pl.Categorical)),
        pa.concat_tables([table.slice(0, 13), table.slice(13, 0), table.slice(13)]),
        table.to_reader(max_chunksize=7),
        {name: frame[name].to_numpy() for name in frame},
        frame.to_dict("list"),
    ]:
        result = forecheck.audit(data, **OPTIONS)
        assert result.to_dict() == expected
        assert 'role="img"' in result.to_html()


def write_stream(frame, path):
    table = pa.Table.from_pandas(frame)
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table)


@pytest.mark.parametrize(
    ("write", "extra"),
    [
        (pd.DataFrame.to_parquet, "[arrow]"),
        (pd.DataFrame.to_feather, "[arrow]"),
        (write_stream, "[arrow]"),
        (lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"), "[xlsx]"),
    ],
)
def test_files_agree_with_csv(frame, expected, tmp_path, write, extra):
    path = tmp_path / "record"
    write(frame, path)
    assert forecheck.audit(path, **OPTIONS).to_dict() == expected
    assert json_of("audit", path, *FLAGS, program=INSTALLED) == expected
    plain = run(BINARY, "audit", path)
    assert plain.returncode == 2
    assert "Python package" in plain.stderr
    assert extra in plain.stderr

    path.write_bytes(path.read_bytes()[:-900])
    cut = run(INSTALLED, "audit", path, *FLAGS)
    assert cut.returncode == 2
    assert cut.stderr.startswith(f"error: {path}: cannot be read")
    assert "\nTraceback" not in cut.stderr


def test_installed_command_is_the_program():
    for words in [["audit", RAIN, "--require", "knowledge"], ["--help"]]:
        ours, plain = run(INSTALLED, *words), run(BINARY, *words)
        assert (ours.returncode, ours.stdout) == (plain.returncode, plain.stdout)
    piped = run(INSTALLED, "score", "-", input="forecast,outcome\n0.5,1\n")
    assert "0.25" in piped.stdout


def test_a_long_table_is_the_same_on_any_threads(tmp_path):
    rng = np.random.default_rng(3)
    p = rng.uniform(size=400_000)
    table = pl.DataFrame({"forecast": p, "outcome": rng.uniform(size=len(p)) < p})
    table.write_csv(tmp_path / "long.csv")
    expected = json_of("score", tmp_path / "long.csv")
    assert forecheck.score(table).to_dict() == forecheck.score(table, threads=1).to_dict()
    assert forecheck.score(table).to_dict() == expected
    p[[300_000, 390_000]] = 7
    with pytest.raises(forecheck.InputError, match='arrays, row 300001, column "forecast": "7"'):
        forecheck.score(forecast=p, outcome=table["outcome"])


MOMENT = datetime.datetime(1969, 12, 31, 23, 59, 58, 250_000)


@pytest.mark.parametrize(
    ("value", "kind", "spelling"),
    [
        (-5, pa.int8(), "-5"),
        (2**64 - 1, pa.uint64(), "18446744073709551615"),
        (100_000.0, pa.float64(), "100000"),
        (0.1, pa.float32(), "0.1"),
        (-0.375, pa.float16(), "-0.375"),
        (True, pa.bool_(), "true"),
        ("longer than twelve bytes", pa.string_view(), "longer than twelve bytes"),
        ("é", pa.large_string(), "é"),
        ("a", pa.dictionary(pa.uint8(), pa.string()), "a"),
        (b"\x00\xff", pa.binary(), "0x00ff"),
        (b"ab", pa.binary(2), "0x6162"),
        (decimal.Decimal("-0.05"), pa.decimal128(5, 3), "-0.050"),
        (decimal.Decimal("12.5"), pa.decimal64(5, 1), "12.5"),
        (MOMENT.date(), pa.date32(), "1969-12-31"),
        (MOMENT.date(), pa.date64(), "1969-12-31"),
        (MOMENT, pa.timestamp("ns"), "1969-12-31 23:59:58.25"),
        (MOMENT, pa.timestamp("ms", "Asia/Tokyo"), "1969-12-31 23:59:58.25Z"),
        (MOMENT.time(), pa.time32("ms"), "23:59:58.25"),
        (MOMENT.time(), pa.time64("us"), "23:59:58.25"),
        (datetime.timedelta(hours=36), pa.duration("s"), "1.5"),
        (datetime.timedelta(days=2), pa.duration("ns"), "2"),
    ],
)
def test_each_arrow_type_is_spelled_as_in_a_file(value, kind, spelling):
    keys = pa.array([None, None, value, None], kind)
    table = pa.table({"key": keys, "forecast": [0.1, 0.2, 0.5, 0.9], "outcome": [1, 1, 1, 1]})
    first, second = forecheck.score(table.slice(2), by="key").forecasters
    assert (first.group, first.scores.brier) == (spelling, 0.25)
    assert second.group != spelling


def test_a_column_of_lists_is_passed_over_but_cannot_be_named():
    table = pa.table({"tags": [[1], []], "forecast": [0.5, 0.5], "outcome": [0, 1]})
    assert forecheck.score(table).forecasters[0].rows == 2
    with pytest.raises(forecheck.InputError, match="a type that is not read"):
        forecheck.score(table, by="tags")


def test_arrays_stand_for_columns(frame):
    arrays = forecheck.audit(
        forecast={"good": frame.good, "noisy": frame.noisy},
        outcome=frame.outcome,
        time=frame.date,
        by=list(frame.region),
    )
    assert arrays.forecasters == forecheck.audit(frame, **OPTIONS).forecasters


@pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")
def test_gaps_in_arrays_are_counted():
    masked = np.ma.array([0.5, 0.9, 0.5, 0.5], mask=[0, 1, 0, 0])
    for outcome in ([1, 0, None, 0], pd.Series([True, False, pd.NA, False], dtype="boolean")):
        (scored,) = forecheck.score(forecast=masked, outcome=outcome).forecasters
        assert (scored.rows, scored.dropped, scored.scores.brier) == (2, 2, 0.25)


def test_truth_may_be_a_table(frame):
    joined = forecheck.score(
        frame[["date", "good"]], forecast="good", truth=frame[["date", "outcome"]], event="date"
    )
    alone = forecheck.score(frame, forecast="good")
    assert joined.forecasters[0].scores.brier == pytest.approx(alone.forecasters[0].scores.brier)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"forecast": [0.1, 0.2], "outcome": [1]}, "differ in length"),
        ({"forecast": [0.1, 0.2], "outcome": [[1, 0], [0, 1]]}, "shape"),
        ({"forecast": [], "outcome": []}, "no rows"),
        ({"forecast": pd.Series([0.1, 0.2], [1, 0]), "outcome": pd.Series([0, 1])}, "indexes"),
        (
            {"data": pd.DataFrame({"forecast": [0.1, "x"], "outcome": [0, 1]})},
            'row 2, column "forecast": "x"',
        ),
        ({"data": pd.DataFrame([[0.1, 1, 1]], columns=["p", "y", "y"])}, "name of its own"),
        ({"forecast": [{"p": 0.5}], "outcome": [1]}, 'Did you mean "forecast.p"'),
        (
            {"forecast": np.array([0.1, np.inf]), "outcome": [1, 0]},
            'row 2, column "forecast": "inf"',
        ),
        ({"forecast": np.eye(2), "outcome": [0, 1], "order": "a,b,c"}, "3 labels"),
        ({"data": RAIN, "by": pd.Series([1, 2])}, "a table too"),
        ({"data": pa.chunked_array([[{"p": 0.5, "y": 1}, None]])}, "whole rows are null"),
        ({"data": pl.Series([0.1])}, "not a table"),
        ({"data": RAIN, "forecast": np.zeros(3)}, "a table too"),
        ({"forecast": "p"}, "no record"),
    ],
)
def test_bad_tables_are_refused(arguments, message):
    with pytest.raises(forecheck.InputError, match=message):
        forecheck.audit(**arguments)


@pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")
@pytest.mark.parametrize(
    ("scale", "options"),
    [(100, {"percent": True}), (1, {"na": 0.5}), (1, {"where": "p>0.3"}), (1, {"where": "y=1"})],
)
def test_doubles_obey_the_rules_of_their_text(frame, tmp_path, scale, options):
    table = pd.DataFrame({"p": frame.noisy * scale, "y": frame.outcome}).astype({"p": "Float64"})
    table.loc[::7, "p"] = None
    table.to_csv(tmp_path / "a.csv", index=False)
    from_file = forecheck.audit(tmp_path / "a.csv", **options)
    assert forecheck.audit(table, **options).to_dict() == from_file.to_dict()


def test_repeated_rows_are_seen_among_doubles(frame):
    frame["date"] = frame["date"].dt.year
    assert not forecheck.audit(frame[["date", "good", "outcome"]], forecast="good").warnings
    with pytest.warns(forecheck.ResultWarning, match="600 of the rows repeat"):
        forecheck.audit(
            pd.concat([frame] * 2, ignore_index=True)[["date", "good", "outcome"]], forecast="good"
        )


def test_shuffled_dates_are_noticed_in_any_index(frame):
    dated = frame.set_index("date").rename_axis(None)[["good", "outcome"]]
    as_days, with_key = (
        dated.set_axis(dated.index.date),
        dated.set_index(frame.region.to_numpy(), append=True),
    )
    for table in (dated, dated.to_period("D"), as_days, with_key):
        for call in (
            {"data": dict(table.items()), "forecast": "good"},
            {"data": table, "forecast": "good"},
            {"forecast": table.good, "outcome": table.outcome},
        ):
            with pytest.warns(forecheck.ResultWarning):
                assert forecheck.audit(**call).forecasters[0].knowledge.shown is None
    assert (
        forecheck.audit(forecast=dated.good, outcome=dated.outcome, time=dated.index)
        .forecasters[0]
        .knowledge.shown
    )


@pytest.mark.parametrize(
    ("keys", "groups"),
    [
        (pd.period_range("2024-01", periods=2, freq="M"), ["2024-01", "2024-02"]),
        (pd.period_range("2024-01-01", periods=2, freq="W"), ["2024-01-07", "2024-01-14"]),
        (pd.cut([1, 3], [0, 2, 4]), ["(0, 2]", "(2, 4]"]),
        (pd.to_timedelta([1, 2], "D"), ["1", "2"]),
        (pd.array(["a", 1], object), ["a", "1"]),
        (pd.arrays.SparseArray([0, 1]), ["0", "1"]),
        (pd.Categorical(["a", None]), ["a", "(blank)"]),
        (pd.array(["a", None], "string"), ["a", "(blank)"]),
        (pd.Series([2**60 + 1, None], dtype="Int64"), [str(2**60 + 1), "(blank)"]),
        (["a", np.nan], ["a", "(blank)"]),
        (pd.Categorical(pd.array([2**60 + 1, None])), [str(2**60 + 1), "(blank)"]),
    ],
)
def test_pandas_types_are_spelled_alike_in_tables_and_arrays(keys, groups):
    table = pd.DataFrame({"key": keys, "forecast": 0.5, "outcome": 1})
    for result in (
        forecheck.score(table, by="key"),
        forecheck.score(forecast=[0.5, 0.5], outcome=[1, 1], by=keys),
    ):
        assert sorted(one.group for one in result.forecasters) == sorted(groups)


def test_a_models_output_is_taken_in_its_usual_shapes(frame):
    p, y = frame.good.to_numpy(), frame.outcome.to_numpy()
    brier = np.mean((p - y) ** 2)
    both = np.c_[1 - p, p]
    for times, call in [
        (1, {"forecast": p[:, None], "outcome": frame[["outcome"]]}),
        (1, {"forecast": both[:, 1], "outcome": y.astype(np.uint8)}),
        (2, {"forecast": both, "outcome": y == 1}),
        (2, {"forecast": both, "outcome": (y == 1).tolist()}),
        (
            2,
            {
                "forecast": both,
                "outcome": np.where(y, "bad", "ok"),
                "order": np.array(["ok", "bad"]),
            },
        ),
    ]:
        assert forecheck.score(**call).forecasters[0].scores.brier == pytest.approx(times * brier)


def test_charts_outlast_a_column_added_later(frame):
    table = frame.rename(columns={"good": "prob"})
    result = forecheck.audit(table)
    table["pred"] = table.prob > 0.5
    assert 'role="img"' in result.to_html()


def test_repeats_are_seen_across_batches_with_and_without_gaps(frame):
    whole = frame[["date", "good", "outcome"]].astype({"outcome": float})
    whole["date"] = whole["date"].dt.year
    gapped = whole.assign(outcome=whole.outcome.mask(whole.index == 0))
    table = pa.concat_tables(map(pa.Table.from_pandas, (whole, gapped)))
    with pytest.warns(forecheck.ResultWarning, match="599 of the rows repeat"):
        forecheck.audit(table, forecast="good")


def groups_in(result):
    return sorted(one.group for one in result.forecasters)


def test_large_identifiers_stay_apart_beside_a_gap():
    keys = [2**60, 2**60 + 1, None]
    for by in (pa.array(keys), pa.chunked_array([keys]), pl.Series(keys), [*keys[:2], np.nan]):
        result = forecheck.score(forecast=[0.5] * 3, outcome=[1] * 3, by=by)
        assert groups_in(result) == ["(blank)", str(2**60), str(2**60 + 1)]


def test_polars_objects_are_read_by_their_values():
    keys = pl.Series("key", [decimal.Decimal(n) for n in "1121"], pl.Object)
    table = pl.DataFrame({"p": [0.5] * 4, "y": [1] * 4}).with_columns(keys)
    assert groups_in(forecheck.score(table, by="key")) == ["1", "2"]


def test_nested_tables_have_dotted_columns(tmp_path):
    rows = [
        {"question": {"tags": ["a"], "truth": {"won": won}}, "forecast": {"prob": [1 - p, p]}}
        for p, won in [(0.8, True), (0.3, False), (0.6, False)]
    ]
    rows.append({"question": None, "forecast": {"prob": [1.0]}})
    table = pa.Table.from_pylist(rows)
    pq.write_table(table, tmp_path / "a.parquet")
    for data in (table, tmp_path / "a.parquet", pl.DataFrame(rows), pd.DataFrame(rows)):
        with pytest.warns(forecheck.ResultWarning):
            result = forecheck.score(data, forecast="forecast.prob.1", outcome="question.truth.won")
        assert result.forecasters[0].scores.brier == pytest.approx(0.49 / 3)
        with pytest.raises(forecheck.InputError, match="a type that is not read"):
            forecheck.score(data, forecast="forecast.prob.1", by="question.tags")


def test_an_evenly_spaced_index_is_a_column(frame, tmp_path):
    table = frame[["good", "outcome"]].assign(time=range(2 * len(frame), 0, -2))
    expected = forecheck.audit(table, forecast="good").forecasters
    indexed = table.drop(columns="time").set_axis(pd.RangeIndex(2 * len(frame), 0, -2, name="time"))
    indexed.to_parquet(tmp_path / "a.parquet")
    (tmp_path / "parts").mkdir()
    indexed[:100].to_parquet(tmp_path / "parts/1.parquet")
    indexed[100:].to_parquet(tmp_path / "parts/2.parquet")
    for data in (indexed, pa.table(indexed), tmp_path / "a.parquet", tmp_path / "parts"):
        assert forecheck.audit(data, forecast="good", time="time").forecasters == expected


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "2M", "W", "W-WED", "D", "h", "min", "s"])
def test_stored_periods_are_spelled_as_pandas_spells_them(frequency, tmp_path):
    keys = [*pd.period_range("1969-12-20", periods=5, freq=frequency), None]
    table = pd.DataFrame({"key": pd.PeriodIndex(keys), "p": 0.5, "y": 1})
    table.to_parquet(tmp_path / "a.parquet")
    expected = groups_in(forecheck.score(table, by="key"))
    assert groups_in(forecheck.score(tmp_path / "a.parquet", by="key")) == expected
    if frequency == "W":  # A process that has not used pandas sees another type.
        scored = json_of("score", tmp_path / "a.parquet", "--by", "key", program=INSTALLED)
        assert sorted(one["group"] for one in scored["forecasters"]) == expected


def test_runs_are_decoded():
    keys = pa.RunEndEncodedArray.from_arrays([2, 3], ["a", "b"])
    table = pa.table({"key": keys, "p": [0.5] * 3, "y": [1] * 3})
    scored = forecheck.score(table, by="key").forecasters
    assert [(one.group, one.rows) for one in scored] == [("a", 2), ("b", 1)]


def test_an_arrow_file_with_a_wild_offset_is_refused(tmp_path):
    table = pa.table({"key": ["aaa", "bbb", "ccc"], "p": [0.5] * 3, "y": [1] * 3})
    path, offsets = tmp_path / "a.arrow", np.array([0, 3, 6, 9], np.int32)
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table)
    whole = path.read_bytes()
    assert offsets.tobytes() in whole
    path.write_bytes(
        whole.replace(offsets.tobytes(), np.array([0, 2**30, 6, 9], np.int32).tobytes())
    )
    done = run(INSTALLED, "score", path)
    assert done.returncode == 2
    assert "cannot be read" in done.stderr
    assert "Traceback" not in done.stderr


def test_ctrl_c_stops_the_wait_for_a_silent_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        forecheck.score(tmp_path / "pipe")
    timer.join()
