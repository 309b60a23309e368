from hypothesis import given
from hypothesis import strategies as st

from gistree.text.windows import cut_windows


@given(st.integers(1, 3000), st.integers(50, 300), st.integers(0, 12))
def test_windows_keep_each_position_once_with_its_margin(length, size, margin):
    windows = cut_windows(length, size, margin)
    assert [n for window in windows for n in range(window.keep_start, window.keep_end)] == list(range(length))
    assert len({window.end - window.start for window in windows}) == 1
    for window in windows:
        assert window.start >= 0 and window.end <= min(length, window.start + size)
        assert window.keep_start == 0 or window.keep_start - window.start >= margin
        assert window.keep_end == length or window.end - window.keep_end >= margin
