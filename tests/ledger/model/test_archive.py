import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Damaged
from ledger.model.archive import Archive

IDENTITIES = [2000, 2001, 4_095_000, 4_096_000, 90_000_000]
STEPS = st.tuples(
    st.integers(0, 9),
    st.sampled_from(["set", "delete", "copy", "pack"]),
    st.sampled_from(IDENTITIES),
    st.sampled_from(['{"a":1}', '{"é":"\\n"}']),
)


@given(st.lists(STEPS, max_size=30))
def test_archives_and_their_copies_behave_as_separate_dictionaries(steps):
    pairs = [(Archive(), {})]
    for which, step, who, sheet in steps:
        archive, plain = pairs[which % len(pairs)]
        if step == "set":
            archive[who] = plain[who] = sheet
        elif step == "delete":
            assert archive.pop(who, None) == plain.pop(who, None)
        else:
            pairs.append(
                (archive.copy() if step == "copy" else Archive(archive.packed()), {**plain})
            )
    for archive, plain in pairs:
        assert (dict(archive), len(archive)) == (plain, len(plain))
        assert [who in archive for who in IDENTITIES] == [who in plain for who in IDENTITIES]
        for other, theirs in pairs:
            assert archive.differences(other) == {who for who, _ in plain.items() ^ theirs.items()}


def test_a_shelf_is_unpacked_only_when_it_is_read():
    (archive := Archive())[2000] = "{}"
    damaged = Archive(archive.packed() | {1: b"junk"})
    assert damaged[2000] == "{}"
    with pytest.raises(Damaged):
        damaged[4_096_000]
