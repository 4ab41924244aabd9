"""The name of every rule, in both languages."""

from core.bilingual import Bilingual

RULES = {
    "quotation": Bilingual("引文与原文不符", "Quotation not in the source"),
    "cut_quotation": Bilingual("引文断章取义", "Quotation cut out of its meaning"),
    "citation": Bilingual("所附引用不成立", "Supplied citation does not hold"),
    "value": Bilingual("数值或单位不符", "Wrong value or unit"),
    "value_field": Bilingual("数值张冠李戴", "Value of another field"),
    "value_conflict": Bilingual("原文大小写不一致", "The source's words and figures disagree"),
    "calculation": Bilingual("计算有误或不完整", "Calculation wrong or incomplete"),
    "conclusion": Bilingual("结论与事实不符", "Conclusion does not follow"),
    "incomplete": Bilingual("列举不全", "List incomplete"),
    "absence": Bilingual("“没有约定”未能证实", "Absence not proven"),
    "numeral_form": Bilingual("数字写法与原文不同", "Not the source's numeral form"),
    "rate": Bilingual("计算周期不符", "Wrong rate"),
    "starting_point": Bilingual("起算点不符", "Period counted from another event"),
    "comparator": Bilingual("上下限或先后颠倒", "Bound or order reversed"),
    "party": Bilingual("主体错位", "Wrong party"),
    "name": Bilingual("名称与原文不符", "Name not in the source"),
    "force": Bilingual("应当、可以、不得不符", "Wrong force"),
    "negation": Bilingual("肯定与否定颠倒", "Negation added or lost"),
    "operative": Bilingual("法律后果无依据", "Legal effect not in the evidence"),
    "connective": Bilingual("“且”与“或”混淆", "And confused with or"),
    "condition": Bilingual("遗漏条件或例外", "Condition or exception dropped"),
    "widening": Bilingual("扩大适用范围", "Scope widened"),
    "term": Bilingual("近似术语混用", "Look-alike term"),
    "wording": Bilingual("原文没有的内容", "Content that the source lacks"),
    "reference": Bilingual("法条引用有误", "Wrong reference"),
    "fit": Bilingual("答非所问", "Does not answer the question"),
    "logic": Bilingual("回答自相矛盾", "The answer contradicts itself"),
    "stitching": Bilingual("拼接不同文件", "Stitched from unrelated documents"),
    "disagreement": Bilingual("文件之间不一致", "Documents disagree"),
    "amended": Bilingual("依据的条款已变更", "Rests on amended text"),
    "other_matter": Bilingual("出自其他事项的文件", "From another matter's document"),
    "exception": Bilingual("遗漏另行规定", "Overriding provision left out"),
    "unselected": Bilingual("选项未被选定", "Option not chosen"),
    "blank": Bilingual("空白未填写", "Blank not filled in"),
    "allegation": Bilingual("把主张当作认定", "Allegation taken for a finding"),
    "doubtful_source": Bilingual("原文待核实", "Source text not confirmed"),
    "spread": Bilingual("置信度分布异常", "Unusual confidence spread"),
    "similarity": Bilingual("相似度过低", "Similarity too low"),
    "sign_off": Bilingual("高风险内容须签核", "High risk needs sign-off"),
    "custom": Bilingual("自定义规则", "Custom rule"),
    "judge": Bilingual("大模型有异议", "The LLM objects"),
    "proof": Bilingual("大模型的证明不成立", "The LLM's proof fails"),
    "confidence": Bilingual("置信度不足", "Confidence too low"),
    "no_evidence": Bilingual("未找到依据", "No evidence found"),
    "no_claim": Bilingual("没有可核验的内容", "Nothing to check"),
    "too_long": Bilingual("回答过长", "Answer too long"),
    "rule_error": Bilingual("规则出错", "A rule failed"),
}

# Without these something unproven could leave, so no policy may switch them off.
ALWAYS_ON = frozenset(
    {"confidence", "judge", "proof", "no_evidence", "no_claim", "too_long", "rule_error", "doubtful_source"}
)
