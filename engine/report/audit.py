"""Lays an audit out as Markdown: the tally, the bad references, then every sentence in order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from engine.audit.values import Reference, Standing
from engine.report.findings import Findings
from engine.report.writing import Pen, Report, plain
from engine.values import Claim, Verdict


@dataclass(frozen=True)
class Audit:
    findings: Findings
    references: tuple[Reference, ...]


def render_audit(audit: Audit) -> Report:
    pen = Pen(audit.findings)
    return pen.report(audit.findings.goal, _blocks(audit, pen))


def _blocks(audit: Audit, pen: Pen) -> Iterator[str]:
    findings = audit.findings
    claims = [claim for section in findings.sections for claim in section.claims]
    verdicts = Counter(claim.assessment.verdict for claim in claims)
    standings = Counter(reference.standing for reference in audit.references)
    yield f"## {pen.say('audit_summary')}"
    yield pen.say("audit_tally", total=len(claims), **{v.value: verdicts[v] for v in Verdict})
    if elsewhere := sum(claim.confirmed and bool(claim.assessment.reason) for claim in claims):
        yield pen.say("audit_elsewhere", count=elsewhere)
    counts = {standing.value: standings[standing] for standing in Standing}
    yield pen.say("audit_references", total=len(audit.references), **counts)
    for standing in (one for one in Standing if one not in (Standing.PENDING, Standing.READ)):
        bad = (r for r in audit.references if r.standing is standing)
        yield from pen.listed(f"{standing}_references", (_reference(r) for r in bad))
    for section in findings.sections:
        yield f"## {plain(section.topic)}"
        yield "\n".join(f"- {_sentence(claim, pen)}" for claim in section.claims)
    yield from pen.conflicts(claims)
    yield from pen.works(findings.works)
    listed = {one.location for one in audit.references if one.standing is not Standing.READ}
    unread = (f"{name}: {cause}" for name, cause in findings.unread if name not in listed)
    failed = (f"{section.topic}: {section.error}" for section in findings.sections if section.error)
    yield from pen.listed("unfinished", map(plain, [*unread, *failed, *findings.gaps]))
    yield from pen.listed("namesakes", map(plain, findings.left_out))
    yield from pen.sources()


def _reference(reference: Reference) -> str:
    where = f" ({reference.location})" * (reference.location not in reference.name)
    return plain(f"{reference.name}{where}: {reference.cause}")


def _sentence(claim: Claim, pen: Pen) -> str:
    assessment = claim.assessment
    why = pen.say("conflicted") if assessment.conflicts else plain(assessment.reason)
    lines = [f"**{pen.say(assessment.verdict)}**{f' ({why})' * bool(why)}: {plain(claim.text)}"]
    for evidence in assessment.evidence:
        quote = f"{plain(f'“{evidence.quote.excerpt}”')} {pen.cite([evidence.quote])}"
        lines.append(pen.say(evidence.stance, quote=quote))
    return "\n  - ".join(lines)
