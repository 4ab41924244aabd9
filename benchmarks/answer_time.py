"""Fuzzes the answer parser and the language patterns for time: `python -m benchmarks.answer_time`.

Each input repeats a few awkward pieces up to a limit. The slowest are printed, in CPU seconds.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator

from grounding.verifier import Source
from grounding.verifier.answer.splitting import LONGEST_ANSWER, LONGEST_CLAIM, parse_answer
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.wordlists import load, pattern

PIECES = [
    *" \t\n*_`~|>#-[]()（）<《》“”\"'「:：,，;；.。1一万a甲§\\&\u200b",
    *("\r\n", "|---", "| a ", "- ", "1. ", "> ", "**", "[1]", "<b", "<think>", "```"),
    *("第1条", "第一", "根据", "按", "法", "合同", "规定", "建议", "可以", "有两点：", "（一）"),
    *("1,000", "1.000", "section 1, ", "one ", "the ", "who ", "if ", "A. "),
]
PATTERN_FILES = ("patterns", "markup", "answers", "assertions")
SHOWN = 4


def awkward_texts(count: int, length: int) -> Iterator[str]:
    chance = random.Random(0)
    units = [*PIECES, *("".join(chance.choices(PIECES, k=chance.randint(2, 4))) for _ in range(count))]
    for unit in units:
        yield (chance.choice(PIECES) + unit * (length // len(unit)))[: length - 1] + "x"


def slowest(read: Callable[[str], object], texts: Iterator[str]) -> list[tuple[float, str]]:
    times = []
    for text in texts:
        start = time.process_time()
        read(text)
        times.append((round(time.process_time() - start, 3), text[:24]))
    return sorted(times, reverse=True)[:SHOWN]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="random inputs for each reader")
    count = parser.parse_args().count
    parse_answer("建议先联系对方。")
    readers: dict[str, tuple[Callable[[str], object], int]] = {
        "answer": (parse_answer, LONGEST_ANSWER),
        "short answer": (parse_answer, LONGEST_CLAIM // 5),
        "long sentence": (parse_answer, LONGEST_CLAIM),
        "tokens": (ParsedText, LONGEST_CLAIM),
        "source": (lambda text: Source.from_text("source", text).sentences, LONGEST_ANSWER // 2),
    }
    for name, (read, length) in readers.items():
        print(name, slowest(read, awkward_texts(count, length)), flush=True)
    searches = [
        (slowest(pattern(name, file).findall, awkward_texts(0, LONGEST_CLAIM))[0], name)
        for file in PATTERN_FILES
        for name in load(file)
    ]
    print("patterns", sorted(searches, reverse=True)[: 3 * SHOWN])


if __name__ == "__main__":
    main()
