"""What a reviewer can do to one part. Doing the same twice changes nothing more, so a page may safely resend it."""

from dataclasses import replace

from review.decisions.work import LIST_NUMBER, Part, Place, Work


def accept(work: Work, index: int) -> Work:
    return work.with_part(index, replace(work.parts[index], ruling="accepted"))


def edit(work: Work, index: int, text: str) -> Work:
    if not text.strip():
        return strike(work, index)
    part = work.parts[index]
    # The space around a part is not shown in its text box.
    text = part.text.replace(part.text.strip(), text.strip(), 1) if part.text.strip() else text.strip()
    return _with_line_restored(work.with_part(index, reworded(part, text)), index)


def reworded(part: Part, text: str) -> Part:
    if text == part.text:
        return part
    return replace(part, text=text, ruling="" if text == part.was else "edited")


def strike(work: Work, index: int) -> Work:
    """Leaves no half of a pair of bold marks behind, no empty bullet or table row, and no gap in a numbered list."""
    part = work.parts[index]
    left = "**" if part.in_answer and part.text.count("**") % 2 else ""
    left += "\n" if part.kind == "gap" and part.text.endswith("\n") else ""
    work = work.with_part(index, replace(reworded(part, left), cited=(), uncited=()))
    line = _line_of(work, index)
    if all(_says_nothing(work.parts[each]) for each in line):
        for each in line:
            work = work.with_part(each, replace(work.parts[each], text=""))
        work = _renumbered(work)
    return work


def undo(work: Work, index: int) -> Work:
    part = work.parts[index]
    return _with_line_restored(work.with_part(index, Part(part.kind, part.was, part.was, part.field)), index)


def cite(work: Work, index: int, place: Place) -> Work:
    part = work.parts[index]
    cited, uncited = (place, *_without(part.cited, place)), _without(part.uncited, place)
    return work.with_part(index, replace(part, cited=cited, uncited=uncited, ruling=part.ruling or "edited"))


def uncite(work: Work, index: int, place: Place) -> Work:
    part = work.parts[index]
    cited, uncited = _without(part.cited, place), (*_without(part.uncited, place), place)
    return work.with_part(index, replace(part, cited=cited, uncited=uncited, ruling=part.ruling or "edited"))


def unruled(work: Work) -> Work:
    """The same text and citations, for another signer to rule on."""
    return replace(work, parts=tuple(replace(part, ruling="") for part in work.parts))


def _without(places: tuple[Place, ...], place: Place) -> tuple[Place, ...]:
    return tuple(each for each in places if each != place)


def _says_nothing(part: Part) -> bool:
    return not part.is_lead_in if part.kind == "gap" and not part.is_changed else part.is_struck


def _line_of(work: Work, index: int) -> range:
    """The parts that were on one line with this one, in the answer as it came."""
    parts, first, last = work.parts, index, index
    if not parts[index].in_answer:
        return range(0)
    while parts[first - 1].in_answer and not parts[first - 1].was.endswith("\n"):
        first -= 1
    while last + 1 < len(parts) and parts[last + 1].in_answer and not parts[last].was.endswith("\n"):
        last += 1
    return range(first, last + 1)


def _with_line_restored(work: Work, index: int) -> Work:
    for each in _line_of(work, index):
        if (part := work.parts[each]).kind == "gap" and part.was and not part.text:
            work = _renumbered(work.with_part(each, replace(part, text=part.was)))
    return work


def _renumbered(work: Work) -> Work:
    """Each item of a numbered list moves up by as many as have been struck above it."""
    expected: dict[str, int] = {}
    struck: dict[str, int] = {}
    for index, part in enumerate(work.parts):
        if part.kind != "gap" or part.is_changed or not (mark := LIST_NUMBER.fullmatch(part.was)):
            continue
        indent, number = mark[1], int(mark[2])
        above = struck[indent] if expected.get(indent) == number else 0
        expected[indent], struck[indent] = number + 1, above + (not part.text)
        if part.text:
            work = work.with_part(index, replace(part, text=f"{indent}{number - above}{mark[3]}"))
    return work
