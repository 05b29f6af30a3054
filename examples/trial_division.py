"""A forecaster for exec() that passes the factoring check, on numbers of up to about 48 bits.

forecheck challenge factoring --bits 32 \
    --forecaster 'exec(command="python3 examples/trial_division.py")'
"""

import json
import sys
from collections import Counter


def gamma(number: int) -> str:
    return "0" * (number.bit_length() - 1) + f"{number:b}"


def answer_to(number: int) -> str:
    exponents: Counter[int] = Counter()
    divisor = 2
    while number > 1:
        if divisor * divisor > number:
            divisor = number
        if number % divisor == 0:
            exponents[divisor] += 1
            number //= divisor
        else:
            divisor += 1
    return "".join(gamma(p) + gamma(exponents[p]) for p in sorted(exponents, reverse=True))


seen = plan = ""
for line in sys.stdin:
    request = json.loads(line)
    if request["day"] == 1:  # A new game.
        seen = plan = ""
    else:
        seen += str(request["last"])
    if "1" in seen and len(seen) == 2 * seen.index("1") + 1:  # The question has just ended.
        plan = seen + answer_to(int(seen, 2))
    print(plan[len(seen)] if len(seen) < len(plan) else 0.5, flush=True)
