"""Measures the checking of memos: `python -m benchmarks.checking SHARED MEMOS [--show]`.

Each file in MEMOS opens with a line of its sources' paths under SHARED. In the rest, `{kind|right|wrong}` plants an
error. A memo is checked twice: with every right wording, for false comments, and with every wrong one.
"""

import argparse
import re
import time
from collections import Counter
from pathlib import Path

from grounding.evaluation.cases import Corpora
from grounding.memos.checking.checker import check_statement
from grounding.memos.checking.comments import Comment, Report
from grounding.memos.checking.statements import Memo
from grounding.memos.checking.titles import MISSING_LAW
from grounding.verifier import PRESETS, Corpus
from ingestion.reading import read_text

PLANT = re.compile(r"\{(?P<kind>\w+)\|(?P<right>[^|]*)\|(?P<wrong>[^}]*)\}")


def written(template: str, wording: str) -> tuple[str, list[tuple[str, int, int]]]:
    text, plants, position = "", [], 0
    for match in PLANT.finditer(template):
        text += template[position : match.start()]
        plants.append((match["kind"], len(text), len(text) + len(match[wording])))
        text, position = text + match[wording], match.end()
    return text + template[position:], plants


def comments_on(text: str, corpus: Corpus) -> list[Comment]:
    memo, report = Memo(read_text(text)), Report()
    for statement in memo.statements:
        check_statement(memo, statement, corpus, PRESETS["default"], report)
    return report.problems


def measure(template: str, corpus: Corpus, tally: Counter[str], show: bool) -> None:
    for wording in ("right", "wrong"):
        text, plants = written(template, wording)
        plants = plants if wording == "wrong" else []
        comments = comments_on(text, corpus)
        tally["characters"] += len(text)
        for kind, start, end in plants:
            is_found = any(each.start < end and start < each.end for each in comments)
            tally.update([f"planted {kind}", *[f"found {kind}"] * is_found])
            if show and not is_found:
                print(f"  missed {kind}: {text[max(0, start - 40) : start]}[{text[start:end]}]{text[end : end + 40]}")
        # That a law is not among the sources is true, and no false comment.
        for each in (each for each in comments if each.rule != MISSING_LAW):
            if not any(each.start < end and start < each.end for _, start, end in plants):
                tally["false"] += 1
                if show:
                    before, after = text[max(0, each.start - 40) : each.start], text[each.end : each.end + 30]
                    print(f"  false ({wording}): {before}[{each.words}]{after} => {each.text('en')[:200]!r}")


def summary(tally: Counter[str]) -> str:
    kinds = [key.removeprefix("planted ") for key in sorted(tally) if key.startswith("planted ")]
    found = ", ".join(f"{kind} {tally[f'found {kind}']} of {tally[f'planted {kind}']}" for kind in kinds)
    rate = 1000 * tally["false"] / tally["characters"]
    return (
        f"found: {found}; {tally['false']} false comments in {tally['characters']:,} characters ({rate:.2f} a thousand)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("memos", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss and each false comment")
    arguments = parser.parse_args()
    corpora, tally, started = Corpora(arguments.shared), Counter[str](), time.process_time()
    for path in sorted(arguments.memos.glob("*.txt")):
        sources, _, template = path.read_text(encoding="utf-8").partition("\n")
        measure(template, corpora.of_files(tuple(sources.split())), tally, arguments.show)
    print(f"{summary(tally)}; {time.process_time() - started:.1f} s of processor time")


if __name__ == "__main__":
    main()
