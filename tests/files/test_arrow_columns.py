import pyarrow as pa
from hypothesis import example, given
from hypothesis import strategies as st

from veilbench.text.arrow import texts_array


@given(st.lists(st.none() | st.text("a\0바👩")))
@example([])
@example([""])
@example(["a\0b", ""])
def test_texts_become_the_column_that_arrow_would_build(texts):
    column = texts_array(texts)
    column.validate(full=True)
    assert column.equals(pa.array(texts, pa.string()))
