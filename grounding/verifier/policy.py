"""A project's settings for the verifier, as plain values that are checked before they are saved."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from core.bilingual import Bilingual
from grounding.verifier.catalogue import ALWAYS_ON, RULES
from grounding.verifier.expressions import ExpressionError, check_expression
from grounding.verifier.thresholds import DEFAULT_MIN_CONFIDENCE

_MOST_ENTRIES = 500
_LONGEST_TEXT = 2000
_LARGEST = 1e9


def _refusal(zh: str, en: str) -> Meta:
    """What to say of a value that msgspec refuses, since its own messages are in English only."""
    return Meta(extra={"problem": Bilingual(zh, en)})


def _list_refusal(zh: str, en: str) -> Meta:
    problem = Bilingual(
        f"应为列表，最多 {_MOST_ENTRIES} 项。{zh}文本应为 1 至 {_LONGEST_TEXT} 字。",
        f"Must be a list of at most {_MOST_ENTRIES}. {en} Text must have 1 to {_LONGEST_TEXT} characters.",
    )
    return Meta(max_length=_MOST_ENTRIES, extra={"problem": problem})


Text = Annotated[str, Meta(min_length=1, max_length=_LONGEST_TEXT)]
OptionalText = Annotated[str, Meta(max_length=_LONGEST_TEXT)]
Number = Annotated[float, Meta(gt=-_LARGEST, lt=_LARGEST)]
Share = Annotated[float, Meta(ge=0, le=1), _refusal("应为 0 到 1 之间的数。", "Must be a number from 0 to 1.")]
Switch = Annotated[bool, _refusal("应为 true 或 false。", "Must be true or false.")]
Count = Annotated[int, Meta(ge=2), _refusal("应为不小于 2 的整数。", "Must be a whole number, 2 or more.")]
_RATIO = ("应为大于 1 的数，或用 0 关闭。", "Must be a number above 1, or 0 for off.")
Ratio = Annotated[Number, _refusal(*_RATIO)]
Weights = Annotated[
    Mapping[Text, Number], _refusal("应为信号名称到数值的对象。", "Must be an object of signal names and numbers.")
]
Texts = Annotated[tuple[Text, ...], _list_refusal("每项应为文本。", "Each must be text.")]
TermSets = Annotated[tuple[Texts, ...], _list_refusal("每项应为一组术语。", "Each must be a list of terms.")]


class PolicyError(ValueError):
    def __init__(self, problems: dict[str, Bilingual]) -> None:
        super().__init__("; ".join(f"{name}: {problem.en}" for name, problem in problems.items()))
        self.problems = problems


class _InvalidError(Exception):
    def __init__(self, zh: str, en: str) -> None:
        super().__init__(Bilingual(zh, en))


class LogicPair(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`first` excludes or implies `second`; or, with `single`, `first` names a field that has one value."""

    relation: Literal["excludes", "implies", "single"]
    first: Text
    second: OptionalText = ""

    def __post_init__(self) -> None:
        if bool(self.second) == (self.relation == "single"):
            raise _InvalidError(
                "excludes 和 implies 须有 second，single 不能有。", "excludes and implies need second; single has none."
            )


class CustomRule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Text
    hold_if: Text  # a CEL expression
    message: OptionalText = ""

    def __post_init__(self) -> None:
        check_expression(self.hold_if)


LogicPairs = Annotated[
    tuple[LogicPair, ...],
    _list_refusal(
        "每项须有 first 和 relation（excludes、implies 或 single），另可有 second。",
        "Each needs first and relation (excludes, implies or single), and may have second.",
    ),
]
CustomRules = Annotated[
    tuple[CustomRule, ...],
    _list_refusal("每项须有 name 和 hold_if，另可有 message。", "Each needs name and hold_if, and may have message."),
]

_LOGIC = (
    *(LogicPair("single", field) for field in ("生效", "签订日期", "合同总价", "effective date", "purchase price")),
    LogicPair("excludes", "合同有效", "合同无效"),
    LogicPair("excludes", "连带责任保证", "一般保证"),
    LogicPair("excludes", "提交仲裁", "向法院起诉"),
    LogicPair("excludes", "agreement is valid", "agreement is void"),
    LogicPair("implies", "合同解除", "合同终止"),
    LogicPair("implies", "合同生效", "合同成立"),
)


@dataclasses.dataclass(frozen=True, slots=True)
class Policy:
    min_confidence: Share = DEFAULT_MIN_CONFIDENCE
    decay: Share = 0.95
    min_similarity: Share = 0.0
    source_numerals: Switch = False
    sign_off_high_risk: Switch = False
    spread_min_fields: Count = 5
    spread_gap: Share = 0.25
    spread_min_deviation: Share = 0.03
    lopsided_ratio: Ratio = 10.0
    lopsided_mentions: Count = 30
    weights: Weights = dataclasses.field(default_factory=dict, hash=False)  # empty for the packaged ones
    disabled_rules: Texts = ()
    look_alike_terms: TermSets = ()
    operative_words: Texts = ()
    logic: LogicPairs = _LOGIC
    custom_rules: CustomRules = ()

    def __post_init__(self) -> None:
        if self.lopsided_ratio != 0 and self.lopsided_ratio <= 1:
            raise _InvalidError(*_RATIO)
        if any(len(set(terms)) < 2 for terms in self.look_alike_terms):
            raise _InvalidError("每组至少要有两个不同的术语。", "Each set needs at least two different terms.")
        for name in self.disabled_rules:
            if name not in RULES:
                raise _InvalidError(f"没有名为“{name}”的规则。", f'There is no rule "{name}".')
            if name in ALWAYS_ON:
                raise _InvalidError(f"规则“{name}”不能关闭。", f'The rule "{name}" cannot be switched off.')

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Policy":
        """Settings that are left out keep their defaults. Raises PolicyError, naming every bad one."""
        if not isinstance(values, Mapping):
            raise PolicyError({"policy": Bilingual("应为 JSON 对象。", "Must be a JSON object.")})
        values = {name: _stripped(value) for name, value in values.items()}
        if problems := {name: problem for name, value in values.items() if (problem := _problem(name, value))}:
            raise PolicyError(problems)
        return msgspec.convert(values, cls)

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])


def _problem(name: str, value: Any) -> Bilingual | None:
    """Settings are tried one at a time, because msgspec stops at the first bad one."""
    if name not in Policy.__annotations__:
        return Bilingual("没有这项设置。", "There is no such setting.")
    problem: Bilingual | None = None
    try:
        msgspec.convert({name: value}, Policy)
    except msgspec.ValidationError:
        problem = Policy.__annotations__[name].__metadata__[-1].extra["problem"]
    except (_InvalidError, ExpressionError) as error:
        problem = error.args[0]
    return problem


def _stripped(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _stripped(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_stripped(each) for each in value]
    return value.strip() if isinstance(value, str) else value


PRESETS = {
    "default": Policy(),
    "strict": Policy(min_similarity=0.75, source_numerals=True, sign_off_high_risk=True),
}
