from grounding.runs.corpus import corpus_for
from grounding.runs.warming import warm_document
from ingestion.models import Snapshot
from tests.support.cast import LOAN


def law(title, articles):
    lines = (
        f"第{number}条 经营者应当保存第{number}类商品的进货记录，并接受主管部门的检查。"
        for number in range(1, articles)
    )
    return "\n".join([title, *lines])


def test_long_laws_are_indexed_one_a_turn_and_contracts_are_left_alone(firm):
    snapshot = firm.api.seal(long=law("云州市市场条例", 700), shorter=law("云州市商品条例", 300), loan=LOAN)
    library = corpus_for(Snapshot.objects.get(pk=snapshot), [], []).library

    def indexed():
        return {source.name for source in map(library.load, library.profiles) if "postings" in vars(source)}

    turn = warm_document(snapshot, 0)
    assert (turn, indexed()) == ((1, 0), {"long.txt"})
    while turn:
        turn = warm_document(snapshot, *turn)
    assert indexed() == {"long.txt", "shorter.txt"}
    sources = map(library.load, library.profiles)
    assert {each.name for each in sources if all(s.vector is not None for s in each.sentences)} == {"shorter.txt"}


def test_a_snapshot_that_is_gone_is_passed_over(db):
    assert not warm_document("JSV-20270101-001", 0)
