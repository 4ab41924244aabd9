"""Makes whole lines of a page's strokes, and finds the sets of them that draw tables."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ingestion.reading import limits
from ingestion.reading.pdf.geometry import Fragment, Rule, in_rows

SNAP = 3.5  # points: nearer than this, two strokes are one


def merged(rules: list[Rule]) -> list[Rule]:
    """Tables are drawn in short strokes, and often twice."""
    lines: list[list[Rule]] = []
    for rule in sorted(rules):
        if lines and rule.at - lines[-1][0].at <= SNAP:
            lines[-1].append(rule)
        else:
            lines.append([rule])
    joined: list[Rule] = []
    for line in lines:
        first = len(joined)
        for rule in sorted(line, key=lambda rule: rule.start):
            if len(joined) > first and rule.start <= joined[-1].end + SNAP:
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
            else:
                joined.append(rule._replace(at=(line[0].at + line[-1].at) / 2))
    return joined


def implied_walls(horizontals: list[Rule], verticals: list[Rule], fragments: list[Fragment]) -> list[Rule]:
    """A table may have a rule under each row and only white space between its columns."""
    stacks = defaultdict(list)
    for rule in horizontals:
        if not any(
            rule.start - SNAP < wall.at < rule.end + SNAP and wall.start - SNAP < rule.at < wall.end + SNAP
            for wall in verticals
        ):
            stacks[round(rule.start / 8), round(rule.end / 8)].append(rule)
    walls = []
    for stack in (stack for stack in stacks.values() if len(stack) >= 4):
        bands = {
            (upper.at, lower.at): [
                f
                for f in fragments
                if upper.at < (f.top + f.bottom) / 2 < lower.at and upper.start < f.right and f.left < upper.end
            ]
            for upper, lower in pairwise(stack)
        }
        # A band of many rows is left to be read line by line, as a table with no rules.
        tabular = {edges: band for edges, band in bands.items() if _is_one_row(band)}
        if len(tabular) >= max(3, len(bands) / 2):
            gaps = _gaps([fragment for band in tabular.values() for fragment in band])
            walls += [Rule(gap, *edges) for gap in gaps for edges in tabular]
    return merged(walls)


def _is_one_row(band: list[Fragment]) -> bool:
    gaps = _gaps(band)
    return bool(gaps) and sum(row[0].right < gaps[0] < row[-1].left for row in in_rows(band)) <= 2


def _gaps(fragments: list[Fragment]) -> list[float]:
    gaps, reach = [], None
    for fragment in sorted(fragments, key=lambda fragment: fragment.left):
        if reach is not None and fragment.left - reach > fragment.size:
            gaps.append((reach + fragment.left) / 2)
        reach = max(fragment.right, reach or fragment.right)
    return gaps


def meshes(horizontals: list[Rule], verticals: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """Sets of rules that touch, smallest first, so that a page's frame comes after the tables inside it."""
    if len(verticals) > 10 * limits.TABLE_COLUMNS:
        return  # a drawing
    heights = [rule.at for rule in horizontals]
    found: list[tuple[set[int], list[Rule]]] = []
    for vertical in verticals:
        near = range(bisect_right(heights, vertical.start - SNAP), bisect_right(heights, vertical.end + SNAP))
        crossed = {i for i in near if horizontals[i].start - SNAP <= vertical.at <= horizontals[i].end + SNAP}
        if crossed:
            touching = [mesh for mesh in found if mesh[0] & crossed]
            found = [mesh for mesh in found if not mesh[0] & crossed]
            down = [vertical, *(rule for mesh in touching for rule in mesh[1])]
            found.append((crossed.union(*(mesh[0] for mesh in touching)), down))
    for crossed, down in sorted(found, key=lambda mesh: max(rule.end - rule.start for rule in mesh[1])):
        yield [horizontals[index] for index in crossed], down
