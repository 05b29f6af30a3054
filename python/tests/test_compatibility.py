"""All that any release promised still holds. Never edit a fixture to make this pass."""

from surface import ROOT, surface


def test_nothing_that_was_released_is_gone():
    releases = sorted((ROOT / "tests" / "fixtures").glob("release_*.txt"))
    assert releases
    today = surface()
    for release in releases:
        gone = [fact for fact in release.read_text().splitlines() if fact not in today]
        assert not gone, f"{release.name} promised:\n" + "\n".join(gone)
