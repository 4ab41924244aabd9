import pytest

from ingestion.documents.version_detection import surely_replaces
from ingestion.reading import read_text

LEASE = """房屋租赁合同
甲方（出租人）：青岚置业有限公司
乙方（承租人）：远舟物流有限公司
第一条 总则
双方经协商一致，订立本合同。
第二条 房屋
房屋坐落于临江路，月租金为8000元。乙方可使用B座地下的车位。
第三条 期限
期限为三年，自2026年3月1日起算。
第四条 争议解决
因本合同发生的争议，提交上海仲裁委员会仲裁。
"""
NUMBERED = LEASE.replace("甲方（", "合同编号：ZL-26-7\n甲方（", 1)
RIDER = LEASE.replace("房屋租赁合同", "房屋租赁合同补充协议")
OFFICE = """Office Lease
This Lease is made between Alder Estates Ltd (the "Landlord") and Birch Freight Ltd (the "Tenant").
1. The Landlord lets the building at 12 Quay Street to the Tenant.
2. The rent is $4,000 a month, payable within 5 days of an invoice.
3. This Lease is governed by the law of England.
"""
LAW = "示例法\n{}年10月26日修正\n第一条 {}\n第二条 股东应当按期足额缴纳所认缴的出资。"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param(LEASE, LEASE.replace("8000", "9000"), True, id="another rent"),
        pytest.param(LEASE, LEASE.replace("提交上海仲裁委员会仲裁", "向法院起诉"), True, id="a reworded clause"),
        pytest.param(LEASE, LEASE + "第五条 乙方不得改变房屋用途。", True, id="an added article"),
        pytest.param(LEASE, LEASE.replace("合同\n", "合同（修订版）\n", 1), True, id="a marked edition"),
        pytest.param(NUMBERED, NUMBERED.replace("3月1日", "4月1日"), True, id="one number, another date"),
        pytest.param(OFFICE, OFFICE.replace("4,000", "4,500").replace("5 days", "9 days"), True, id="English terms"),
        pytest.param(LAW.format(2018, "制定本法。"), LAW.format(2023, "本法规范公司。"), True, id="a later edition"),
        pytest.param(LAW.format(2023, "制定本法。"), LAW.format(2018, "制定本法。"), False, id="an earlier edition"),
        pytest.param(LEASE, LEASE.replace("临江路", "望湖街"), False, id="another street"),
        pytest.param(LEASE, LEASE.replace("B座", "C座"), False, id="another block"),
        pytest.param(LEASE, LEASE.replace("2026", "2029"), False, id="another term"),
        pytest.param(NUMBERED, NUMBERED.replace("临江路", "望湖街"), False, id="one number, another street"),
        pytest.param(OFFICE, OFFICE.replace("12 Quay", "14 Quay"), False, id="English premises"),
        pytest.param(RIDER, RIDER.replace("8000", "9000"), False, id="a second amendment"),
        pytest.param(NUMBERED, NUMBERED.partition("第一条")[0] + "租金改为9000元。", False, id="an untitled amendment"),
    ],
)
def test_a_file_replaces_another_only_if_the_texts_leave_no_doubt(old, new, expected):
    assert surely_replaces(read_text(old), read_text(new)) is expected
