"""Rankings, crowds, markets and the bots."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import spearmanr

import forecheck
from conftest import REAL, ROOT, fewest_hits, most_hits, needs_real_records, reference

pytestmark = pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")

LONG = {"forecaster": "user", "event": "question", "unordered": True}


def tournament(rng, noises, answers, questions, secret=0.0):
    """Entrants with tastes for easy or hard questions. Only the first sees the secret."""
    news, hidden = rng.normal(0, 2, questions), rng.normal(0, secret, questions)
    outcomes = rng.uniform(size=questions) < expit(news + hidden)
    parts = []
    for user, (noise, count) in enumerate(zip(noises, answers, strict=True)):
        taste = np.exp(rng.normal(0, 0.6) * np.abs(news))
        picked = rng.choice(questions, count, replace=False, p=taste / taste.sum())
        belief = (news + hidden * (user == 0))[picked] + rng.normal(0, noise, count)
        part = {"user": f"u{user}", "question": picked, "p": expit(belief), "y": outcomes[picked]}
        parts.append(pd.DataFrame(part))
    return pd.concat(parts, ignore_index=True)


def ranks_of(result):
    return {place.name: place.rank for place in result.ranking}


def test_the_default_ranking_follows_skill_and_the_old_one_volume():
    rng = np.random.default_rng(1)
    noises, answers = rng.uniform(0.2, 1.2, 200), rng.integers(15, 401, 200)
    table = tournament(rng, noises, answers, 600)
    follows = {}
    for rule in [None, "charged", "mean", "peer", "peer_mean"]:
        ranks = ranks_of(forecheck.compare(table, rank=rule, against="u0", **LONG))
        ranks = [ranks[f"u{user}"] for user in range(200)]
        follows[rule] = spearmanr(ranks, noises)[0], -spearmanr(ranks, answers)[0]
    print(follows)
    # A rank correlation of 200 pairs has a standard error of at most 0.07.
    assert follows[None][0] > max(0.6, follows["mean"][0] + 0.2, follows["charged"][0] + 0.2)
    assert abs(follows[None][1]) < 0.35 < follows["charged"][1]


def test_adjusted_scores_solve_the_ridge_regression_and_ranges_cover_the_truth():
    rng = np.random.default_rng(2)
    noises = np.linspace(0.1, 2, 40)
    table = tournament(rng, noises, rng.integers(30, 300, 40), 400)
    ranking = forecheck.compare(table, **LONG).ranking
    scores = table.user.map({place.name: place.score for place in ranking})
    residuals = (table.p - table.y) ** 2 - scores
    residuals -= residuals.groupby(table.question).transform("mean")
    # At the solution, each one's residuals sum to one multiple of its effect.
    sums, own = residuals.groupby(table.user).sum(), scores.groupby(table.user).first()
    assert np.corrcoef(sums, own)[0, 1] == pytest.approx(1)
    covered = sum(p.rank_lower <= int(p.name[1:]) + 1 <= p.rank_upper for p in ranking)
    assert covered >= fewest_hits(0.95, 40)


def test_with_full_coverage_every_rule_keeps_the_order_of_the_scores():
    table = tournament(np.random.default_rng(3), np.linspace(0.2, 2, 8), [200] * 8, 200)
    by_score = ((table.p - table.y) ** 2).groupby(table.user).mean().sort_values()
    for rule in [None, "adjusted", "mean", "peer", "peer_mean", "relative", "charged"]:
        assert list(ranks_of(forecheck.compare(table, rank=rule, **LONG))) == list(by_score.index)


def test_a_random_entrant_does_not_unseat_an_expert_who_skips():
    rng = np.random.default_rng(4)
    table = tournament(rng, [0.1, *[1.2] * 7, 30], [700, *[1000] * 8], 1000)
    assert ranks_of(forecheck.compare(table, **LONG))["u0"] == 1
    assert ranks_of(forecheck.compare(table, rank="charged", **LONG))["u0"] > 1


@needs_real_records
def test_bots_would_win_forecastbench():
    result = forecheck.compare(
        REAL / "forecastbench" / "derived_joined.csv",
        forecaster="user_id",
        event="id,source,resolution_date",
        outcome="resolved_to",
        where="resolved=True",
        unordered=True,
        rank="peer_mean",
        decoys=True,
    )
    bots = {(bot.name, bot.rule): bot.rank for bot in result.decoys}
    assert bots["copier", "peer"] == bots["picker", "mean"] == 1
    assert {rank for (_, rule), rank in bots.items() if rule == "crowd"} == {None}
    assert "Which rule to use\n- " in str(result)
    known = reference("forecastbench")["by_forecaster"]
    assert {place.name: place.score for place in result.ranking} == pytest.approx(
        {name: one["peer"] for name, one in known.items()}
    )


@pytest.mark.parametrize("noise", [0.3, 1.5])
def test_no_bot_adds_to_the_crowd_and_an_insider_does(noise):
    rng = np.random.default_rng(5)
    trials = 40
    bots, insider = {}, 0
    for _ in range(trials):
        table = tournament(rng, [0.3, *[noise] * 11], [400, *rng.integers(50, 400, 11)], 500, 1.5)
        result = forecheck.compare(table, rank="crowd", decoys=True, against="u0", **LONG)
        insider += ranks_of(result)["u0"] == 1
        for bot in result.decoys:
            bots[bot.name] = bots.get(bot.name, 0) + (bot.rule == "crowd" and bot.rank is not None)
    print(bots, insider)
    assert len(bots) == 6 and max(bots.values()) <= most_hits(0.05, trials)
    assert insider >= fewest_hits(0.95, trials)


def test_the_crowd_is_the_others_median_as_it_then_stood():
    table = {
        "user": ["a", "b", "c", "d"],
        "question": [1, 1, 1, 1],
        "made": pd.to_datetime(["2025-01-01", "2025-01-02", "2025-01-03", "2025-01-04"]),
        "date": pd.to_datetime(["2025-02-01"] * 4),
        "p": [0.2, 0.4, 0.9, 0.5],
        "y": [1, 1, 1, 1],
    }
    options = {"forecaster": "user", "event": "question", "crowd": True}

    def crowds(**more):
        scores = [one.scores for one in forecheck.score(table, **options, **more).forecasters]
        return [s.baseline_skill and 1 - (s.brier / (1 - s.baseline_skill)) ** 0.5 for s in scores]

    assert crowds(issued="made", time="date") == pytest.approx([None, 0.2, 0.3, 0.4])
    assert crowds() == pytest.approx([0.5, 0.5, 0.4, 0.4])


def test_an_audit_and_the_ranking_agree_on_who_adds_to_the_crowd():
    path = ROOT / "examples" / "tournament.csv"
    audited = forecheck.audit(path, crowd=True, **LONG).forecasters
    ranks = ranks_of(forecheck.compare(path, rank="crowd", **LONG))
    assert [one.name for one in audited if one.knowledge.shown] == ["insider"]
    assert [name for name, rank in ranks.items() if rank] == ["insider"]


def test_a_minimum_of_answers_binds_the_bots_too():
    path = ROOT / "examples" / "tournament.csv"
    loose, strict = (forecheck.compare(path, min_rows=n, decoys=True, **LONG) for n in (1, 100))
    assert "visitor" in ranks_of(loose) and "visitor" not in ranks_of(strict)
    first, later = ({(b.name, b.rule): b.rank for b in one.decoys} for one in (loose, strict))
    assert first["lottery", "peer_mean"] == 1 < later["lottery", "peer_mean"]


@pytest.mark.parametrize("final", [False, True])
def test_the_best_set_keeps_the_best_and_drops_the_bad(final):
    rng = np.random.default_rng(6)
    trials, dropped = 100, 0
    for _ in range(trials):
        table = tournament(rng, [0.5, 0.5, 0.5, 6], [600] * 4, 600)
        best = forecheck.compare(table, final=final, **LONG).best_set
        dropped += not {"u0", "u1", "u2"} <= set(best)
        assert best and "u3" not in best
    assert dropped <= most_hits(0.05, trials)


def test_wins_in_a_circle_leave_nobody_in_the_best_set():
    rows = [
        {"user": user, "question": 400 * k + i, "p": 0.5 + lean * (i % 2 - 0.5), "y": i % 2}
        for k, pair in enumerate(["ab", "bc", "ca"])
        for user, lean in zip(pair, [0.8, 0], strict=True)
        for i in range(400)
    ]
    result = forecheck.compare(pd.DataFrame(rows), **LONG)
    assert sorted(pair.better for pair in result.pairs) == ["a", "b", "c"]
    assert result.best_set == []
    assert "Each of 3 loses to another" in str(result)
    assert not any(place.winner for place in result.ranking)


def test_a_large_field_is_ranked_alone_unless_one_is_named():
    table = tournament(np.random.default_rng(8), [0.2, *[1] * 1100], [60, *[10] * 1100], 60)
    alone = forecheck.compare(table, **LONG)
    assert (len(alone.ranking), alone.pairs, alone.best_set) == (1101, [], None)
    assert {pair.second for pair in forecheck.compare(table, against="u0", **LONG).pairs} == {"u0"}


def test_a_required_win_has_to_be_shown():
    table = tournament(np.random.default_rng(9), [0.2, 0.25, 4], [900] * 3, 900)
    unmet = forecheck.compare(table, require=["u0>u2", "u2>u0", "u0>u1"], **LONG).unmet
    assert [line.split("but ")[1] for line in unmet] == [
        "the reverse is shown.",
        "that is not shown.",
    ]


def test_scores_are_averaged_over_the_time_that_each_forecast_stood():
    table = {
        "question": [1, 1, 2],
        "made": [0, 3, 1],
        "close": [4, 4, 6],
        "p": [0.2, 0.6, 0.3],
        "y": [1, 1, 0],
    }
    options = {"event": "question", "issued": "made", "time": "close", "keep": "average"}
    brier = forecheck.score(table, **options).forecasters[0].scores.brier
    assert brier == pytest.approx((0.75 * 0.8**2 + 0.25 * 0.4**2 + 0.3**2) / 2)
    assert forecheck.audit(table, **options).verdicts_withheld


def bettor(rng, edge, noise, rows=2000):
    price, secret = rng.normal(0, 0.8, rows), rng.normal(0, edge, rows)
    return pd.DataFrame(
        {
            "date": pd.date_range("2020-01-01", periods=rows),
            "prob": expit(price + secret + rng.normal(0, noise, rows)),
            "odds": np.maximum(1.01, 1 / (1.05 * expit(price))),
            "won": rng.uniform(size=rows) < expit(price + secret),
        }
    )


def test_a_bettor_with_an_edge_adds_to_the_market_and_the_returns_are_right():
    bets = bettor(np.random.default_rng(10), 0.6, 0)
    (one,) = forecheck.audit(bets, baseline_odds="odds").forecasters
    assert one.knowledge.shown and not one.market.better.shown
    taken = bets[bets.prob * bets.odds > 1]
    returns = taken.won * taken.odds - 1
    kelly = (taken.prob * taken.odds - 1) / (taken.odds - 1)
    assert one.market.bets == len(taken)
    assert one.market.flat_profit == pytest.approx(returns.sum())
    assert one.market.kelly_log_growth == pytest.approx(np.log1p(kelly * returns).sum())


@pytest.mark.parametrize("noise", [0, 0.8])
def test_removing_the_margin_or_adding_noise_adds_nothing_to_the_market(noise):
    rng = np.random.default_rng(11)
    found = [
        forecheck.audit(bettor(rng, 0, noise), baseline_odds="odds").forecasters[0]
        for _ in range(30)
    ]
    assert sum(one.knowledge.shown for one in found) <= most_hits(0.05, 30)
    if noise:
        assert sum(one.market.better.shown for one in found) >= fewest_hits(0.95, 30)
