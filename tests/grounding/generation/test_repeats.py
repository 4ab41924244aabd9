from grounding.models import Run
from grounding.runs.outcomes import withdraw_run
from grounding.runs.repeats import repeat_run
from tests.support.cast import LOAN, RIGHT, work


def test_an_extraction_is_repeated_on_the_document_that_replaced_its_own(llm, firm, snapshot, extract, template_of):
    llm.says(interest_rate="6%")
    extract(snapshot, template_of("interest_rate"))
    newer = firm.api.seal(loan=LOAN + "第五条 利率\n借款年利率为6%。\n")
    again = repeat_run(Run.objects.get(), actor=firm.users["counsel"], snapshot_id=newer)
    work()
    run = firm.api.get(f"runs/{again.pk}/").json()
    assert (run["snapshot"], run["status"], run["fields"][0]["value"]) == (newer, "released", "年利率为6%")


def test_an_answer_that_was_withdrawn_is_held_when_it_comes_again(firm, snapshot):
    firm.api.verify(snapshot, RIGHT)
    withdraw_run(Run.objects.get(), actor=firm.users["counsel"], reason="escape")
    again = repeat_run(Run.objects.get(), actor=None)
    work()
    run = firm.api.get(f"runs/{again.pk}/").json()
    assert (run["status"], run["findings"][0]["rule"]) == ("pending_review", "withdrawn_before")
