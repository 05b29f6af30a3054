"""A job gives the same result on a cluster: two worker processes, on loopback."""

import os
import signal

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import forecheck

SIMULATION = {"pool": "random_markov(count=5)", "days": 50, "trials": 37, "distance": 0.1}
ATTACK = {"pool": "random_markov(count=6)", "days": 40, "rounds": 20, "trials": 101}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address=None,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def regions(seed=5):
    """Edges that shrink from group to group, so that e-BH's threshold decides some of them."""
    rng = np.random.default_rng(seed)
    parts = []
    for i in range(12):
        p = 0.5 + rng.choice([-1, 1], 300) * 0.02 * i
        part = {"region": f"r{i:02}", "day": range(300), "model": p, "other": rng.uniform(size=300)}
        parts.append(pd.DataFrame(part | {"outcome": rng.uniform(size=300) < p}))
    return pd.concat(parts, ignore_index=True)


def test_simulate(client):
    options = SIMULATION | {"forecaster": "foster_vohra"}
    local = forecheck.simulate("kuiper", **options)
    spread = forecheck.simulate("kuiper", **options, client=client)
    assert spread.to_dict() == local.to_dict()
    assert repr(spread) == repr(local)
    assert forecheck.simulate("ks", nature="iid(p=0.5)", trials=1, client=client).trials == 1


def test_attack(client, tmp_path):
    def check(forecast, outcome):
        (tmp_path / str(os.getpid())).touch()
        return abs(forecast.mean() - outcome.mean()) < 0.08

    options = ATTACK | {"also_on": ["iid(p=0.1)", lambda history: 0.6]}
    spread = forecheck.attack(check, **options, client=client)
    assert len(list(tmp_path.iterdir())) == 3
    assert spread.to_dict() == forecheck.attack(check, **options).to_dict()


def test_audit_decides_all_groups_together(client, tmp_path):
    table = regions()
    table.to_parquet(tmp_path, partition_cols=["region"])
    options = {"forecast": ["model", "other"], "by": "region", "require": "knowledge"}
    spread = forecheck.audit(tmp_path, **options, curves=True, client=client)
    assert spread.to_dict() == forecheck.audit(table, **options, curves=True).to_dict()
    local = forecheck.audit(tmp_path, **options, curves=True)
    assert (repr(spread), spread.to_html()) == (repr(local), local.to_html())
    claims = [one.knowledge for one in spread.forecasters]
    assert any(claim.shown for claim in claims)
    assert any(claim.log_e > np.log(20) and not claim.shown for claim in claims)


@pytest.mark.filterwarnings("ignore::forecheck.ResultWarning")
def test_audit_of_untidy_groups(client, tmp_path):
    table = regions().astype({"outcome": float})
    table.loc[table.region == "r01", "outcome"] = np.nan
    table.loc[[1000, 2000], "outcome"] = np.nan
    table.loc[table.region == "r11", "model"] = 1 - table.model
    table.to_parquet(tmp_path, partition_cols=["region"])
    options = {"forecast": "model", "by": "region", "where": "region!=r00", "segment_size": 10}
    spread = forecheck.audit(tmp_path, **options, client=client)
    whole = forecheck.audit(table, **options)
    assert spread.to_dict() == forecheck.audit(tmp_path, **options).to_dict()
    assert (spread.forecasters, spread.outcome) == (whole.forecasters, whole.outcome)
    assert "inverted" in whole.warnings[-1]
    assert spread.warnings[-1] == whole.warnings[-1]
    assert any("region=r01" in warning and "Left out" in warning for warning in spread.warnings)


def test_a_trap_in_one_group_withholds_every_verdict(client, tmp_path):
    table = regions().drop(columns="day")
    table["when"] = pd.date_range("2000-01-01", periods=len(table))
    table.loc[3300:, "when"] = table["when"][3300:].to_numpy()[np.arange(300) * 7 % 300]
    table.to_parquet(tmp_path, partition_cols=["region"])
    with pytest.warns(forecheck.ResultWarning):
        result = forecheck.audit(tmp_path, forecast="model", by="region", client=client)
    assert "region=r11" in result.verdicts_withheld
    assert [one.knowledge.shown for one in result.forecasters] == [None] * 12


def test_errors_come_back(client, tmp_path):
    table = regions()
    table.loc[305, "model"] = 70
    table.to_parquet(tmp_path, partition_cols=["region"])
    with pytest.raises(forecheck.InputError, match='region=r01, row 6, column "model"'):
        forecheck.audit(tmp_path, forecast="model", by="region", client=client)
    with pytest.raises(forecheck.InputError, match="not stored apart"):
        forecheck.audit(table, forecast="model", by="region", client=client)


def test_a_worker_with_another_copy_of_a_file_is_refused(client, tmp_path, monkeypatch):
    for side, p in [("here", 0.3), ("there", 0.4)]:
        (tmp_path / side).mkdir()
        (tmp_path / side / "pool.txt").write_text(f"iid(p={p})\n")
    monkeypatch.chdir(tmp_path / "here")
    client.run(os.chdir, tmp_path / "there")
    with pytest.raises(forecheck.InputError, match="copy differs"):
        forecheck.simulate("ks", pool="pool.txt", days=10, client=client)


def test_a_worker_killed_mid_job(client, tmp_path):
    workers = set(client.run(os.getpid).values())
    calls = tmp_path / "calls"

    def check(forecast, outcome):
        if os.getpid() == min(workers):
            with calls.open("ab") as file:
                file.write(b".")
                if file.tell() == 60:  # It has finished a part, and is inside the next.
                    (tmp_path / "killed").touch()
                    os.kill(os.getpid(), signal.SIGKILL)
        return abs(forecast.mean() - outcome.mean()) < 0.05

    game = {"nature": "iid(p=0.3)", "days": 50, "trials": 800}
    spread = forecheck.simulate(check, **game, client=client)
    assert (tmp_path / "killed").exists()
    assert spread.to_dict() == forecheck.simulate(check, **game).to_dict()
