"""The words and patterns, Chinese and English, by which legal text shows its structure.

They are matched against `characters.plain(text)`, so brackets, digits and colons are ASCII here.
"""

import re

HAN = "\u3400-\u9fff"
DIGITS = dict(zip("零〇○一二两三四五六七八九", (0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
DIGITS |= dict(zip("壹贰叁肆伍陆柒捌玖", range(1, 10), strict=True))
UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
ENGLISH_NUMBERS = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip
ENGLISH_ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth",
    "twentieth",
)  # fmt: skip

_NUMERAL = f"[{''.join(DIGITS)}{''.join(UNITS)}]"
_SMALL = "[一二三四五六七八九十]{1,3}"
_ZH_NUMBER = rf"(?:{_NUMERAL}(?: ?{_NUMERAL}){{0,9}}|\d{{1,4}}(?:\.\d{{1,3}}){{0,4}})"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6},? \d|[年月日天个份名人次件台套项号时分]"
_DOTTED = r"\d{1,4}(?:[.-]\d{1,4}){0,4}"
_EN_NUMBER = rf"(?:{_DOTTED}|[IVXLC]{{1,7}}|(?i:{'|'.join(ENGLISH_NUMBERS)}))"
_LETTER = r"(?P<letter>(?<=\d)(?:[A-Za-z]|[a-z]{2}(?<!st|nd|rd|th))(?:[-–]\d{1,2}(?!\d))?)?"  # § 210A, § 450e-1
_ARTICLE = rf"第 {{0,3}}(?P<number>{_ZH_NUMBER}){_LETTER} {{0,3}}条(?:\s{{0,4}}之\s?(?P<insertion>{_SMALL}|\d\d?))?"

# A label's style and its pattern; the first that matches wins.
LABELS = {
    "条": _ARTICLE,
    "division": rf"第 {{0,3}}(?P<number>{_ZH_NUMBER}) {{0,3}}(?P<unit>分编|部分|编|篇|章|节)",
    "annex": rf"附 ?[件录表] ?(?P<number>{_SMALL}|\d\d?|[A-Z])?(?=$|[\s:、.])",
    "exhibit": r"(?:EXHIBIT|SCHEDULE|ANNEX|APPENDIX|ATTACHMENT|Exhibit|Schedule|Annex|Appendix|Attachment)"
    rf" +\"?(?P<number>{_EN_NUMBER}|[A-Z])(?:-\d)?\"?(?=$|[\s:.–—-])",
    "part": r"(?P<unit>TITLE|PART|CHAPTER|SUBCHAPTER|Title|Part|Chapter|Subchapter)"
    rf" +(?P<number>{_EN_NUMBER}|[A-Z])(?=$|[\s:.–—-])",
    "§": rf"§ {{0,2}}(?P<number>{_DOTTED}){_LETTER}(?!\w)",
    "article": rf"(?:ARTICLE|Article) +(?P<number>{_EN_NUMBER}){_LETTER}(?![A-Za-z\d])",
    "section": rf"(?:SECTION|Section|SEC\.|Sec\.|CLAUSE|Clause|RULE|Rule|REGULATION|Regulation)"
    rf" +(?P<number>{_EN_NUMBER})"
    rf"{_LETTER}(?![A-Za-z\d])",
    "一、": rf"(?P<number>{_SMALL}) ?(?:、|\.(?!\d))",
    "(一)": rf"\( ?(?P<number>{_SMALL}) ?\)",
    "1.1": rf"(?P<number>[1-9]\d?(?:\.\d\d?){{1,4}})(?P<letter>[A-Z](?=\.? +[A-Z{HAN}]))?"
    rf"(?=\.?(?:\s|$)|[、【\"“{HAN}]|[A-Z][a-z])",
    "1.": r"(?P<number>\d{1,3})(?P<letter>[A-Z])? ?(?:、|\.(?!\d)|\.(?=\d{4}年))",
    "1": rf"(?P<number>[1-9]\d?)(?=[ \t]+(?!{_MONTH})[A-Z{HAN}])",
    "(1)": r"\( ?(?P<number>\d{1,2}) ?\)",
    "1)": r"(?P<number>\d{1,2})\)",
    "①": r"(?P<number>[①-⑳])",
    "(a)": r"\((?P<number>[ivx]{2,6}|[a-z]|aa|bb|cc|dd|ee|ff|gg|hh)\)",
    "(A)": r"\((?P<number>[IVX]{2,6}|[A-Z])\)",
    "a)": r"(?P<number>[ivx]{2,6}|[a-z])\)",
    "A)": r"(?P<number>[IVX]{2,6}|[A-Z])\)",
    "a.": rf"(?P<number>[ivx]{{2,6}}|[a-z])\.(?=\s|$|[{HAN}])",
    "A.": rf"(?P<number>[IVX]{{2,6}}|[A-Z])\.(?=\s(?![A-Z]\.)|$|[{HAN}])",
    "•": r"[•●○◦▪■◆‣·\uf000-\uf0ff]|[-*–](?= +[^\s\d])",
}
# Divisions and articles nest in this order, whatever order a document first shows them in.
RANKS = {
    "annex": 0, "exhibit": 0, "title": 1, "部分": 1, "编": 2, "篇": 2, "part": 2, "分编": 3, "章": 4, "chapter": 4,
    "节": 5, "subchapter": 5, "article": 6, "条": 7, "§": 7, "section": 7,
}  # fmt: skip

REFERENCES = (
    re.compile(_ARTICLE),
    re.compile(
        rf"(?:§§?|\b(?i:articles?|art\.|sections?|sec\.|clauses?|paragraphs?|rules?|regulations?))"
        rf" *(?P<number>{_EN_NUMBER})"
        rf"{_LETTER}(?![A-Za-z\d])"
    ),
    re.compile(rf"^\s*(?P<number>{_DOTTED}|{_SMALL}|[IVXLC]{{1,7}})(?:[.、]|\s|\(|$)"),
)

# What follows a number when the line only mentions a provision.
CERTAIN_REFERENCE_TAIL = re.compile(
    rf" ?(?:[的,;。)]|、 ?第|第{_ZH_NUMBER}[款项条章节]|第\("
    r"|[至到和与及或]者?第|以及第|之[规约]定|所[列称述指规约])"
    r"|(?:\([a-z\d]+\))*(?:[,;)]|\.? +(?:of|and|or|to|through|here[a-z]+|there[a-z]+|above|below|shall|is)\b)"
)
LIKELY_REFERENCE_TAIL = re.compile(r"[规约]定|[中至到和与及或等项款]|处[理罚]|执行|办理|\(| +[a-z]|\.$")
REFERENCE_VERB = re.compile("依照|按照|根据|依据|参照|违反本|适用本|参见|详见")
REFERENCE_LEAD = re.compile(
    r"(?:本法|法典|本条例|本办法|本解释|本规定|依照|按照|根据|依据|参照|违反|适用|参见|详见|[》、]"
    r"|\b(?:[Ss]ections?|[Aa]rticles?|[Cc]lauses?|[Pp]aragraphs?|[Ss]ubsections?|U\.S\.C\.|CFR)|§)$"
)
# A decimal that is a quantity, not a clause number.
QUANTITY_TAIL = re.compile(
    r" ?(?:[%‰倍万亿元米吨克升]|个月|小时|公[里斤顷]|平方|[年天日月][,。、;内以的]|[a-z]{1,2}\b(?<!to)(?<!a)(?<!in))"
)

SENTENCE_END = re.compile(r"(?:[。!?;:…]|(?<!\b[A-Z])(?<!\bNo)(?<!\bMr)\.)[\"'”’)\]」』]*$|[;,] +(?:and|or|and/or)$")
OPEN_ENDED = re.compile(
    r"(?:[,、(“《]|[a-z]-|\b(?:of|the|an?|and|or|to|in|by|for|with|that|any|such|as|at|on|from|not|shall|under))$"
)
SENTENCE_BREAK = re.compile(
    r"[。!?][”’)」]*\s*|(?<=[a-z)]{2})(?<!\b[A-Z][a-z]{2})(?<!Corp)(?<!Stat)\.[”\")]*\s+(?=[A-Z“\"](?!\.))"
)
INLINE_LABEL = re.compile(
    rf"。[”)]?\s*(?=第{_NUMERAL}+[条章节](?:之{_SMALL})?[ 【]|{_SMALL}、(?!{_NUMERAL})|\({_SMALL}\))"
    r"|\.(?<=[a-z)”\"]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)[”\"]? +"
    r"(?=(?:(?:Section|SECTION) )?[1-9]\d?(?:(?:\.\d\d?){1,3}\.?|\.) +(?:[A-Z]{3}|[A-Z][\w ,;/&’'-]{2,60}[a-z][.:] ))"
    rf"|[)】;] +(?=第{_NUMERAL}+条(?:之{_SMALL})? )"
    r"|WITNESSETH:? +(?=1\. )"
)
# Text that lost its line breaks runs a division's caption into what comes next.
RUN_ON_DIVISION = re.compile(
    rf"第{_NUMERAL}+(?:分?编|[章节]) +[{HAN}、 ]{{2,30}}? *(?=第{_NUMERAL}+(?:分?编|[章节条]) )"
)
LEADS_IN = re.compile(r"(?::[-–—]?|[—–]|如下。?|\bas follows\.?)$")
GOES_ON = re.compile(r";(?: +(?:and|or))?$")
AGREES_TO_ALL = re.compile(
    r"(?i:\bagree[sd]?(?: [a-z, ]{0,40})?(?:as follows)?[:.]-?$|^whereas:$)|(?:达成|订立|签订)[^,。]{0,12}[:。]$"
)
FIELD = re.compile(rf"[{HAN}()/ ]{{1,16}}:|[A-Z][A-Za-z ()/'’-]{{0,30}}:|[□☐☑☒]")
NOT_IN_CAPTION = re.compile(r"[。;!?,:_□☐☑☒$]")
NUMBER_SIGN = re.compile(r"\b(?:No|NO)\. (?=\d)")
MINOR_WORDS = frozenset({
    "a", "an", "and", "as", "at", "be", "by", "for", "from", "in", "not", "of", "on", "or", "the", "to", "upon",
    "with", "under", "without",
})  # fmt: skip

CONTENTS_TITLE = re.compile(r"(?:目 *[录次]|(?i:(?:table +of +)?contents|index)):?$")
PAGE_REFERENCE = re.compile(r"(?:(?:[.·…_] ?){4}|……|\t) *[(-]? ?(?:\d{1,4}|[ivx]{1,5}) ?[)-]?$")
UNNUMBERED_DIVISION = re.compile(rf"(?:附 *则|序 *言|总 *则|分 *则|[{HAN}]{{2,4}}(?<![主改汇选简新续])编)$")
CLOSING = re.compile(
    r"\(?(?:以下|本页)[^。\n]{0,12}无正文|\(下接签[署字章]页|IN WITNESS WHEREOF|In [Ww]itness [Ww]hereof"
)
OBLIGES = re.compile(r"应当|不得|有权|必须|\b(?:shall|must|will|may|is|are)\b")

TITLED_ARTICLE = re.compile(
    r"(?P<title>【?(?:《[^\n》]{2,80}》|[^\s,。:;]{1,78}(?:[法典则]|条例|规定|解释|意见|决定|批复|通知|[)》]))) ?"
    rf"(?=第{_ZH_NUMBER}条(?:之{_SMALL})?(?:[ :】]|$))"
)
CITING = re.compile("^(?:依照|按照|根据|依据|参照|违反|适用|参见|详见|见|本)")
LAW = re.compile(
    rf"《[^\n》]{{2,80}}》|[{HAN}、《》〈〉]{{2,60}}(?:法|法典|条例|实施细则|的解释|的规定)(?:\([^()\n]+\))?"
)
OPENS_TITLE = re.compile(r"关于[^\n。,:]*\n$")  # the first line of a title that runs to two
FILING = re.compile(r"(?i:exhibit|annex|attachment|schedule|ex-?\d)|附件")
TITLE = re.compile(
    r"(?:法|法典|条例|规定|办法|解释|细则|规则|决定|合同|协议|合同书|协议书|章程|通知|方案|报告|公告|状|函|意见|指南|说明|说明书|标准|规则)》?"
    r" ?(?:\([^()]*\))?$|(?i:\b(?:agreement|contract|act|lease|terms|policy|deed|nda)\b)"
)

ROLES = (
    "[甲乙丙丁戊]方|[买卖供需]方|(?:出租|承租|转租|出借|借款|贷款|保证|担保|抵押|抵押权|出质|质权|债权|债务|委托|受托|"
    "发包|承包|分包|出卖|买受|转让|受让|出让|许可|被许可|披露|接收|提供|中介|居间|采购|供货|供应|服务|托运|承运|定作|承揽|"
    "赠与|受赠|投保|被保险|保险|寄存|保管|投资|招标|中标|聘用|受聘)[人方]|用人单位|劳动者|供应商|原告|被告"
)
ENGLISH_ROLES = (
    "Party [A-D]|Landlord|Tenant|Lessor|Lessee|Buyer|Seller|Purchaser|Vendor|Supplier|Customer|Client|Provider|"
    "Borrower|Lender|Bank|Guarantor|Pledgor|Pledgee|Licensor|Licensee|Employer|Employee|Company|Contractor|"
    "Consultant|Distributor|Recipient|Discloser|Disclosing Party|Receiving Party"
)
COMPANY = re.compile(
    rf"[{HAN}A-Za-z()]{{2,40}}(?:公司|集[团團]|[银銀]行|[分支]行|事[务務]所|研究[院所]|大[学學]|[医醫]院|中心|合伙企业|委员会|厂|局)$"
    r"|\b(?i:inc|llc|llp|ltd|limited|corp|corporation|company|co|gmbh|plc|l\.p|n\.a|n\.v|s\.a|ag|bank|university)\b"
)
# A field that holds a company's name without making it a party.
NOT_A_ROLE = re.compile("开户|银行|地址|住所|名称|账|法院|仲裁|代表|代理|联系|抄送|主送|^[注附致]")
# Words that run up against a name in Chinese, which has no spaces to set it off.
BEFORE_NAME = re.compile(r".*(?:[由与向对将系是及的]|(?<!华)为|(?<=[司行方])和|根据|依据|按照|委托|收到|起诉)(?=.{4})")

NAMED_PAGE_NUMBER = (
    r"[-–—－] ?\d{1,4} ?[-–—－]|第 ?\d{1,4} ?页(?: ?[/,，]? ?共 ?\d{1,4} ?页)?|共 ?\d{1,4} ?页[ ,，]*第 ?\d{1,4} ?页"
    r"|(?:Page|PAGE) ?\d{1,4}(?: ?(?:of|OF|/) ?\d{1,4})?"
)
BLANK_NOTICE = re.compile(
    r"\W*(?:[此本]页(?:为|特意|故意|有意)?(?:空白|留白|留空)页?|空白页?"
    r"|(?i:(?:this page )?(?:is )?intentionally (?:left )?blank|blank(?: page)?))\W*"
)
ARTICLE_LABEL = re.compile(rf"第{_NUMERAL}+条(?:之{_SMALL})?")
ARTICLE_LABEL_BEGUN = re.compile(rf"第{_NUMERAL}+(?:条之?)?")
OPENS_ARTICLE = re.compile(rf"第{_NUMERAL}+[条章节]")
# Prefixes whose hyphen is the word's own, and not the typesetter's.
PREFIXES = frozenset({"non", "self", "co", "anti", "third", "cross", "post"})
