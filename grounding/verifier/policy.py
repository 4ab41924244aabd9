"""A project's settings for the verifier, as plain values that are checked before they are saved."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from core.bilingual import Bilingual
from grounding.verifier.catalogue import ALWAYS_ON, RULES
from grounding.verifier.expressions import ExpressionError, check_expression

DEFAULT_MIN_CONFIDENCE = 0.82

_MOST_ENTRIES = 500
_LONGEST_TEXT = 2000


class PolicyError(ValueError):
    def __init__(self, problems: dict[str, Bilingual]) -> None:
        super().__init__("; ".join(f"{name}: {problem.en}" for name, problem in problems.items()))
        self.problems = problems


@dataclass(frozen=True, slots=True)
class LogicPair:
    """`first` excludes or implies `second`; or, with `single`, `first` names a field that has one value."""

    relation: str
    first: str
    second: str = ""


@dataclass(frozen=True, slots=True)
class CustomRule:
    name: str
    hold_if: str  # a CEL expression
    message: str = ""


_LOGIC = (
    *(LogicPair("single", field) for field in ("生效", "签订日期", "合同总价", "effective date", "purchase price")),
    LogicPair("excludes", "合同有效", "合同无效"),
    LogicPair("excludes", "连带责任保证", "一般保证"),
    LogicPair("excludes", "提交仲裁", "向法院起诉"),
    LogicPair("excludes", "agreement is valid", "agreement is void"),
    LogicPair("implies", "合同解除", "合同终止"),
    LogicPair("implies", "合同生效", "合同成立"),
)


@dataclass(frozen=True, slots=True)
class Policy:
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    decay: float = 0.95
    min_similarity: float = 0.0
    source_numerals: bool = False
    sign_off_high_risk: bool = False
    spread_min_fields: int = 5
    spread_gap: float = 0.25
    spread_min_deviation: float = 0.03
    lopsided_ratio: float = 10.0
    lopsided_mentions: int = 30
    weights: Mapping[str, float] = dataclasses.field(default_factory=dict, hash=False)  # empty for the packaged ones
    disabled_rules: tuple[str, ...] = ()
    look_alike_terms: tuple[tuple[str, ...], ...] = ()
    operative_words: tuple[str, ...] = ()
    logic: tuple[LogicPair, ...] = _LOGIC
    custom_rules: tuple[CustomRule, ...] = ()

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Policy":
        """Settings that are left out keep their defaults. Raises PolicyError, naming every bad one."""
        if not isinstance(values, Mapping):
            raise PolicyError({"policy": Bilingual("应为 JSON 对象。", "Must be a JSON object.")})
        read, problems = {}, {}
        for name, value in values.items():
            try:
                read[name] = _READERS.get(name, _unknown)(value)
            except (_InvalidError, ExpressionError) as error:
                problems[name] = error.args[0]
        if problems:
            raise PolicyError(problems)
        return cls(**read)

    def to_dict(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in dataclasses.asdict(self).items()}


def _plain(value: Any) -> Any:
    return [_plain(each) for each in value] if isinstance(value, tuple) else value


class _InvalidError(Exception):
    def __init__(self, zh: str, en: str) -> None:
        super().__init__(Bilingual(zh, en))


def _unknown(_: Any) -> None:
    raise _InvalidError("没有这项设置。", "There is no such setting.")


def _share(value: Any) -> float:
    if not _is_number(value) or not 0 <= value <= 1:
        raise _InvalidError("应为 0 到 1 之间的数。", "Must be a number from 0 to 1.")
    return float(value)


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise _InvalidError("应为 true 或 false。", "Must be true or false.")
    return value


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9


def _ratio(value: Any) -> float:
    if not _is_number(value) or not (value == 0 or value > 1):
        raise _InvalidError("应为大于 1 的数，或用 0 关闭。", "Must be a number above 1, or 0 for off.")
    return float(value)


def _weights(value: Any) -> dict[str, float]:
    if not isinstance(value, Mapping) or not all(map(_is_number, value.values())):
        raise _InvalidError("应为信号名称到数值的对象。", "Must be an object of signal names and numbers.")
    return {_text(name): float(weight) for name, weight in value.items()}


def _count(value: Any) -> int:
    if not isinstance(value, int) or value < 2:
        raise _InvalidError("应为不小于 2 的整数。", "Must be a whole number, 2 or more.")
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > _LONGEST_TEXT:
        raise _InvalidError(
            f"每项应为 1 至 {_LONGEST_TEXT} 字的文本。", f"Each must be text of 1 to {_LONGEST_TEXT} characters."
        )
    return value.strip()


def _list_of(read: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def read_list(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) > _MOST_ENTRIES:
            raise _InvalidError(f"应为列表，最多 {_MOST_ENTRIES} 项。", f"Must be a list of at most {_MOST_ENTRIES}.")
        return tuple(map(read, value))

    return read_list


def _rule(value: Any) -> str:
    name = _text(value)
    if name not in RULES:
        raise _InvalidError(f"没有名为“{name}”的规则。", f'There is no rule "{name}".')
    if name in ALWAYS_ON:
        raise _InvalidError(f"规则“{name}”不能关闭。", f'The rule "{name}" cannot be switched off.')
    return name


def _terms(value: Any) -> tuple[str, ...]:
    terms = _list_of(_text)(value)
    if len(set(terms)) < 2:
        raise _InvalidError("每组至少要有两个不同的术语。", "Each set needs at least two different terms.")
    return terms


def _entry(value: Any, required: set[str], optional: set[str]) -> dict[str, str]:
    if not isinstance(value, Mapping) or not required <= set(value) <= required | optional:
        needed, allowed = ", ".join(sorted(required)), ", ".join(sorted(optional))
        raise _InvalidError(f"每项须有 {needed}，另可有 {allowed}。", f"Each needs {needed}, and may have {allowed}.")
    return {name: _text(text) for name, text in value.items() if name in required or text != ""}


def _logic_pair(value: Any) -> LogicPair:
    pair = LogicPair(**_entry(value, {"relation", "first"}, {"second"}))
    if pair.relation not in ("excludes", "implies", "single"):
        raise _InvalidError(
            "relation 应为 excludes、implies 或 single。", "relation must be excludes, implies or single."
        )
    if bool(pair.second) == (pair.relation == "single"):
        raise _InvalidError(
            "excludes 和 implies 须有 second，single 不能有。", "excludes and implies need second; single has none."
        )
    return pair


def _custom_rule(value: Any) -> CustomRule:
    rule = CustomRule(**_entry(value, {"name", "hold_if"}, {"message"}))
    check_expression(rule.hold_if)
    return rule


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("min_confidence", "decay", "min_similarity", "spread_gap", "spread_min_deviation"), _share),
    **dict.fromkeys(("source_numerals", "sign_off_high_risk"), _switch),
    **dict.fromkeys(("spread_min_fields", "lopsided_mentions"), _count),
    "lopsided_ratio": _ratio,
    "weights": _weights,
    "disabled_rules": _list_of(_rule),
    "look_alike_terms": _list_of(_terms),
    "operative_words": _list_of(_text),
    "logic": _list_of(_logic_pair),
    "custom_rules": _list_of(_custom_rule),
}

PRESETS = {
    "default": Policy(),
    "strict": Policy(min_similarity=0.75, source_numerals=True, sign_off_high_risk=True),
}
