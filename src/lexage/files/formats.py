"""The running text of Markdown, HTML, Word, EPUB and PDF files. Libraries load when needed."""

import io
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.archives import read_archive
from lexage.files.decoding import read_text
from lexage.files.records import Reading

NOT_READ = "head script style template noscript svg math code nav footer select button rt".split()
BLOCKS = """
address article aside blockquote caption dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6
header hr li main ol p pre section summary table td th tr ul
""".split()
# A picture book has words on most pages. A scan may have them on a cover sheet.
PAGES_WITH_TEXT = 0.25

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\s*\n\w+\s*[:=].*?\n\1\s*\n", re.DOTALL)
_PRINTED_BY_BROWSER = re.compile(r"\d+[/.]\d+[/.]\d+,? \d+:\d\d.*|\w+://\S+ \d+/\d+")
_PDFIUM = threading.Lock()  # it is not thread-safe


class ScannedError(LexageError):
    """A PDF that has pictures of text."""


def _too_deep(place: object) -> LexageError:
    return LexageError(f"{place}: its parts are nested too deeply to read; save it as plain text")


def html_text(html: str, place: object = "the page") -> str:
    """Paragraphs parted by blank lines, without code, menus and footers."""
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(html.encode() or b" ", parser)
    # At its limit of 2,048 levels the parser stops, and would drop the rest in silence.
    for error in parser.error_log.filter_from_fatals():
        if "depth" in error.message:
            raise _too_deep(f"{place}, line {error.line}")
    if root is None:
        return ""
    for hidden in root.xpath("//*[@hidden]"):
        hidden.tag = NOT_READ[0]
    etree.strip_elements(root, *NOT_READ, with_tail=False)
    # Marks for the breaks that show, since those of the source do not.
    marks = dict.fromkeys(BLOCKS, "\u2029") | {"sup": " "}
    parts: list[str] = []
    for main in root.findall(".//main") or [root]:
        for event, element in etree.iterwalk(main, events=("start", "end")):
            if event == "start":
                parts += [
                    "\u2028" if element.tag == "br" else marks.get(element.tag, ""),
                    element.text or "",
                ]
            elif element is not main:
                parts += [marks.get(element.tag, ""), element.tail or ""]
    paragraphs = "".join(parts).split("\u2029")
    lines = ((" ".join(line.split()) for line in part.split("\u2028")) for part in paragraphs)
    return "\n\n".join(filter(None, ("\n".join(part).strip() for part in lines)))


def _html(path: Path, reading: Reading) -> str:
    return html_text(read_text(path, reading.encoding, reading.lang), path)


def _markdown(path: Path, reading: Reading) -> str:
    from markdown_it import MarkdownIt

    source = _FRONT_MATTER.sub("", read_text(path, reading.encoding, reading.lang))
    markdown = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable("table")
    tokens = markdown.parse(source)
    for token in tokens:
        if token.map and token.level >= limits.NESTING - 1:  # the parser skips what lies deeper
            raise _too_deep(f"{path}, line {token.map[0] + 1}")
    return html_text(markdown.renderer.render(tokens, markdown.options, {}), path)


@contextmanager
def _content(path: Path, kind: str, remedy: str) -> Iterator[bytes]:
    try:
        yield read_archive(path, limits.DOCUMENT_MEGABYTES)
    except LexageError, MemoryError:
        raise
    except Exception as error:  # each library has exceptions of its own
        raise LexageError(f"{path}: not a readable {kind}; {remedy}") from error


def _word(path: Path, _: Reading) -> str:
    """With tables and text boxes, and with tracked changes accepted."""
    import docx
    from docx.oxml.ns import qn
    from lxml import etree

    with _content(path, "Word file", "save it again as .docx, without a password") as content:
        body = docx.Document(io.BytesIO(content)).element.body
        etree.strip_elements(body, "{*}Fallback", qn("w:moveFrom"))  # each repeats other text
        paragraphs: dict[object, list[str]] = {}
        for run in body.iter(qn("w:r")):
            paragraphs.setdefault(next(run.iterancestors(qn("w:p")), None), []).append(run.text)
    return "\n\n".join(filter(None, ("".join(runs).strip() for runs in paragraphs.values())))


def _epub(path: Path, _: Reading) -> str:
    from fast_ebook import ITEM_DOCUMENT, epub

    with _content(path, "EPUB", "it is damaged or copy-protected") as content:
        book = epub.read_epub(content, {"ignore_ncx": True, "ignore_nav": True})
        items = (book.get_item_with_id(name) for name, is_linear in book.get_spine() if is_linear)
        chapters = (item for item in items if item and item.get_type() == ITEM_DOCUMENT)
        texts = [html_text(chapter.get_content().decode(), path) for chapter in chapters]
    return "\n\n".join(filter(None, texts))


def _pdf(path: Path, _: Reading) -> str:
    import pypdfium2

    pages: list[str] = []
    with (
        _content(path, "PDF", "it is damaged or needs a password") as content,
        _PDFIUM,
        pypdfium2.PdfDocument(content) as document,
    ):
        for page in document:
            if next(page.get_objects(), None):
                pages.append(page.get_textpage().get_text_range())
            page.close()
    # PDFium joins a broken word, and leaves one of these where the hyphen was.
    lines = [re.sub("[\x02\ufffe]", "-\n", page).strip().splitlines() for page in pages]
    texts = list(filter(None, map("\n".join, _without_margins(lines))))
    if len(texts) < PAGES_WITH_TEXT * len(pages):
        raise ScannedError(f"{path}: its pages are pictures, with no text to read; run OCR on it")
    return "\n".join(texts)


def _without_margins(pages: list[list[str]]) -> Iterator[list[str]]:
    """Page numbers, and the headers and footers that most pages repeat."""

    def wording(line: str) -> str:
        return re.sub(r"[\d\s–—-]+", "", line)

    repeats = Counter(key for lines in pages for key in set(map(wording, lines[:1] + lines[-1:])))

    def is_margin(line: str) -> bool:
        # A picture book repeats its refrain too, but that is a sentence.
        is_repeated = repeats[wording(line)] >= max(2, 0.4 * len(pages))
        return not wording(line) or (is_repeated and not re.search(r"""[.!?]["'”’]?\s*$""", line))

    for lines in pages:
        lines = [line for line in lines if not _PRINTED_BY_BROWSER.fullmatch(line.strip())]
        edges = (0, len(lines) - 1)
        yield [line for i, line in enumerate(lines) if not (i in edges and is_margin(line))]


def _unsupported(path: Path, _: Reading) -> str:
    raise LexageError(f"{path}: lexage cannot read {path.suffix} files; save it as .docx or .txt")


FORMAT_READERS: dict[str, Callable[[Path, Reading], str]] = {
    **dict.fromkeys((".md", ".markdown"), _markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    ".docx": _word,
    ".epub": _epub,
    ".pdf": _pdf,
    # Otherwise RTF's codes would be scored as words.
    **dict.fromkeys((".doc", ".odt", ".pages", ".rtf"), _unsupported),
}
