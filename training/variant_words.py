"""The words by which code makes new right and wrong claims out of written ones."""

# Each keeps the meaning.
SYNONYMS = {
    "应当": ("必须", "应", "须", "需要", "有义务", "依法应当"),
    "可以": ("有权", "可", "可以依法", "可以根据相关规定"),
    "有权": ("可以", "有权利"),
    "不得": ("不能", "不可以", "不允许"),
    "或者": ("或",),
    "按照": ("依照", "根据"),
    "未经": ("没有经过",),
    "支付": ("给付",),
    "承担": ("负担", "依法承担"),
    "人民法院": ("法院",),
    "shall not": ("must not", "may not", "is not allowed to"),
    "shall pay": ("must pay", "has to pay"),
    "prior written": ("advance written",),
    "terminate": ("end",),
    "prior to": ("before",),
    "solely": ("only",),
}

# How language models recast a provision without changing it.
RECASTINGS = {
    r"^([^，；。]{6,}(?:，[^，；。]+)?)的，": (r"如果\1，", r"若\1，则", r"在\1的情况下，", r"当\1时，"),
    r"承担(?=[^，；。]{0,4}责任)": ("承担相应的",),
    r"(未经[^，；。]{2,10}同意，?)(?![不，的])": (r"\1擅自",),
    r"^(?=[\u4e00-\u9fff])": ("此外，", "因此，", "也就是说，", "需要注意的是，", "一般情况下，", "具体而言，"),
    r"((?:可以|有权)(?:请求|要求|申请|解除)[^，；。]+)。$": (r"\1，以维护自身权益。",),
}

# Each changes the meaning, when the evidence uses the first word too.
OPPOSITES = {
    "应当": ("可以", "无需"),
    "可以": ("应当", "必须", "不得"),
    "有权": ("无权", "必须"),
    "不得": ("可以",),
    "以上": ("以下",),
    "以下": ("以上",),
    "不超过": ("不少于",),
    "不少于": ("不超过",),
    "不低于": ("不高于",),
    "至少": ("至多",),
    "之前": ("之后",),
    "书面": ("口头",),
    "且": ("或",),
    "连带": ("补充", "按份"),
    "无效": ("可撤销", "有效"),
    "解除": ("中止",),
    "同意": ("知悉",),
    "批准": ("备案",),
    "备案": ("批准",),
    "故意": ("过失",),
    "重大过失": ("过失",),
    "直接": ("间接",),
    "定金": ("订金",),
    "仲裁": ("诉讼",),
    "工作日": ("日",),
    "收到": ("发出",),
    "签订": ("生效",),
    "shall not": ("may",),
    "may": ("must",),
    "before": ("after",),
    "after": ("before",),
    "at least": ("at most",),
    "more than": ("less than",),
    "written": ("oral",),
    "exclusive": ("sole",),
    "including": ("excluding",),
    "gross negligence": ("negligence",),
    "terminate": ("suspend",),
    "consent": ("knowledge",),
    "business days": ("days",),
    "receipt": ("dispatch",),
}

COUNTERPARTS = (
    ("甲方", "乙方"),
    ("出租人", "承租人"),
    ("贷款人", "借款人"),
    ("债权人", "债务人"),
    ("买方", "卖方"),
    ("买受人", "出卖人"),
    ("委托人", "受托人"),
    ("发包人", "承包人"),
    ("转让方", "受让方"),
    ("用人单位", "劳动者"),
    ("经营者", "消费者"),
    ("抵押权人", "抵押人"),
    ("Landlord", "Tenant"),
    ("Lessor", "Lessee"),
    ("Lender", "Borrower"),
    ("Bank", "Borrower"),
    ("Buyer", "Seller"),
    ("Licensor", "Licensee"),
    ("Supplier", "Customer"),
    ("Provider", "Customer"),
    ("Company", "Executive"),
    ("Company", "Employee"),
    ("Discloser", "Recipient"),
    ("Company", "Recipient"),
)

ASKS_FOR_VALUE = r"多少|多久|多长|几[年天日个倍]|哪天|^How (?:much|long|many)\b"

# Where these appear a duty may bind both sides, so swapping the parties could leave it true.
MUTUAL = r"双方|各方|一方|协商|[Ee]ither|[Ee]ach party|[Nn]either|[Bb]oth|[Mm]utual|between"

# Without these words a sentence claims more than it did.
CONDITION = (
    r"(?:并?且)[^，；。]{3,25}(?=的，)"
    r"|未?经[^，；。]{2,16}(?:同意|批准)后?，?(?=可以|不得|方可)"
    r"|(?:无正当理由|情节严重的，|擅自|故意)(?![或、])"
    r"|,? (?:unless|provided that|only if|so long as|to the extent) [^;]{10,}(?=\.$)"
    r"| without [^,;.]{5,50}(?:consent|approval)(?=[,.])"
)
