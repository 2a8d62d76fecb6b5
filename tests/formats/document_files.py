"""Small Word and PDF files, written by hand."""

import zipfile
from xml.sax.saxutils import escape


def pdf(*pages):
    """A PDF with these lines of text on each page, or else a picture."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        text = "BT /F 10 Tf 12 TL 40 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        stream = text if lines else "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def word_file(path, body, prologue=""):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml", f'{prologue}<document xmlns="{namespace}"><body>{body}</body></document>'
        )
    return path


def paragraphs(*texts):
    return "".join(f"<p><r><t>{escape(text).replace(chr(10), '</t><br/><t>')}</t></r></p>" for text in texts)


def table(*rows):
    cells = ("".join(f"<tc>{paragraphs(cell)}</tc>" for cell in row) for row in rows)
    return f"<tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl>"
