"""Uses an installed forecheck, with or without its extras. The scripts that try installs run it.

The record is simulated. mypy reads this file too, as a user of the package's types.
"""

import json
import subprocess
import sys
from importlib import metadata, resources, util
from pathlib import Path

import numpy as np

import forecheck

assert Path(forecheck.__file__).is_relative_to(sys.prefix)
assert forecheck.__version__ == metadata.version("forecheck")
assert all((resources.files("forecheck") / name).is_file() for name in ("py.typed", "_core.pyi"))

rng = np.random.default_rng(1)
p = rng.uniform(size=2000)
y = rng.uniform(size=2000) < p
result = forecheck.audit(forecast=p, outcome=y, file_order=True)
assert result.forecasters[0].knowledge.shown
assert "KNOWS SOMETHING" in repr(result)
assert 'role="img"' in result.to_html()

rows = "".join(f"{forecast},{outcome}\n".lower() for forecast, outcome in zip(p, y, strict=True))
Path("record.csv").write_text("forecast,outcome\n" + rows)
command = [str(Path(sys.prefix, "bin", "forecheck")), "audit", "--file-order", "--json"]
printed = json.loads(subprocess.check_output([*command, "record.csv"]))
assert printed["forecasters"] == result.to_dict()["forecasters"]

Path("record.parquet").write_bytes(b"PAR1\x15")
refused = subprocess.run([*command, "record.parquet"], capture_output=True, text=True, check=False)
assert refused.returncode == 2
assert ("[arrow]" in refused.stderr) == (util.find_spec("pyarrow") is None)

# Between them, these call every library in the wheel.
attack = forecheck.attack(lambda p, y: abs(p.mean() - y.mean()) < 0.3, pool="sequences", days=8)
assert attack.verdict == "gameable"
assert forecheck.simulate(rule="brier < 0.3", nature="iid(p=0.5)", trials=10).passed == 10
assert forecheck.challenge("factoring", number=8051).answer == ["83", "97"]
