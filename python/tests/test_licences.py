"""The wheel's check of licences, on a stand-in for an unpacked wheel."""

import shutil
import sys

import pytest

from conftest import ROOT, run


def describe(folder, library, licence=None):
    """`licence` replaces the one that the project lists for GMP."""
    shutil.copy(ROOT / "packaging" / "describe_wheel.py", folder)
    listed = (ROOT / "packaging" / "licences.toml").read_text()
    replaced = f'[bundled]\nlibgmp = "{licence}"\n[headers]\n'
    (folder / "licences.toml").write_text(replaced if licence else listed)
    (folder / "forecheck.libs").mkdir()
    (folder / "forecheck.libs" / library).touch()
    (folder / "forecheck.dist-info" / "licenses").mkdir(parents=True)
    (folder / "forecheck.dist-info" / "METADATA").write_text("License-Expression: MIT\n")
    return run([sys.executable], folder / "describe_wheel.py", folder)


@pytest.mark.parametrize(
    "licence",
    [
        "GPL-2.0-or-later",
        "AGPL-3.0-only",
        "MIT AND GPL-3.0-only",
        "(GPL-2.0-only OR GPL-3.0-only)",
        "GPL-3.0-or-later WITH Autoconf-exception-3.0",
    ],
)
def test_a_gpl_library_is_refused(tmp_path, licence):
    done = describe(tmp_path, "libgmp-0123abcd.so.10", licence)
    assert done.returncode == 1
    assert f"may not hold libgmp.so.10, under {licence}" in done.stderr


def test_a_library_of_unknown_licence_is_refused(tmp_path):
    done = describe(tmp_path, "libreadline-0123abcd.so.8")
    assert done.returncode == 1
    assert "holds libreadline.so.8; name its licence" in done.stderr


@pytest.mark.parametrize(
    ("library", "licence"),
    [
        ("libecm-0123abcd.so.1", "LGPL-3.0-or-later"),
        ("libgmp-0123abcd.so.10", "(LGPL-3.0-or-later OR GPL-2.0-or-later)"),
        ("libgfortran-0123abcd.so.5", "GPL-3.0-or-later WITH GCC-exception-3.1"),
    ],
)
def test_the_lgpl_and_gccs_runtime_are_allowed(tmp_path, library, licence):
    done = describe(tmp_path, library)
    assert done.returncode == 0, done.stderr
    assert licence in (tmp_path / "forecheck.dist-info" / "METADATA").read_text()
