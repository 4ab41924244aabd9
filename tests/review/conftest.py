import pytest

from tests.support.cast import WRONG

QUESTION = "借款金额是多少？"


@pytest.fixture
def held(firm, snapshot):
    """A run that the verifier holds at high risk, for a wrong amount."""
    run = firm.api.verify(snapshot, WRONG, question=QUESTION)
    assert (run["status"], run["risk"]) == ("pending_review", "high")
    return run


@pytest.fixture
def hold(firm, snapshot):
    """Settles a run on a verdict of the test's choosing, for cases that depend on where a score falls."""
    from core.bilingual import Bilingual
    from grounding.runs.drafts import Draft
    from grounding.runs.lifecycle import settle_verdict, submit_run
    from grounding.verifier.verdict import ClaimResult, Finding, Verdict

    def hold(answer="本合同篇幅不长。", risk="low", *, rule="confidence", question="", snapshot=snapshot):
        draft = Draft(answer)
        run = submit_run(firm.project, snapshot, draft, actor=None, question=question)
        finding = Finding(rule, Bilingual("存疑", "In doubt"), 0, len(answer), risk, by_model=rule == "confidence")
        claims = (ClaimResult(0, len(answer), 0.5, 1.0, ()),) if answer else ()
        settle_verdict(run, draft, Verdict(False, 0.5, risk, claims, (finding,)))
        return firm.api.get(f"runs/{run.pk}/").json()

    return hold


@pytest.fixture
def reread(firm):
    return lambda run: firm.api.get(f"runs/{run['id']}/").json()


@pytest.fixture
def configure(firm):
    from review.configuration import save_settings, settings_of

    def configure(**values):
        settings = settings_of(firm.project.pk)
        for name, value in values.items():
            setattr(settings, name, value)
        save_settings(settings, actor=firm.users["admin"])

    return configure
