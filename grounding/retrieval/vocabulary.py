"""How people word their queries, as `fold` spells it. Everyday words for legal ones are in synonyms.toml."""

import re

QUESTION_WORDS = re.compile(
    "是谁|是多少|什么是|怎么办|怎么样|为什么|是什么|是不是|能不能|可不可以|有没有|有哪些|什么样|什么|怎么|怎样|如何|哪些|哪个|哪里|哪种|哪一|"
    "是否|能否|可否|请问|如果|多少|应该|需要|可以|情况下|我们|吗|呢|啊|我(?!国)|谁|了(?![解结])"
)

# What stands before a name, or in place of one, when an article is cited.
LEAD_WORDS = re.compile(
    r"^(?:请问|请|帮我|我想|知道|了解|告诉我|解释一下|查询|查找|查一下|查看|查|搜索|找|看看|根据|依据|按照|依照|参照|适用|违反|关于|我国|现行|那么|和|与|及|以及)+"
)
SELF_NAME = re.compile(
    r"(?:本|该|此|这份|这个|上述)?(?:法|法律|条例|规定|办法|解释|合同|协议|agreement|contract|act)|(?:本|该|此|这).{1,4}"
)
KIND_OF_DOCUMENT = re.compile(
    r"(?:法|法典|条例|规定|办法|解释|细则|规则|合同|协议|章程|agreement|contract|act|lease|code)$"
)
# Two of these whose names share words are different laws: 劳动法 and 劳动合同法.
STATUTE_KINDS = ("法", "法典", "条例", "act", "code")
ENGLISH_NAME = re.compile(
    r"(?:\([a-z\d]+\))* (?:of|in|under) (?:the |this |our |my )?"
    r"(?P<name>[a-z\d' -]{0,80}?\b(?:agreement|contract|act|lease|code))\b"
)
