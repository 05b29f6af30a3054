"""What the command shows on a terminal."""

import contextlib
import os
import pty
import re
import subprocess

import manual

EXAMPLE = [os.environ["FORECHECK_BINARY"], "audit", str(manual.ROOT / "examples" / "rain.csv")]


def on_terminal(**settings):
    screen, line = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | settings
    subprocess.run(EXAMPLE, stdout=line, env=environment, check=True)
    os.close(line)
    shown = b""
    with contextlib.suppress(OSError):  # Which is how a terminal ends.
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    return shown.decode().replace("\r\n", "\n")


def test_the_example_fits_one_screen_and_has_colour_only_where_it_is_wanted():
    piped = subprocess.check_output(EXAMPLE, text=True)
    assert len(piped.splitlines()) <= 25
    assert "\x1b" not in piped
    coloured = on_terminal()
    assert "\x1b[1;36mKNOWS SOMETHING\x1b[0m" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == piped
    assert on_terminal(NO_COLOR="1") == on_terminal(TERM="dumb") == piped
