"""A function plays exactly as the built-in thing that it imitates."""

import functools

import numpy as np
import pytest

import forecheck
from conftest import BINARY, RAIN, json_of, run

GAME = {"nature": "iid(p=0.3)", "days": 30, "trials": 200}
POOL = ["iid(p=0.2)", "iid(p=0.5)", "iid(p=0.9)"]
RULE = "brier < 0.2013"


def low_brier(forecast, outcome):
    return np.mean((forecast - outcome) ** 2) < 0.2013


@pytest.mark.parametrize("threads", [None, 2])
def test_a_check_is_attacked_as_its_rule_is(threads):
    options = {"pool": POOL, "days": 30, "rounds": 20, "trials": 100, "threads": threads}
    ours = forecheck.attack(low_brier, **options)
    assert ours.natures == forecheck.attack(rule=RULE, **options).natures
    assert any(0 < nature.cheater < 1 for nature in ours.natures)
    assert ours.check == "python(name=low_brier)"


def test_a_check_is_audited_as_its_rule_is():
    ours = forecheck.audit(RAIN, rule=low_brier)
    assert ours == forecheck.audit(RAIN, rule=RULE)
    assert {one.checks[-1].passed for one in ours.forecasters} == {True, False}


def test_a_nature_plays_as_a_built_in_one():
    def alternating(history):
        return (0.2, 0.9)[len(history) % 2]

    ours = forecheck.simulate(rule="brier < 0.12", **GAME | {"nature": alternating})
    built_in = forecheck.simulate(rule="brier < 0.12", **GAME | {"nature": "periodic(p=[0.2,0.9])"})
    assert 0 < ours.passed == built_in.passed < ours.trials


def test_a_forecaster_sees_the_past_and_no_more():
    def echo(history, days):
        assert days == 30
        return history[-1] if len(history) else 0.5

    def is_echo(forecast, outcome):
        return forecast[0] == 0.5 and (forecast[1:] == outcome[:-1]).all()

    assert forecheck.simulate(is_echo, forecaster=echo, **GAME).pass_rate == 1
    assert forecheck.simulate(is_echo, forecaster="base_rate", **GAME).pass_rate == 0


def test_a_pool_may_mix_functions_that_share_a_name():
    pool = [lambda history: 0.2, "iid(p=0.5)", lambda history: 0.9]
    options = {"rule": RULE, "days": 20, "rounds": 5, "trials": 50}
    ours = forecheck.attack(pool=pool, **options)
    assert [nature.name for nature in ours.natures][::2] == [
        "python(name=lambda)",
        "python(name=lambda_2)",
    ]
    built_in = forecheck.attack(pool=POOL, **options)
    assert [one.honest for one in ours.natures] == [one.honest for one in built_in.natures]


def test_three_outcomes():
    def check(forecast, outcome, wanted):
        return forecast.shape == (10, 3) and (outcome == wanted).all()

    game = {"nature": lambda history: [0, 0, 1], "days": 10, "trials": 3}
    assert forecheck.simulate(functools.partial(check, wanted=2), **game).passed == 3


def test_coins_follow_the_seed_on_any_threads():
    def play(**options):
        return forecheck.simulate(
            lambda p, y, rng: rng.uniform() < p[0],
            forecaster=lambda history, rng: rng.uniform(),
            **GAME | {"days": 2, "trials": 2000} | options,
        )

    assert play(threads=1) == play(threads=2)
    assert len({play(seed=seed).passed for seed in range(4)}) > 1
    # By Hoeffding's inequality, correct code fails on under one seed in 10^9.
    assert abs(play().pass_rate - 0.5) < np.sqrt(np.log(2e9) / 4000)


def test_challenges_take_functions():
    def half(history):
        return 0.5

    ours = forecheck.challenge("diagonal", forecaster=half, tapes=4)
    script = 'lua(source="function forecast(history) return 0.5 end")'
    assert ours.sequences == forecheck.challenge("diagonal", forecaster=script, tapes=4).sequences


@pytest.mark.parametrize("threads", [1, 2])
def test_a_functions_own_error_comes_out(threads):
    with pytest.raises(ZeroDivisionError) as raised:
        forecheck.simulate(lambda p, y: 1 / 0, threads=threads, **GAME | {"trials": 5000})
    assert raised.traceback[-1].name == "<lambda>"


@pytest.mark.parametrize(
    ("players", "message"),
    [
        ({"check": lambda p, y: 0.03}, "returned float, not True or False"),
        ({"forecaster": lambda history: None}, "returned None"),
        ({"forecaster": lambda history: len(history) / 2}, "on day 4, .* 1.5 is not a probability"),
        ({"forecaster": lambda history: [0.2, 0.3, 0.5]}, "one number"),
        ({"nature": lambda history, rng: 0.5}, "has no coins"),
    ],
)
def test_bad_answers_are_refused(players, message):
    with pytest.raises(forecheck.InputError, match=message):
        forecheck.simulate(**{"check": "ks"} | GAME | players)


def test_a_saved_cheater_needs_its_check_only_to_be_judged(tmp_path):
    file = tmp_path / "cheater.json"
    forecheck.attack(low_brier, pool=POOL, days=30, rounds=5, trials=10, out=file)
    replayed = forecheck.replay(file, RAIN, functions=[low_brier])
    blocks = np.reshape([replayed.forecasts[:90], replayed.outcomes[:90]], (2, 3, 30))
    assert replayed.block_passed == list(map(low_brier, *blocks))
    assert '"low_brier" was not given' in run(BINARY, "replay", file, RAIN).stderr
    game = ["--check", "ks", "--nature", "iid(p=0.3)", "--days", 30]
    assert json_of("simulate", "--forecaster", f'cheater(file="{file}")', *game)["trials"] == 1000


def test_a_check_may_take_the_outcomes_first():
    def metric(y_true, y_prob):
        return set(y_true) <= {0, 1} and set(y_prob) == {0.3}

    assert forecheck.simulate(metric, **GAME).pass_rate == 1


def test_a_default_for_days_is_the_functions_own():
    def window(history, days=7):
        return days / 100

    played = forecheck.simulate(
        lambda p, y: all(p == 0.07), forecaster=window, **GAME | {"days": 3e1}
    )
    assert played.pass_rate == 1
