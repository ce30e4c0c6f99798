import pytest

from wordtide.corpus.streams.batches import cut

TARGET = 1_000_000


@pytest.mark.parametrize("size", [2_000, 50_000, 300_000, 700_000, 2_000_000])
def test_a_new_file_leaves_nearly_all_batches_as_they_were(size):
    def batches(names):
        return [tuple(group) for group in cut(names, lambda name: (name.encode(), size), TARGET)]

    names = [f"{number}.txt" for number in range(60 * TARGET // size + 60)]
    before = batches(names)
    assert [name for batch in before for name in batch] == names
    assert all(TARGET / 2 < len(batch) * (size + 500) < 1.26 * TARGET + size for batch in before[:-1])
    places = range(0, len(names), len(names) // 12)
    changed = [len(set(batches([*names[:at], "new.txt", *names[at:]])) - set(before)) for at in places]
    assert sum(changed) / len(changed) < 3
