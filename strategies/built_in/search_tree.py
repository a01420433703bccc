"""The tree of a search. A hash table finds a node from its parent and its move's code."""

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.structs import Index, Row, Struct
from sim.play.streams import Stream

ROOT = 0  # nobody's child, so it also stands for "not found"
SCATTER = np.uint64(0x9E3779B97F4A7C15)  # the multiplier of Fibonacci hashing


class Tree(Struct):
    """The nodes of a Monte Carlo search tree, as columns."""

    slots: Row[np.uint32]  # the hash table: a power of two long, and at most a quarter full
    logs: Row[np.float64]  # the logarithm of each count that a node can reach
    luck: Stream  # for the redeal and the moves beyond the tree
    # By node.
    parent: Row[np.int64]
    code: Row[np.int64]
    mover: Row[np.int64]
    visits: Row[np.int64]
    offers: Row[np.int64]  # how often its move was legal
    rewards: Row[np.float64]
    size: Index


def new_tree(simulations: int) -> Tree:
    """An empty tree with room for so many simulations, each of which adds at most one node."""
    nodes = simulations + 1
    counts = ("parent", "code", "mover", "visits", "offers")
    return Tree(
        slots=np.zeros(4 << nodes.bit_length(), np.uint32),
        # Rounded, so that every processor's logarithm gives the same games.
        logs=np.log(np.arange(nodes + 1).clip(1)).round(6),
        luck=Stream(),
        rewards=np.zeros(nodes),
        **{name: np.zeros(nodes, np.int64) for name in counts},
    )


@compiled
def clear(tree: Tree) -> None:
    for slot in range(len(tree.slots)):
        tree.slots[slot] = ROOT
    tree.size = 1


@compiled
def find_child(tree: Tree, parent: int, code: int) -> int:
    return signed(tree.slots[_slot(tree, parent, code)])


@compiled
def add_child(tree: Tree, parent: int, code: int, mover: int) -> int:
    node = tree.size
    tree.size += 1
    tree.slots[_slot(tree, parent, code)] = node
    tree.parent[node], tree.code[node], tree.mover[node] = parent, code, mover
    tree.visits[node], tree.offers[node], tree.rewards[node] = 0, 1, 0
    return node


@compiled
def _slot(tree: Tree, parent: int, code: int) -> int:
    """Where the child is, or the free slot where it would go."""
    scattered = (np.uint64(code) * SCATTER + np.uint64(parent)) * SCATTER
    slot = signed(scattered >> np.uint64(32))
    while True:
        slot &= len(tree.slots) - 1
        node = tree.slots[slot]
        if node == ROOT or (tree.code[node] == code and tree.parent[node] == parent):
            return slot
        slot += 1
