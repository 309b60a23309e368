import pytest

from gistree.summary.questions import question_parts
from gistree.text.language import ENGLISH


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("When did it open, and how much is a ticket?", ["When did it open?", "how much is a ticket?"]),
        ("Can I park here, and is it free", ["Can I park here?", "is it free?"]),
        ("Who built it? And where is the key?", ["Who built it?", "where is the key?"]),
        ("Red? Green? Blue? Pink?", ["Red?", "Green?", "Blue?"]),
        ("When and where was she born?", []),
        ("Who wrote it? Why?", []),
        ("What does x ? y : z mean?", []),
        ("What is /page?size=1 for?", []),
    ],
)
def test_a_question_is_cut_where_another_starts(question, parts):
    assert question_parts(question, ENGLISH) == parts
