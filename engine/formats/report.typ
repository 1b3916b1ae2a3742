// Lays out the blocks of values.py. Typst shows a string as it is, so nothing here may eval one.
#let report = json(bytes(sys.inputs.document))
#let (accent, loss) = (rgb("#245c8f"), rgb("#a82a25"))
#let (faint, rule, tint) = (rgb("#59626c"), rgb("#d3d8de"), rgb("#f2f4f6"))
// Typst ships the Latin fonts. It skips a name that the machine lacks, and in the end tries every
// font there. These come first, since another could draw Chinese in its Japanese forms.
#let han = (
  ja: ("Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Yu Mincho"),
  ko: ("Noto Serif CJK KR", "Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"),
).at(report.language, default: (
  "Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "Microsoft YaHei", "WenQuanYi Micro Hei",
))
// Chinese has wide quotation marks and dashes at the same code points as the Latin ones.
#let latin = if report.language in ("zh", "ja") {
  (name: "Libertinus Serif", covers: "latin-in-cjk")
} else { "Libertinus Serif" }
#let others = (..han, "Libertinus Serif", "New Computer Modern Math")

#set document(title: report.title)
#set text(font: (latin, ..others), size: 11pt, lang: report.language, fill: rgb("#1e2227"))
#set par(leading: 0.75em)
#set page(paper: "a4", margin: (x: 2cm, y: 2.2cm), footer: context {
  set text(8pt, faint)
  grid(columns: (1fr, auto), gutter: 1em, report.imprint, counter(page).display("1 / 1", both: true))
})
#set list(spacing: 0.9em)
#show title: set text(18pt)
#show heading: set text(14pt)
#show heading: set block(above: 1.6em, below: 0.9em)
// Chinese has no italics, and what they mark must still stand apart from the facts.
#show emph: set text(faint)
#show link: set text(accent)
#show raw: set text(font: ("DejaVu Sans Mono", ..others), size: 8.5pt)

// Typst lets a long word run off the page. An empty box is a place to break that, unlike a
// zero-width space, does not end up in a copied address.
#let breaking(longest, body) = {
  let letter = "[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Hangul}\\p{Thai}\\p{Arabic}，。、：；]"
  show regex(letter + "{" + str(longest + 1) + ",}"): word => {
    word.text.clusters().chunks(4).map(chunk => chunk.join()).join(box())
  }
  body
}

#let draw-line(runs) = for run in runs {
  let place(number) = label("cite-" + str(number))
  if run.opens != none { link(place(run.opens), run.text) }
  else if run.address != "" { link(run.address, run.text) }
  else if run.entry != none [#strong(run.text)#place(run.entry)]
  else if run.bold { strong(run.text) }
  else if run.italic { emph(run.text) }
  else { text(run.text) }
}

#let draw-band(band) = {
  set text(9.5pt)
  let cell(runs) = breaking(int(sys.inputs.longest-word), draw-line(runs))
  table(
    columns: band.shares.map(share => share * 1fr),
    inset: (x: 4pt, y: 5pt),
    stroke: (x: none, y: 0.5pt + rule),
    fill: (_, row) => if row == 0 { tint },
    // Repeated on each page, a header that filled one would leave no room for the rows.
    table.header(
      repeat: band.rows.first().flatten().map(run => run.text.len()).sum(default: 0) < 600,
      ..band.rows.first().map(runs => strong(cell(runs))),
    ),
    ..band.rows.slice(1).join(default: ()).map(cell),
  )
}

#let draw-chart(bars) = block(breakable: bars.len() > 24, {
  set text(9.5pt)
  grid(columns: (18%, 52%, 30%), inset: (x: 4pt, y: 3pt), align: horizon, ..for bar in bars {
    if bar.series != "" { (grid.cell(colspan: 3, inset: (top: 8pt), strong(bar.series)),) }
    let shape = rect(width: bar.length * 100%, height: 9pt, fill: if bar.is_loss { loss } else { accent })
    (bar.period, align(left, move(dx: bar.left * 100%, shape)), draw-line(bar.figure))
  })
})

#let draw(blocks) = for one in blocks {
  if one.kind == "heading" { heading(one.text) }
  else if one.kind == "paragraph" { par(draw-line(one.runs)) }
  else if one.kind == "bullets" { list(..one.items.map(draw)) }
  else if one.kind == "table" { one.bands.map(draw-band).join() }
  else if one.kind == "chart" { draw-chart(one.bars) }
  else { block(width: 100%, fill: tint, inset: 8pt, raw(one.text, block: true)) }
}

#show: breaking.with(36)
#title()
#if sys.inputs.notice != "" { block(width: 100%, fill: tint, inset: 8pt, text(9pt, sys.inputs.notice)) }
#draw(report.blocks)
