"""Sums outcomes up, as data and as tables for a terminal."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from grounding.evaluation.baselines import THRESHOLDS
from grounding.evaluation.measuring import Outcome
from grounding.evaluation.statistics import Share, auc

Summary = dict[str, Any]

VERIFIER = "hcp"
_MOST_IDS_SHOWN = 20


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    gates = [VERIFIER, *(name for name in THRESHOLDS if all(name in each.baselines for each in outcomes))]
    wrong = [outcome for outcome in outcomes if not outcome.supported]
    right = [outcome for outcome in outcomes if outcome.supported]
    return {
        "cases": len(outcomes),
        "gates": {
            gate: {
                "caught": _held(wrong, gate),
                "wrongly_held": _held(right, gate),
                "auc": auc([_score(each, gate) for each in outcomes], [each.supported for each in outcomes]),
            }
            for gate in gates
        },
        "caught_by_kind": _by_kind(wrong, gates),
        "wrongly_held_by_kind": _by_kind(right, gates),
        "rules": _rule_counts(outcomes),
        "escaped": [outcome.id for outcome in wrong if not outcome.held],
        "wrongly_held": [outcome.id for outcome in right if outcome.held],
    }


def _score(outcome: Outcome, gate: str) -> float:
    return outcome.confidence if gate == VERIFIER else outcome.baselines[gate]


def _held(outcomes: Sequence[Outcome], gate: str) -> Summary:
    share = Share.of(each.held if gate == VERIFIER else _score(each, gate) < THRESHOLDS[gate] for each in outcomes)
    return {"held": share.count, "of": share.total, "interval": share.interval}


def _by_kind(outcomes: Sequence[Outcome], gates: Sequence[str]) -> Summary:
    return {
        kind: {gate: _held([each for each in outcomes if each.kind == kind], gate) for gate in gates}
        for kind in sorted({outcome.kind for outcome in outcomes})
    }


def _rule_counts(outcomes: Sequence[Outcome]) -> Summary:
    """How many answers each rule fired on, and on how many of those no other did."""
    fired = Counter((rule, each.supported) for each in outcomes for rule in each.rules)
    alone = Counter((rule, each.supported) for each in outcomes if len(each.rules) == 1 for rule in each.rules)
    return {
        rule: {
            "wrong": fired[rule, False],
            "wrong_alone": alone[rule, False],
            "right": fired[rule, True],
            "right_alone": alone[rule, True],
        }
        for rule in sorted({rule for rule, _ in fired}, key=lambda rule: (-fired[rule, False], rule))
    }


def as_text(summary: Summary) -> str:
    gates = [
        [_gate_name(gate), _with_interval(found["caught"]), _with_interval(found["wrongly_held"]), _auc(found["auc"])]
        for gate, found in summary["gates"].items()
    ]
    rules = [[rule, *counts.values()] for rule, counts in summary["rules"].items()]
    sections = [
        f"{summary['cases']} cases. Brackets give 95% intervals.",
        _table(["Gate", "Wrong answers caught", "Right answers held", "AUC"], gates),
        _kind_table("Wrong answers caught", summary["caught_by_kind"], list(summary["gates"])),
        _kind_table("Right answers held", summary["wrongly_held_by_kind"], list(summary["gates"])),
        _table(["Rule", "Fired on wrong", "alone", "Fired on right", "alone"], rules),
        _escaped(summary["escaped"]),
    ]
    return "\n\n".join(section for section in sections if section)


def _gate_name(gate: str) -> str:
    return gate if gate == VERIFIER else f"{gate} < {THRESHOLDS[gate]}"


def _kind_table(title: str, kinds: Summary, gates: list[str]) -> str:
    rows = [
        [kind, _with_interval(found[VERIFIER]), *(_percent(found[gate]) for gate in gates[1:])]
        for kind, found in kinds.items()
    ]
    return _table([title, *gates], rows)


def _table(headers: list[str], rows: list[list[Any]]) -> str:
    return str(tabulate(rows, headers, disable_numparse=True)) if rows else ""


def _percent(share: Summary) -> str:
    return f"{share['held'] / share['of']:6.1%}"


def _with_interval(share: Summary) -> str:
    if not share["of"]:
        return "no cases"
    low, high = share["interval"]
    return f"{_percent(share)} [{low:.0%}, {high:.0%}] {share['held']}/{share['of']}"


def _auc(area: float | None) -> str:
    return "needs both labels" if area is None else f"{area:.3f}"


def _escaped(ids: list[str]) -> str:
    more = f" and {len(ids) - _MOST_IDS_SHOWN} more (see --json)" if len(ids) > _MOST_IDS_SHOWN else ""
    return f"Wrong answers that passed: {', '.join(ids[:_MOST_IDS_SHOWN])}{more}" if ids else ""
