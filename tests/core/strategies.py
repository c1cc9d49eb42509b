import numpy as np
from hypothesis import strategies as st

_SCORES = [
    st.integers(-2, 2).map(float),  # many ties
    st.integers(0, 9).map(lambda k: 0.5 + k * 1e-15),  # nearly ties
    st.floats(-1e300, 1e300),
]


@st.composite
def cases(draw):
    """y, score with both classes present."""
    y = np.array(draw(st.permutations([0, 1, *draw(st.lists(st.integers(0, 1), max_size=30))])))
    kind = draw(st.sampled_from(_SCORES))
    return y, np.array(draw(st.lists(kind, min_size=len(y), max_size=len(y))))
