"""Compiles and runs the CEL expressions of a policy's custom rules."""

from functools import lru_cache
from typing import Any

from core.bilingual import Bilingual

# An expression is tried on these facts before it is saved. They hold every name that it may use.
SAMPLE: dict[str, Any] = {
    "answer": "甲方应支付500元。",
    "question": "甲方应支付多少？",
    "risk": "high",
    "confidence": 0.9,
    "values": [{"kind": "money", "unit": "CNY", "amount": 500.0, "text": "500元"}],
    "parties": ["甲方"],
    "citations": [{"source": "合同", "article": "第一条", "quote": "甲方应支付500元。", "ocr": False}],
    "fields": {},
}
_NAMES = {*SAMPLE, "kind", "unit", "amount", "text", "source", "article", "quote", "ocr"}
_MACROS = ("all", "exists", "exists_one", "map", "filter")
_MOST_MACROS = 3  # each can multiply the work by the length of a list


class ExpressionError(Exception):
    """Its one argument says, in both languages, what is wrong."""


def check_expression(expression: str) -> None:
    tree, _ = _compiled(expression)
    calls = [node for node in tree.find_data("member_dot_arg") if node.children[1] in _MACROS]
    if len(calls) > _MOST_MACROS:
        problem = Bilingual("一条规则最多遍历 {most} 次列表。", "One rule may loop over at most {most} lists.")
        raise ExpressionError(problem.format(most=_MOST_MACROS))
    bound = {str(next(call.children[2].scan_values(bool))) for call in calls if len(call.children) > 2}
    names = {str(node.children[0]) for node in tree.find_data("ident")} - bound - set(SAMPLE)
    members = {
        str(node.children[1])
        for node in tree.find_data("member_dot")
        if [*node.children[0].scan_values(bool)] != ["fields"]
    }
    # `||` and `&&` can hide a misspelt name from a trial run, so names are checked apart.
    if unknown := sorted(names | (members - _NAMES)):
        raise ExpressionError(
            Bilingual("未知名称：{names}。", "Unknown name: {names}.").format(names=", ".join(unknown))
        )
    written = {str(word).strip("\"'") for word in tree.scan_values(bool)}
    holds(expression, {**SAMPLE, "fields": dict.fromkeys(written, "1")})


def holds(expression: str, facts: dict[str, Any]) -> bool:
    import celpy

    _, program = _compiled(expression)
    try:
        result = program.evaluate({name: celpy.json_to_cel(value) for name, value in facts.items()})
    except (celpy.CELEvalError, RecursionError) as error:
        problem = Bilingual("表达式无法求值：{cause}", "The expression cannot be evaluated: {cause}")
        raise ExpressionError(problem.format(cause=str(error.args[0]).split(" (in activation")[0][:200])) from error
    if not isinstance(result, bool | celpy.celtypes.BoolType):
        raise ExpressionError(Bilingual("表达式的结果应为 true 或 false。", "The expression must give true or false."))
    return bool(result)


@lru_cache(maxsize=1024)
def _compiled(expression: str) -> tuple[Any, Any]:
    import celpy  # a fifth of a second, which most policies never need

    environment = celpy.Environment()
    try:
        tree = environment.compile(expression)
    except celpy.CELParseError as error:
        problem = Bilingual(
            "表达式第 {column} 个字符处有语法错误。", "The expression has a syntax error at character {column}."
        )
        raise ExpressionError(problem.format(column=error.column or len(expression))) from error
    return tree, environment.program(tree)
