import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.errors import Damaged
from ledger.model.archive import LARGEST_STATE, Archive, Packed, pack
from ledger.model.world import World
from ledger.store.formats.codec import read_world, write_world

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
    damaged = Archive(archive.packed() | {1: Packed(4, b"junk")})
    assert damaged[2000] == "{}"
    with pytest.raises(Damaged):
        damaged[4_096_000]


def test_the_shelves_of_a_snapshot_are_bounded_together():
    shelf = pack({2000: "{}"})
    halves = dict.fromkeys(range(2), Packed(LARGEST_STATE // 2 + 1, shelf.data))
    with pytest.raises(ValueError, match="too large"):
        read_world(write_world(World(archive=Archive(halves))))
    with pytest.raises(Damaged):
        Archive({0: Packed(shelf.size - 1, shelf.data)})[2000]
