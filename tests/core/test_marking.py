from hypothesis import given, settings
from hypothesis import strategies as st

from core.marking import marked

OFFSET = st.integers(0, 30)


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=25), st.lists(st.tuples(OFFSET, OFFSET, st.sampled_from("ab"))))
def test_pieces_keep_the_text_and_mark_exactly_what_the_spans_cover(text, spans):
    pieces = marked(text, [span for span in spans if span[0] <= span[1]])
    assert "".join(piece.text for piece in pieces) == text
    marks = [set(piece.marks.split()) for piece in pieces for _ in piece.text]
    assert marks == [{name for start, end, name in spans if start <= at < end} for at in range(len(text))]
