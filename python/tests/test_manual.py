"""manual.py says how a page is tested."""

import re

import pytest

import manual


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.stem)
def test_page(page):
    faults = manual.faults(page)
    assert not faults, "\n".join(faults)


def test_the_readme_lists_every_page():
    readme, *pages = manual.PAGES
    listed = {manual.ROOT / link for link in manual.links_of(readme)}
    assert set(pages) - listed == set()


def test_the_tutorial_quotes_no_rate_that_its_output_does_not_show():
    page = manual.ROOT / "docs" / "tutorial.md"
    outputs = "".join(block.shown or "" for block in manual.blocks_of(page.read_text()))
    quoted, shown = (
        set(re.findall(r"(\d+)(?:\.\d+)?%", text)) for text in (manual.prose_of(page), outputs)
    )
    assert quoted - shown <= {"5", "95"}  # The level, and the confidence.


def quoting(language, command, shown):
    return f"```{language}\n{command}\n```\n\n```text\n{shown}\n```\n"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("```sh\ntrue\n```", "```sh\nfalse\ntrue\n```"),
        ("<!-- not run: it fails -->\n```sh\nfalse\n```", "- So:\n\n  ```sh\n  false\n  ```"),
        ("```python\nx = 1\n```\n```python\nx\n```", "```python\nx\n```\n```python\n1\n```"),
        ("```sh\nforecheck list checks\n```", "```text\nforecheck list checks\n```"),
        (quoting("sh", "echo a b c", "a ...\nc"), quoting("sh", "echo a b c", "c ... a")),
        (quoting("sh", "echo 0.17", "0.17"), quoting("sh", "echo 0.171", "0.17")),
        (quoting("python", "print(6 * 7)", "42"), quoting("python", "print(6 * 7)", "43")),
        (
            quoting("sh", "echo forecheck attack 62%", "attack 60%"),
            quoting("sh", "echo forecheck attack 70%", "attack 60%"),
        ),
        ("## The `--by` flag\n[it](#the---by-flag)", "## A flag\n[it](#the-flag)"),
        ("[itself](page.md)", "[another](other.md)"),
        ("`--time COL`", "`--times COL`"),
    ],
)
def test_a_wrong_page_is_caught(tmp_path, right, wrong):
    page = tmp_path / "page.md"
    page.write_text(right)
    assert manual.faults(page) == []
    page.write_text(wrong)
    assert manual.faults(page) != []
