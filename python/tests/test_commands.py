"""Each function is its command, and each result is that command's report."""

import inspect
import json
import math
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
import typing

import matplotlib
import pandas as pd
import polars as pl
import pytest
from matplotlib import pyplot

import forecheck
from conftest import BINARY, RAIN, ROOT, json_of, run
from forecheck import _options
from forecheck._result import Fields, flattened

matplotlib.use("agg")

BOTH = {"forecaster": "forecaster", "forecast": "prob", "time": "date"}
SMALL_POOL = "[iid(p=0.2), iid(p=0.7)]"
CALLS = [
    ("audit", [RAIN], {}),
    ("audit", [RAIN], BOTH | {"curves": True, "level": 0.01, "seed": 3, "rule": "ece < 0.1"}),
    ("audit", [RAIN], {"where": "forecaster=expert", "lead": 2, "segment_size": 5}),
    ("score", [RAIN], BOTH | {"baseline": "almanac"}),
    ("compare", [RAIN], BOTH),
    ("plan", [], {"base_rate": 0.3, "gain": 0.05}),
    ("plan", [], {"check": "biased(alpha=0.1, beta=0.1)"}),
    ("simulate", [], {"check": "kuiper", "nature": "iid(p=0.3)"}),
    ("simulate", [], {"check": "ks", "pool": SMALL_POOL, "days": 40, "distance": 0.1}),
    ("attack", [], {"check": "spiegelhalter", "pool": SMALL_POOL, "also_on": "iid(p=0.5)"}),
    ("attack", [], {"check": "knowledge", "pool": SMALL_POOL, "days": 30, "rounds": 5}),
    ("challenge", ["factoring"], {"number": 8051}),
    ("challenge", ["pspace", ROOT / "examples" / "game.qdimacs"], {}),
]


def flags_of(options):
    for keyword, value in options.items():
        yield "--" + keyword.replace("_", "-")
        if value is not True:
            yield ",".join(value) if isinstance(value, list) else value


def words_in(text):
    """The same whether options are spelled as flags or as keywords."""
    return re.sub(
        r"--|=True|[=\s\"'\\]", "", text.replace("to_html()", "--html FILE").replace("_", "-")
    )


def undeclared(value):
    if isinstance(value, list):
        return set().union(*map(undeclared, value))
    if not isinstance(value, Fields):
        return set()
    names = {f"{type(value).__name__}.{name}" for name in vars(value)}
    names -= {f"{type(value).__name__}.{name}" for name in typing.get_type_hints(type(value))}
    return names.union(*map(undeclared, vars(value).values()))


@pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")
@pytest.mark.parametrize(("command", "arguments", "options"), CALLS)
def test_result_is_the_commands_report(command, arguments, options):
    result = getattr(forecheck, command)(*arguments, **options)
    words = [command, *arguments, *flags_of(options)]
    assert words_in(json.dumps(result.to_dict())) == words_in(json.dumps(json_of(*words)))
    assert words_in(repr(result)) == words_in(run(BINARY, *words).stdout)
    assert command == "challenge" or undeclared(result) == set()
    assert result.to_pandas().shape == pl.DataFrame(result.to_rows()).shape
    assert "<!doctype html>" in result.to_html().lower()
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert copy.to_html() == result.to_html()


@pytest.mark.parametrize(
    "command", ["audit", "score", "compare", "plan", "simulate", "attack", "replay", "challenge"]
)
def test_keywords_are_the_commands_flags(command):
    flags = set(
        re.findall(r"^ +--([a-z-]+)", run(BINARY, command, "--help-all").stdout, re.MULTILINE)
    )
    keywords = set(inspect.signature(getattr(forecheck, command)).parameters)
    keywords -= {"data", "client", "cheater", "functions", "name", "file"}
    assert keywords == {flag.replace("-", "_") for flag in flags - {"help", "json", "html"}}
    typed = getattr(_options, f"{command.title()}Options").__annotations__.keys()
    assert typed | {"check"} == keywords | {"check"}


def test_help_gives_each_default_and_meaning():
    assert inspect.signature(forecheck.simulate).parameters["days"].default == 365
    assert inspect.signature(forecheck.audit).parameters["level"].default == 0.05
    assert "file_order : bool\n    The rows are in time order" in forecheck.audit.__doc__


def test_an_infinite_score_is_a_float():
    scores = forecheck.results.Scores({"brier": 0.25, "log": "inf"})
    assert dict(flattened(scores)) == {"brier": 0.25, "log": math.inf}


def test_an_attack_takes_a_table_to_be_like():
    options = {"rule": "auc > 0.7", "trials": 40, "where": "forecaster=expert"}
    from_file = forecheck.attack(like=RAIN, **options)
    assert from_file.attacker == from_file.attackers[0].name == "bisector"
    assert undeclared(from_file) == set()
    from_table = forecheck.attack(like=pd.read_csv(RAIN, comment="#"), **options)
    assert from_table.like == from_file.like
    assert from_table.natures == from_file.natures


def test_replay_gives_a_table_that_audit_reads(tmp_path):
    file = tmp_path / "cheater.json"
    forecheck.attack("spiegelhalter", pool=SMALL_POOL, days=60, out=file)
    result = forecheck.replay(file, RAIN)
    assert result.to_dict() == json_of("replay", file, RAIN)
    assert undeclared(result) == set()
    assert not forecheck.audit(result.to_pandas()).forecasters[0].knowledge.shown


@pytest.mark.parametrize(
    ("command", "options", "named"),
    [
        ("audit", {"data": RAIN, "forecast": "porb"}, "porb"),
        ("audit", {"data": RAIN, "level": 2}, "level"),
        ("audit", {"data": RAIN, "seed": -1}, "seed was given"),
        ("audit", {"data": RAIN, "segment_size": 1.5}, "segment_size was given"),
        ("audit", {"data": RAIN, "allow": "anything"}, "allow was given"),
        ("plan", {"base_rate": 0.3}, "base_rate=0.3"),
        ("simulate", {"check": "ks"}, 'nature="iid(p=0.3)"'),
        ("simulate", {"check": "ks", "nature": "iid(p=0.3)", "days": 0}, "days is 0"),
        ("challenge", {"name": "diagonal", "bits": 8}, "bits"),
    ],
)
def test_errors_name_keywords(command, options, named):
    with pytest.raises(forecheck.InputError) as raised:
        getattr(forecheck, command)(**options)
    assert isinstance(raised.value, ValueError)
    assert named in str(raised.value)
    assert not re.search("--[a-z]|⟦", str(raised.value))


def test_text_names_keywords():
    assert "pass rows_per_step or" in repr(forecheck.plan(base_rate=0.3, gain=0.05))


def test_misuse_is_named():
    with pytest.raises(TypeError, match="Did you mean 'forecast'"):
        forecheck.audit(RAIN, forecasts="expert")
    with pytest.raises(TypeError, match="Did you mean 'days'"):
        forecheck.attack("ks", day=3)
    with pytest.raises(TypeError, match="forecast=p, outcome=y"):
        forecheck.audit([0.1, 0.9])
    with pytest.raises(forecheck.InputError, match="True or False"):
        forecheck.audit(RAIN, unordered="no")


def test_infinity_is_a_float_and_names_stay_text():
    result = forecheck.score(forecast={"inf": [0, 0.5]}, outcome=[1, 0])
    assert result.forecasters[0].name == "inf"
    assert result.forecasters[0].scores.log == math.inf
    assert result.to_dict()["forecasters"][0]["scores"]["log"] == "inf"


def test_warnings_point_at_the_caller(frame):
    with pytest.warns(forecheck.ResultWarning, match="inverted") as caught:
        result = forecheck.score(forecast=1 - frame.good, outcome=frame.outcome)
    assert caught[0].filename == __file__
    assert "inverted" in result._repr_html_()


def test_names_are_never_markup(frame):
    name = r"<script>$\oops$"
    result = forecheck.audit(frame.rename(columns={"good": name}), forecast=[name, "noisy"])
    assert name not in result._repr_html_() + result.to_html()
    figure = result.plot()
    figure.canvas.draw()
    assert name in [axes.get_title() for axes in figure.axes]
    pyplot.close(figure)


def test_plot_draws_the_reliability_curve(frame):
    result = forecheck.audit(frame, forecast="good", curves=True)
    steps = result.forecasters[0].events[0].reliability
    heights = [line.get_ydata() for axes in result.plot().axes for line in axes.lines]
    wanted = {float(f"{step.frequency:.5g}") for step in steps}
    assert len(wanted) > 5
    assert any(set(drawn) == wanted for drawn in heights)
    with pytest.raises(forecheck.InputError, match="no chart 9"):
        result.plot(9)
    pyplot.close("all")


def test_other_results_plot():
    for result in [
        forecheck.compare(RAIN, **BOTH),
        forecheck.attack("ks", pool=SMALL_POOL, days=30),
        forecheck.simulate("ks", pool=SMALL_POOL, days=30),
    ]:
        figure = result.plot()
        figure.canvas.draw()
        assert len(figure.axes) == result.to_html().count('role="img"')
        assert all(axes.lines for axes in figure.axes)
        pyplot.close(figure)


def test_a_copy_keeps_its_charts(frame):
    result = forecheck.audit(frame, forecast="good")
    drawn = len(result.plot().axes)
    assert len(pickle.loads(pickle.dumps(result)).plot().axes) == drawn > 0
    pyplot.close("all")


def test_charts_are_never_of_another_record(frame):
    forecast = frame.good.to_numpy(copy=True)
    result = forecheck.audit(forecast=forecast, outcome=frame.outcome)
    forecast[:] = frame.noisy
    with pytest.raises(forecheck.InputError, match="has changed"):
        result.to_html()


def test_report_replaces_only_a_report(tmp_path):
    for result in [forecheck.plan(base_rate=0.3, gain=0.05), forecheck.audit(RAIN)]:
        assert result.to_html(tmp_path / "a.html") == (tmp_path / "a.html").read_text()
    pd.DataFrame({"a": [1]}).to_csv(tmp_path / "data.csv")
    with pytest.raises(forecheck.InputError):
        result.to_html(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == ",a\n0,1\n"


def test_jobs_release_the_gil(tmp_path):
    """The job cannot end until this thread has run, since it waits for the pipe's other end."""
    os.mkfifo(tmp_path / "pipe")
    results = []
    job = threading.Thread(target=lambda: results.append(forecheck.score(tmp_path / "pipe")))
    job.start()
    (tmp_path / "pipe").write_text("forecast,outcome\n0.5,1\n")
    job.join()
    assert results[0].forecasters[0].scores.brier == 0.25


def test_ctrl_c_stops_a_job_and_leaves_python_usable():
    script = """
import forecheck
try:
    print("starting", flush=True)
    forecheck.simulate("knowledge", nature="iid(p=0.3)", trials=200_000_000)
except KeyboardInterrupt:
    print(forecheck.simulate("knowledge", nature="iid(p=0.3)", trials=7).trials)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == b"7\n"
        finally:
            child.kill()


def test_the_line_of_system_packages_is_whole():
    lists = [ROOT / "scripts" / "packages" / name for name in ("build.txt", "python.txt")]
    wanted = {package for file in lists for package in file.read_text().split()}
    for name in ("pyproject.toml", "docs/install.md"):
        (line,) = re.findall(r"sudo apt-get install (cmake .*)", (ROOT / name).read_text())
        assert set(line.split()) == wanted
