import io
import zipfile

import lxml.etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

CONTRACT = """冷库租赁合同
甲方（出租人）：青禾冷链物流有限公司
乙方（承租人）：白杨果品贸易有限公司
第一条 租赁期限自2031年1月1日起至2033年12月31日止。
第二条 月租金为人民币42,000元，乙方应于每月五日前支付。
第三条 乙方逾期支付租金超过三十日的，甲方有权解除合同。
第四条 未经甲方书面同意，乙方不得将冷库转租给第三人。
第五条 制冷设备由甲方负责维修，甲方应在接到通知后十二小时内到场。
"""
AMENDMENT = """《冷库租赁合同》补充协议
甲方：青禾冷链物流有限公司
乙方：白杨果品贸易有限公司
第一条 原合同第二条约定的月租金变更为人民币45,000元。
第二条 删除原合同第四条。
"""
LAW = """冷链仓储管理条例
第一条 经营冷库应当向所在地主管部门备案。
第二条 冷库经营者应当如实记录库内温度，记录的保存期限不得少于二年。
第三条 伪造温度记录的，由主管部门责令改正，处五万元以下罚款。
第四条 本条例自2030年1月1日起施行。《冷库管理暂行办法》同时废止。
"""
MEMO = [
    "关于冷库租赁的备忘录",
    "致：白杨果品贸易有限公司法务部",
    "合同第二条约定，月租金为人民币24,000元。贵司实际已拖欠租金45日。",
    "根据《冷链仓储管理条例》第三条，温度记录的保存期限不得少于二年。",
]


def comments_in(data):
    """The words under each comment of a Word file, with the comment's text."""
    package = zipfile.ZipFile(io.BytesIO(data))
    if "word/comments.xml" not in package.namelist():
        return []
    texts = {
        each.get(W + "id"): "".join(each.itertext())
        for each in lxml.etree.parse(package.open("word/comments.xml")).getroot()
    }
    words, open_ids = {}, set()
    for element in lxml.etree.parse(package.open("word/document.xml")).iter():
        if element.tag == W + "commentRangeStart":
            open_ids.add(element.get(W + "id"))
            words[element.get(W + "id")] = ""
        elif element.tag == W + "commentRangeEnd":
            open_ids.remove(element.get(W + "id"))
        elif element.tag == W + "t":
            words |= {each: words[each] + element.text for each in open_ids}
    return [(covered, texts[each]) for each, covered in words.items()]
