import pytest

STORAGE = """仓储配送合同
第一条 合同期限自2025年1月1日起至2026年12月31日止。
第二条 “旺季”是指每年11月1日至次年1月31日。
第三条 乙方应在接单后24小时内发货。
第四条 旺季期间，发货时限为72小时。
第五条 仓储费为每托30元，每年6月至8月为每托45元。
第六条 甲方可以随时退仓。
第七条 每年12月20日至12月31日不办理退仓。
第八条 装卸费为每车200元。
第九条 22:00至次日6:00的装卸费为每车350元。
第十条 休息日的配送费为每单18元。
第十一条 配送费为每单12元。"""

HIRE = """HIRE AGREEMENT
1. "Peak Season" means the period from 1 June to 31 August each year.
2. Hirer may cancel a booking on 7 days' notice.
3. During Peak Season, a booking may be cancelled only on 30 days' notice."""


@pytest.mark.parametrize(
    ("text", "question", "answer", "wrong_then", "right_then"),
    [
        (STORAGE, "{}下的单，多久发货？", "乙方应在接单后24小时内发货。", "1月10日", "2025年5月5日"),
        (STORAGE, "{}下的单，多久发货？", "乙方应在接单后24小时内发货。", "双十一", "国庆"),
        (STORAGE, "{}下的单，多久发货？", "发货时限为72小时。", "5月5日", "12月5日"),
        (STORAGE, "{}的仓储费多少？", "仓储费为每托30元。", "7月", "3月"),
        (STORAGE, "{}的仓储费多少？", "仓储费为每托45元。", "3月", "7月"),
        (STORAGE, "{}能退仓吗？", "可以。甲方可以随时退仓。", "12月25日", "12月5日"),
        (STORAGE, "{}到车，装卸费多少？", "装卸费为每车200元。", "晚上11点", "下午3点"),
        (STORAGE, "{}送货，配送费多少？", "配送费为每单12元。", "2025年6月7日", "2025年6月9日"),
        (
            HIRE,
            "We booked {}. How do we cancel?",
            "Hirer may cancel a booking on 7 days' notice.",
            "14 July",
            "14 March",
        ),
    ],
)
def test_the_time_asked_about_decides_which_term_holds(held_by, text, question, answer, wrong_then, right_then):
    assert held_by(question.format(wrong_then), answer, text) == {"exception"}
    assert held_by(question.format(right_then), answer, text) == set()


@pytest.mark.parametrize("day", ["5月5日", "12月5日"])
def test_an_answer_may_give_both_seasons(held_by, day):
    assert held_by(f"{day}下的单，多久发货？", "平时应在接单后24小时内发货。旺季发货时限为72小时。", STORAGE) == set()
