"""Reads prompts and reports the way that a test needs to."""

import re


def key(prompt, words):
    """That of the first fact, figure or proposal which holds the words."""
    return re.search(rf"^\[(\w+)\] .*{re.escape(words)}", prompt, re.MULTILINE)[1]


def part(report, heading):
    return report.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def headings(report):
    return re.findall(r"^## (.*)", report, re.MULTILINE)


def uncited(text):
    return re.sub(r" ?\[\d+\]", "", text)


def rows(text):
    """Of its tables, without their citations."""
    lines = (line for line in uncited(text).splitlines() if re.match(r"\| (?!---)", line))
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
