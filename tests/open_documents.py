"""Builds OpenDocument files from the XML of their bodies."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

_OASIS = ("office", "text", "style", "table", "form", "presentation", "svg", "fo", "chart")
_NAMES = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in _OASIS)
_NAMES += ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:xlink="urn:link"'


def zipped(parts):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def odf_part(inside):
    return f"<office:document {_NAMES}>{inside}</office:document>"


def open_document(body, styles="", kind="text", parts=()):
    content = odf_part(f"<office:body><office:{kind}>{body}</office:{kind}></office:body>")
    shared = odf_part(f"<office:styles>{styles}</office:styles>")
    return zipped({"content.xml": content, "styles.xml": shared, **dict(parts)})
