"""Small invented documents to search, and a way to tamper with sealed rows."""

from django.db import connection

CODE = """中华人民共和国民法典
目录
第一章 合同……1
第二章 侵权责任……2
第一章 合同
第五条 当事人应当按照约定全面履行自己的义务。
第五百八十四条 当事人一方违约造成对方损失的，损失赔偿额应当相当于因违约所造成的损失。
前款损失包括合同履行后可以获得的利益。
第五百八十五条 当事人可以约定违约金，约定的违约金过分高于损失的，可以请求适当减少。
第五百八十五条之一 定金不得超过主合同标的额的百分之二十。
第二章 侵权责任
第一千二百四十五条 饲养的动物造成他人损害的，饲养人应当赔偿。
"""
LABOUR = """劳动合同法
第五条 用人单位应当及时足额支付劳动报酬。
第六条 试用期不得超过六个月。
"""
PROCEDURE = """民事诉讼法
第五条 对公民提起的诉讼，由被告住所地人民法院管辖。
"""
GUIDANCE = """最高人民法院关于适用《中华人民共和国民法典》有关担保制度的解释
第五条 依照民法典第五百八十四条主张权利的，机关法人提供的担保无效。
"""
SUPPLY = """Supply Agreement
5. Payment
5.1 The Buyer shall pay each invoice within thirty days.
5.2 Overdue amounts bear interest at 4% a year.
6. Ending
6.1 Either party may terminate on ninety days' written notice.
"""
LICENCE = """Licence Agreement
5. Grant
5.1 The Licensee may copy the software for its own use.
5.2 The Licensee shall keep the source code confidential.
"""
LIBRARY = {
    "code": CODE,
    "labour": LABOUR,
    "procedure": PROCEDURE,
    "guidance": GUIDANCE,
    "supply": SUPPLY,
    "licence": LICENCE,
}


def found(firm, snapshot, query, **more):
    response = firm.api.get(f"snapshots/{snapshot}/search/", q=query, **more)
    assert response.status_code == 200, response.json()
    return response.json()["results"]


def tamper(statement):
    with connection.cursor() as cursor:
        cursor.execute(f"SET session_replication_role = replica; {statement}; SET session_replication_role = origin")
