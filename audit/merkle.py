"""The Merkle tree of RFC 6962, over hashes written in hex."""

from collections.abc import Sequence
from typing import Literal

from audit.hashing import sha256_of

# A sibling on the way from a leaf to the root, and the side that it stands on.
Step = tuple[Literal["left", "right"], str]


class MerkleTree:
    def __init__(self, leaves: Sequence[str]) -> None:
        self._levels = [[_leaf(leaf) for leaf in leaves] or [sha256_of(b"")]]
        while len(level := self._levels[-1]) > 1:
            paired = [_node(level[at], level[at + 1]) for at in range(0, len(level) - 1, 2)]
            self._levels.append(paired + level[2 * len(paired) :])

    @property
    def root(self) -> str:
        return self._levels[-1][0]

    def path(self, index: int) -> list[Step]:
        """What proves that leaf `index` is in the tree, without showing any other leaf."""
        steps: list[Step] = []
        for level in self._levels:
            if (sibling := index ^ 1) < len(level):
                steps.append(("left" if sibling < index else "right", level[sibling]))
            index //= 2
        return steps


def root_from(leaf: str, path: Sequence[Step]) -> str:
    node = _leaf(leaf)
    for side, sibling in path:
        node = _node(sibling, node) if side == "left" else _node(node, sibling)
    return node


def _leaf(digest: str) -> str:
    """A leaf is the 64 characters of a hash, so even a value that is no hash gives a root, a wrong one."""
    return sha256_of(b"\0" + digest.encode())


def _node(left: str, right: str) -> str:
    return sha256_of(b"\1" + bytes.fromhex(left + right))
