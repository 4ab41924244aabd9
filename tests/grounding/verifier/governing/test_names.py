import pytest

from grounding.verifier import Source
from grounding.verifier.governing.names import Names


@pytest.mark.parametrize("city", ["济南", "大连", "合肥", "唐山", "石家庄", "烟台市"])
def test_a_company_is_known_by_its_brand_whatever_its_city(city):
    text = f"采购合同\n甲方：温州瓯潮鞋业有限公司\n乙方：{city}岱青皮革有限公司\n第一条 乙方负责包装。"
    source, names = Source.from_text("purchase", text), Names()
    names.add("purchase", source.profile)
    assert [(each.text, each.keys) for each in names.find("岱青的单价是多少?")] == [("岱青", {"purchase"})]
    assert [each.key for each in source.parties.find("岱青负责包装")] == ["乙方"]


def test_a_role_is_a_party_in_the_possessive_too():
    text = 'Larch Ltd ("Provider") and Hemu Ltd ("Customer") agree as follows.\n1. The Provider\'s liability is capped.'
    [party] = Source.from_text("hosting", text).sentences[-1].parsed.of_kind("party")
    assert party.key == "provider"
