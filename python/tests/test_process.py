"""The package as a guest in someone's process: its signals, exit, locale and memory."""

import os
import pickle
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import forecheck
from conftest import BINARY, RAIN, flags_in, json_of, run

SLOW_LUA = 'lua(source="function forecast() for _ = 1, 4e7 do end return 0.5 end")'
SLOW_CHILD = 'exec(command="sleep 1000", timeout=1000)'


def python(script, *arguments, **options):
    return run([sys.executable, "-c", script], *arguments, timeout=120, **options)


def crowd(forecasters, events=3):
    rng = np.random.default_rng(3)
    return {
        "forecaster": np.repeat([f"f{i}" for i in range(forecasters)], events),
        "question": np.tile(np.arange(events), forecasters),
        "prob": rng.uniform(size=forecasters * events).round(2),
        "outcome": np.tile(np.arange(events) % 2, forecasters),
    }


@pytest.fixture
def crowd_file(tmp_path):
    def write(forecasters):
        table = crowd(forecasters)
        rows = [table, *zip(*table.values(), strict=True)]
        (tmp_path / "crowd.csv").write_text("".join(",".join(map(str, r)) + "\n" for r in rows))
        return tmp_path / "crowd.csv"

    return write


@pytest.mark.parametrize("forecaster", [SLOW_LUA, SLOW_CHILD])
def test_ctrl_c_stops_a_game_that_would_take_many_minutes(forecaster):
    script = """
import sys, forecheck
try:
    print("starting", flush=True)
    forecheck.simulate("ks", nature="iid(p=0.3)", forecaster=sys.argv[1], days=40_000, trials=2)
except KeyboardInterrupt:
    print(forecheck.simulate("ks", nature="iid(p=0.3)", trials=7).trials)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, forecaster],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == b"7\n"
        finally:
            child.kill()


def test_a_users_own_handler_decides_whether_a_job_stops():
    script = """
import os, signal, forecheck
signal.signal(signal.SIGINT, lambda *_: print("handled"))
def check(p, y):
    os.kill(os.getpid(), signal.SIGINT)
    return True
print(forecheck.simulate(check, nature="iid(p=0.3)", trials=2).passed)
"""
    assert python(script).stdout == "handled\nhandled\n2\n"


@pytest.mark.parametrize("player", ["'truth'", "lambda history: 0.5", repr(SLOW_LUA)])
def test_python_exits_cleanly_while_a_daemon_thread_plays(player):
    script = f"""
import atexit, threading, time
atexit.register(lambda: print(forecheck.plan(base_rate=0.3, gain=0.05).level))
import forecheck, numpy
def play():
    forecheck.simulate("ks", nature="iid(p=0.3)", forecaster={player}, trials=10**8)
thread = threading.Thread(target=play, daemon=True)
thread.start()
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)  # Time for the job to want the interpreter.
slow = SlowToGo()
time.sleep(0.3)
assert thread.is_alive()
"""
    done = python(script)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", "0.05\n")


# The second has a decimal point of two bytes.
@pytest.mark.parametrize("name", ["de_DE", "ps_AF"])
def test_the_locale_changes_nothing(name, tmp_path):
    subprocess.run(["localedef", "-i", name, "-f", "UTF-8", tmp_path / name], check=True)
    script = """
import locale, sys, forecheck
name, rain, cheater = sys.argv[1:]
locale.setlocale(locale.LC_ALL, name)
assert (locale.localeconv()["decimal_point"] == ".") == (name == "C")
game = {"rule": "brier < 0.2137", "nature": "iid(p=0.3)", "days": 30, "trials": 20}
lua = "function forecast() return 'B' < 'a' and tostring(0.5) == '0.5' and 0.25 or 1 end"
print(forecheck.plan(check="biased(alpha=0.1, beta=0.1)").to_dict())
print(forecheck.audit(rain).to_html())
print(forecheck.simulate(forecaster=f'lua(source="{lua}")', **game).to_dict())
child = 'exec(command="while read _; do echo 0.25; done")'
print(forecheck.simulate(forecaster=child, **game).to_dict())
forecheck.attack("ks", pool=["iid(p=0.2)", "iid(p=0.7)"], days=20, rounds=5, trials=9, out=cheater)
print(open(cheater).read(), forecheck.replay(cheater, rain).to_dict())
"""
    env = os.environ | {"LOCPATH": str(tmp_path), "PYTHONUTF8": "1"}
    plain, local = (python(script, n, RAIN, tmp_path / "c.json", env=env) for n in ("C", name))
    assert (plain.returncode, local.returncode) == (0, 0), plain.stderr + local.stderr
    assert local.stdout == plain.stdout


@pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")
def test_a_long_list_is_read_when_it_is_wanted(crowd_file):
    file = crowd_file(150)
    result = forecheck.compare(file, event="question", unordered=True)
    copy = pickle.loads(pickle.dumps(result))
    assert "pairs" not in vars(result)
    assert len(result.ranking) == 150
    pairs = json_of("compare", file, "--event", "question", "--unordered")["pairs"]
    assert result.to_dict()["pairs"] == pairs
    assert [(p.first, p.second, p.sd) for p in result.pairs] == [
        (p["first"], p["second"], p["sd"]) for p in pairs
    ]
    assert copy == result
    assert not hasattr(result, "no_such_key")


def test_running_out_of_memory_is_an_error(crowd_file):
    file = crowd_file(1000)  # Its pairs take over 100 MB.
    script = """
import resource, sys, forecheck
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 60_000_000,) * 2)
try:
    forecheck.compare(sys.argv[1], event="question", unordered=True, threads=1)
except MemoryError as error:
    print(error, forecheck.plan(base_rate=0.3, gain=0.05).level)
"""
    assert re.fullmatch(r"out of memory\n.* threads\. 0.05\n", python(script, file).stdout)
    words = ["compare", file, "--event", "question", "--unordered", "--json", "--threads", 1]
    done = run(["prlimit", "--as=100000000", *BINARY], *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: out of memory")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: forecheck.simulate("ks", nature="iid(p=0.3)", days=0), "^days is 0"),
        (lambda: forecheck.audit(RAIN, file_order=True, unordered=True), "unordered=True"),
        (lambda: forecheck.compare(RAIN, where="forecaster=expert"), 'forecaster="COL"'),
        (lambda: forecheck.plan(), "base_rate=0.3"),
        (lambda: forecheck.attack(), 'check="'),
        (lambda: forecheck.attack("ks", out="/no/such/folder"), "Give out another"),
        (lambda: forecheck.replay(RAIN, RAIN), "not a saved cheater"),
        (lambda: forecheck.simulate("ks(level=2)", nature="iid(p=0.3)"), "^check ks: the level"),
        (lambda: forecheck.score(RAIN).to_html("/no/such/folder"), r"Give to_html\(\) another"),
    ],
)
def test_errors_name_keywords(call, words):
    with pytest.raises(forecheck.InputError, match=words) as raised:
        call()
    assert flags_in(raised.value) == []


def test_the_search_for_flags_finds_them():
    assert flags_in(run(BINARY, "plan").stderr)[:2] == ["--base-rate", "--gain"]
    assert flags_in("Try:\n  forecheck audit a.csv --unordered") == []
