from itertools import count, islice

import pytest

from gistree.runtime.threads import ordered_map, usable_cores


def test_an_endless_stream_is_mapped_in_order_and_read_only_a_little_ahead():
    source = count()
    assert list(islice(ordered_map(lambda n: n * n, source, 2), 50)) == [n * n for n in range(50)]
    assert next(source) < 100


def test_results_before_a_failing_source_are_delivered():
    def source():
        yield from range(3)
        raise OSError("gone")

    results = ordered_map(str, source(), 2)
    assert list(islice(results, 3)) == ["0", "1", "2"]
    with pytest.raises(OSError, match="gone"):
        next(results)


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "50000 100000\n"},
        {"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"},
    ],
)
def test_a_containers_limit_is_respected(files, tmp_path):
    (tmp_path / "cpu").mkdir()
    unlimited = usable_cores(tmp_path)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cores(tmp_path) == unlimited
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert usable_cores(tmp_path) == 1
