"""The manual's examples run, its links lead somewhere, and its references are complete."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import khabar
from khabar.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
GUIDES = ["guides/editor", "guides/researcher", "guides/developer", "urdu-quick-start"]
RUN = [*GUIDES, "topics", "stories", "digest", "corrections", "python"]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)

# A shell line or a Python block is left out if it sets up, runs until Ctrl-C, or names a file, server or device of the
# reader's own.
SETUP = re.compile(r"(\.venv/bin/)?(make|pip|git|cd|source|python3? -m venv|khabar serve)\b")
READERS_OWN = re.compile(r"""(^|[\s"])(news|monday|tuesday)\.(csv|xlsx|docx)\b|://|--ray|ray=|cuda""")


def examples(page):
    for language, code in FENCE.findall(page.read_text("utf-8")):
        if language == "sh":
            lines = code.replace("\\\n", " ").splitlines()
            commands = [shlex.join(words) for line in lines if (words := shlex.split(line, comments=True))]
            yield from (("sh", line) for line in commands if not SETUP.match(line) and not READERS_OWN.search(line))
        elif language == "python" and not READERS_OWN.search(code):
            yield language, code


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in RUN)])
def test_the_examples_run(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    blocks = list(examples(ROOT / page))
    assert blocks
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(compile(code, page, "exec"), names)
        else:
            program, *arguments = shlex.split(code)
            assert Path(program).name == "khabar", code
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0, f"{code}\n{result.output}"


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_resolves():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("name", ["commands", "python"])
def test_a_generated_reference_is_current(name):
    script = runpy.run_path(str(ROOT / "docs" / f"{name}.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), f"run python docs/{name}.py"


def test_the_python_reference_has_every_public_name():
    assert set(khabar.__all__) <= set(re.findall(r"^### `(\w+)`", prose(ROOT / "docs" / "python.md"), re.M))
