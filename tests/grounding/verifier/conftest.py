import opencc
import pytest

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.provers.builtin.examination import examine

LEASE = """房屋租赁合同
出租人（甲方）：杭州青禾置业有限公司
承租人（乙方）：宁波远帆贸易有限公司
第一条 租赁期限为三年，自2025年3月1日起至2028年2月29日止。
第二条 月租金为人民币12,000元，乙方应于每月5日前向甲方支付。
第三条 乙方应在本合同签订之日起10个工作日内向甲方支付定金伍万元整。
第四条 乙方逾期支付租金的，应按每日万分之五向甲方支付滞纳金。逾期超过三十日的，甲方有权解除合同。
第五条 未经甲方书面同意，乙方不得转租房屋。
第六条 一方违约的，应向对方支付违约金500万元。
第七条 甲方应当负责房屋主体结构的维修，但因乙方使用不当造成的损坏除外。
第八条 乙方提前退租的，应当至少提前六十日书面通知甲方，并结清全部费用。
第九条 乙方可以在房屋外墙设置招牌。
第十条 因本合同发生的争议，提交杭州仲裁委员会仲裁。
第十一条 乙方为维修设备支出的合理费用由甲方承担。
第十二条 乙方拖欠租金且经催告仍不支付的，甲方可以停止供电。
第十三条 甲方有权终止合同。
第十四条 王建国对乙方的债务承担连带责任保证。
第十五条 乙方应在装修前取得消防许可。"""

SUPPLY = """SUPPLY AGREEMENT
This Agreement is made between Alder Components Ltd ("Supplier") and Birch Retail Inc. ("Buyer").
1. Price. Buyer shall pay Supplier a purchase price of $1,500,000 within thirty (30) days after delivery.
2. Deposit. Buyer shall pay a deposit of $50,000 on March 1, 2025.
3. Interest. Late payments bear interest at 1.5% per month.
4. Inspection. Buyer may inspect the goods within ten (10) business days after delivery.
5. Assignment. Buyer shall not assign this Agreement without the written consent of Supplier.
6. Termination. Supplier may terminate this Agreement if Buyer becomes insolvent.
7. Repairs. Supplier shall repair defective goods, unless the defect was caused by misuse.
8. Insurance. Supplier shall maintain insurance of at least $2,000,000.
9. Disputes. Disputes shall be resolved by arbitration in Singapore.
10. Costs. Supplier shall reimburse the reasonable costs of a recall.
11. Records. Supplier shall keep the invoices and the test reports.
12. Warranty. The warranty does not cover consumable parts."""


@pytest.fixture(scope="session")
def lease():
    return LEASE


@pytest.fixture(scope="session")
def supply():
    return SUPPLY


@pytest.fixture(scope="session")
def corpus_of():
    return lambda *texts: MemoryCorpus(Source.from_text(f"source-{index}", text) for index, text in enumerate(texts))


@pytest.fixture(scope="session")
def examined(corpus_of):
    """Examines an answer with the rules alone."""

    def run(answer, *texts, question=None, policy=None, citations=()):
        return examine(Submission(answer, question, corpus_of(*texts), citations), policy or Policy())

    return run


@pytest.fixture(scope="session")
def rules_of(examined):
    return lambda *arguments, **options: {finding.rule for finding in examined(*arguments, **options).findings}


@pytest.fixture(scope="session")
def traditional():
    return opencc.OpenCC("s2t").convert
