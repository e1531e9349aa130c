"""The manual's examples run and print what it shows, its links resolve, and its API is whole."""

import ast
import inspect
import re
import shlex
import shutil
from functools import cache, reduce
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import lexage

ROOT = Path(__file__).parents[1]
README, API = ROOT / "README.md", ROOT / "docs" / "api.md"
GUIDES = sorted((ROOT / "docs" / "guides").glob("*.md"))
PAGES = [README, ROOT / "examples" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    return [token for token in tokens(page) if token.type in {"code_block", "fence"}]


def trimmed(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def run_commands(block, cli):
    """A block is commands and, after any blank line, all that the last of them prints."""
    commands, _, shown = block.content.partition("\n\n")
    for command in commands.splitlines():
        program, *arguments = shlex.split(command.removeprefix("uv run "), comments=True)
        assert program == "lexage", command
        result = cli(*arguments)
        assert result.code == 0, (command, result.err)
    if shown:
        assert trimmed(result.out) == trimmed(shown), command


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_readmes_first_example_prints_what_it_shows(cli, clone):
    first = blocks(README)[0]
    assert "\n\n" in first.content
    run_commands(first, cli)


@pytest.mark.parametrize("page", [*GUIDES, API], ids=name)
def test_examples_run_in_order_and_print_what_is_shown(page, cli, clone):
    assert blocks(page)
    names = {"__name__": "manual"}
    for block in blocks(page):
        if block.info == "python":
            exec(compile(block.content, f"{name(page)}:{block.map[0] + 1}", "exec"), names)
        else:
            run_commands(block, cli)


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [
        at.attrs.get("href") or at.attrs["src"]
        for at in inline
        if at.tag in {"a", "img"} and at.attrs
    ]


def anchors(page):
    """As GitHub makes them."""
    every = tokens(page)
    headings = [every[i + 1] for i, token in enumerate(every) if token.type == "heading_open"]
    texts = ("".join(child.content for child in heading.children) for heading in headings)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def targets(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            file = (page.parent / unquote(link.path)).resolve() if link.path else page
            yield file, unquote(link.fragment)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_and_anchors_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in targets(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in targets(README)} <= {README}


def api_entries():
    """Each row's name, such as `cdi.score` or `Space.load`, and any arguments that it shows."""
    reference = API.read_text("utf-8").partition("## Plots")[0]
    return re.findall(r"^\| `(\w[\w.]*)(\(.*?\))?` \|", reference, re.MULTILINE)


def test_the_api_reference_has_every_public_name():
    listed = {re.match(r"(cdi\.)?\w+", entry)[0] for entry, _ in api_entries()}
    assert listed == {*lexage.__all__, *(f"cdi.{entry}" for entry in lexage.cdi.__all__)}


def test_the_api_reference_shows_real_parameters_and_defaults():
    for entry, arguments in api_entries():
        if not arguments:
            continue
        real = inspect.signature(reduce(getattr, entry.split("."), lexage)).parameters
        call = ast.parse("f" + arguments.replace(", ...", ""), mode="eval").body
        required = [key for key, at in real.items() if at.default is at.empty]
        shown = [argument.id for argument in call.args]
        assert shown == required[: len(shown)], entry
        for keyword in call.keywords:
            assert real[keyword.arg].default == ast.literal_eval(keyword.value), entry
