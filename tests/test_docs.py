"""The manual cannot drift: its reference is generated, its links lead somewhere, and its examples run."""

import re
import runpy
import subprocess
import sys

import pytest

from support import ROOT

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def test_the_reference_is_todays():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run scripts/reference.py"


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "docs" in page.parts[-3:] and examples(page)], ids=lambda page: page.stem
)
def test_the_examples_of_a_page_run(page, tmp_path):
    for name in ("sample_data", "examples", "tests"):
        (tmp_path / name).symlink_to(ROOT / name)
    for language, code in examples(page):
        if "dask" in code:
            pytest.importorskip("distributed")
        # The tests already run inside `scripts/run`.
        command = (
            [sys.executable, "-c", code] if language == "python" else ["bash", "-ec", code.replace("scripts/run ", "")]
        )
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, code + done.stdout + done.stderr
