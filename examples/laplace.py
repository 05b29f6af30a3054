"""A forecaster for exec(): Laplace's rule of succession, for any number of outcomes.

forecheck simulate --check calibration --nature 'iid(p=0.3)' --trials 100 \
    --forecaster 'exec(command="python3 examples/laplace.py")'
"""

import json
import sys

counts: list[int] = []
for line in sys.stdin:
    request = json.loads(line)
    if request["day"] == 1:  # A new game.
        counts = [1] * request["classes"]
    else:
        counts[request["last"]] += 1
    print(json.dumps([count / sum(counts) for count in counts]), flush=True)
