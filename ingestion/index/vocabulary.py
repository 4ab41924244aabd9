"""Words that the index treats specially, as `fold` spells them."""

import re

STATE_PREFIX = "中华人民共和国"
HANZI = "〇\u3400-\u9fff\U00020000-\U0003ffff"

# "No" and "not" are kept, since they change what a provision says.
ENGLISH_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an and are as at be been by can could did do does for from had has have how i if in into is it its me my
        of on or our s shall should so such than that the their them there these they this those to us was we were
        what when where which who whom whose why will with would you your""",
    )
)

# A line that names a law, as where one law ends and the next begins in a compilation.
LAW_TITLE = re.compile(
    r"[《\[]?[^,。:;!?]{1,80}(?:法|法典|条例|规定|解释|细则|规则|决定|批复|纪要|意见|通知)》?(?:\([^()]{1,20}\))?[》\]]?"
)
