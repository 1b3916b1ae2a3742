"""Word files, written as the XML that Word saves."""

from io import BytesIO
from zipfile import ZipFile

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
SPACES = " ".join(
    f'xmlns:{prefix}="{address}"'
    for prefix, address in {
        "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
        "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
        "m": f"{OFFICE}/math",
        "o": "urn:schemas-microsoft-com:office:office",
        "v": "urn:schemas-microsoft-com:vml",
    }.items()
)
BOLD, RAISED = "<w:b/>", '<w:vertAlign w:val="superscript"/>'


def docx(*body, **parts):
    """Each further part, such as `styles`, is the XML inside its root."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", _relations({"officeDocument": "word/document.xml"}))
        archive.writestr("word/_rels/document.xml.rels", _relations({p: f"{p}.xml" for p in parts}))
        for name, xml in {"document": f"<w:body>{''.join(body)}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {SPACES}>{xml}</w:{name}>")
    return buffer.getvalue()


def _relations(targets):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{listed}</Relationships>'


def val(**settings):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in settings.items())


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*runs, look=""):
    written = "".join(one if one.startswith("<") else run(one) for one in runs)
    return f"<w:p><w:pPr>{look}</w:pPr>{written}</w:p>"


def style(key, name="", base="", paragraph="", look="", kind="paragraph"):
    inside = val(name=name or key) + val(basedOn=base) * bool(base)
    inside += f"<w:pPr>{paragraph}</w:pPr><w:rPr>{look}</w:rPr>"
    return f'<w:style w:type="{kind}" w:styleId="{key}">{inside}</w:style>'


def field(code, result=None, settings=""):
    def mark(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    code = code if code.startswith("<") else f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    shown = "" if result is None else mark("separate") + result
    return mark("begin", f"<w:ffData>{settings}</w:ffData>") + code + shown + mark("end")


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def cell(content, look=""):
    blocks = content if content.startswith(("<w:p>", "<w:tbl>")) else para(content)
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{blocks}</w:tc>"


def row(*cells, look=""):
    written = "".join(one if one.startswith(("<w:tc>", "<w:sdt>")) else cell(one) for one in cells)
    return f"<w:tr><w:trPr>{look}</w:trPr>{written}</w:tr>"


def table(*rows, look=""):
    written = "".join(one if isinstance(one, str) else row(*one) for one in rows)
    return f"<w:tbl><w:tblPr>{look}</w:tblPr>{written}</w:tbl>"


def note_mark(number=1, kind="footnote"):
    return f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>'


def note(text, number=1, kind="footnote"):
    return f'<w:{kind} w:id="{number}">{para(text)}</w:{kind}>'


def listed(depth=0, key=1):
    return f"<w:numPr>{val(ilvl=depth, numId=key)}</w:numPr>"


def level(depth, pattern, format="decimal", start=1, more=""):
    rules = val(start=start, numFmt=format, lvlText=pattern)
    return f'<w:lvl w:ilvl="{depth}">{rules}{more}</w:lvl>'


def numbering(*levels, second=""):
    """Two lists with the same rules. `second` overrides them for the list with the key 2."""
    rules = f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
    return rules + "".join(
        f'<w:num w:numId="{key}">{val(abstractNumId=0)}{own}</w:num>'
        for key, own in ((1, ""), (2, second))
    )
