"""Texts written for these tests, and documents that hold them."""

import io
import zipfile

EASY = (
    "Ben has a little dog. The dog's name is Pip. Pip likes to run in the park. "
    "One day Pip can't find his ball. He looks under the bed. He looks in the box. "
    '"Where is it?" says Ben. Mum finds it in the garden. Pip jumps up and down. '
    "Now they can all play. Then it is time to go home and eat."
)
MIDDLE = (
    "The physician commenced work at dawn, although the village was still asleep. Her first "
    "patient, a well-known farmer, didn't want to admit that his shoulder was troubling him. "
    '"It\'s nothing," he muttered—but the official notes said otherwise.\n\n'
    "She examined the fisherman's daughter next, and finally wrote a difficult letter to London "
    "about the fever that had flourished along the river since the floods. Nobody replied, so she "
    "purchased the medicine herself and carried it from door to door."
)
HARD = (
    "Phosphorylation of the receptor initiates a cascade whose amplitude depends upon the relative "
    "concentrations of competing kinases, and whose attenuation requires the later recruitment "
    "of inhibitory phosphatases. Although these mechanisms have been characterized extensively in "
    "cultured epithelia, their physiological significance remains controversial, principally "
    "because pharmacological inhibitors exhibit insufficient specificity to discriminate among "
    "homologous isoforms in the intact organism."
)
ITALIAN = (
    "Il gatto dorme sul tappeto rosso mentre la nonna prepara la cena. I bambini giocano in "
    "giardino con il cane, e nessuno vuole tornare a casa prima che faccia buio."
)


def docx_bytes(paragraphs):
    import docx

    document, stream = docx.Document(), io.BytesIO()
    for text in paragraphs:
        paragraph = document.add_paragraph(text[:7])  # Word cuts runs in the middle of words
        paragraph.add_run(text[7:]).bold = True
    document.save(stream)
    return stream.getvalue()


def epub_bytes(chapters, folder="OEBPS"):
    """The spine's order is the reverse of the files', and the contents page is in it."""
    names = [f"c{len(chapters) - i}" for i in range(len(chapters))]
    page = (
        '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml">'
        '<head><title/><script src="a.js"/></head><body>{}</body></html>'
    )
    item = '<item id="{0}" href="{0}.xhtml" media-type="application/xhtml+xml" {1}/>'
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container version="1.0" '
        'xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile '
        f'full-path="{folder}/book.opf" media-type="application/oebps-package+xml"/></rootfiles>'
        "</container>",
        f"{folder}/book.opf": '<package xmlns="http://www.idpf.org/2007/opf" version="3.0">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>T</dc:title></metadata>'
        f"<manifest>{''.join(item.format(name, '') for name in sorted(names))}"
        + item.format("nav", 'properties="nav"')
        + "</manifest><spine>"
        + "".join(f'<itemref idref="{name}"/>' for name in ["nav", *names])
        + "</spine></package>",
        f"{folder}/nav.xhtml": page.format("<nav><ol><li>Contents</li></ol></nav>"),
    }
    for name, text in sorted(zip(names, chapters, strict=True)):
        files[f"{folder}/{name}.xhtml"] = page.format(f"<p>{text}</p>")
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def pdf_bytes(pages, header=None, password=None):
    """Each page is a list of lines, or None for a picture."""
    from fpdf import FPDF
    from PIL import Image

    pdf = FPDF()
    pdf.core_fonts_encoding = "cp1252"
    pdf.set_font("Helvetica", size=11)
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for number, lines in enumerate(pages, 1):
        pdf.add_page()
        if lines is None:
            pdf.image(Image.new("L", (50, 50), 200))
        for line in [header, *lines, str(number)] if header else lines or []:
            pdf.cell(text=line, h=6, new_x="LMARGIN", new_y="NEXT")
    return bytes(pdf.output())
