"""Telling a real difference from the noise between two passes with the same settings."""

from collections.abc import Sequence
from typing import Any

from grounding.generation.evaluation.marking import Mark

ROWS = {
    "right": "Drafted right",
    "right_released": "Right, and stands",
    "wrong_released": "Wrong, yet stands",
    "held": "Held",
}
CONCLUSIONS = {
    "better": "The candidate is an improvement: its gain is larger than the noise, and no more wrong values stand.",
    "worse": "The candidate is worse: it loses more than the noise, or lets more wrong values stand.",
    "no_difference": "No improvement shown: the difference is within the noise.",
}


def tally(marks: Sequence[Mark]) -> dict[str, int]:
    return {
        "right": sum(mark.is_right for mark in marks),
        "right_released": sum(mark.is_right and mark.stands for mark in marks),
        "wrong_released": sum(mark.stands and not mark.is_right for mark in marks),
        "held": sum(not mark.stands for mark in marks),
    }


def summarise(first: Sequence[Mark], second: Sequence[Mark], candidate: Sequence[Mark] | None) -> dict[str, Any]:
    baselines = [tally(first), tally(second)]
    # Items that changed, and not the change in the total, in which two flips would hide each other.
    noise = sum(one != other for one, other in zip(first, second, strict=True))
    summary = {"items": len(first), "baseline": baselines, "noise": noise}
    summary["wrong"] = sorted({mark.item for mark in (*first, *second) if not mark.is_right})
    if candidate is None:
        return summary
    tried = tally(candidate)
    gain = tried["right_released"] - sum(each["right_released"] for each in baselines) / 2
    if tried["wrong_released"] > max(each["wrong_released"] for each in baselines) or gain < -noise:
        conclusion = "worse"
    else:
        conclusion = "better" if gain > noise else "no_difference"
    return summary | {"candidate": tried, "gain": gain, "conclusion": conclusion}


def as_text(summary: dict[str, Any]) -> str:
    passes = dict(zip(("Baseline 1", "Baseline 2"), summary["baseline"], strict=True))
    passes |= {"Candidate": summary["candidate"]} if "candidate" in summary else {}
    items = summary["items"]
    lines = [f"{f'{items} items':<20}" + "".join(f"{name:>14}" for name in passes)]
    for row, title in ROWS.items():
        cells = (f"{counts[row]} ({counts[row] / items:.0%})" for counts in passes.values())
        lines.append(f"{title:<20}" + "".join(f"{cell:>14}" for cell in cells))
    lines += ["", f"Noise: {summary['noise']} of {items} items changed between the two baseline passes."]
    if "candidate" in summary:
        lines.append(f"Gain: {summary['gain']:+g} right and standing. {CONCLUSIONS[summary['conclusion']]}")
    if summary["wrong"]:
        lines.append(f"Drafted wrong at baseline: {', '.join(summary['wrong'])}")
    return "\n".join(lines)
