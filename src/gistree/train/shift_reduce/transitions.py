"""The stack and queue of a shift-reduce parse, and the actions that build a given tree."""

from gistree.tree import Node, Tree, in_preorder

SHIFT = 0
REDUCE_OF = {"NS": 1, "SN": 2, "NN": 3}
NUCLEARITY_OF = {action: nuclearity for nuclearity, action in REDUCE_OF.items()}
ACTIONS = 4

Item = tuple[int, int, int, int]
"""A subtree: its first, last and head EDU, and the action that made it."""
NO_ITEM: Item = (0, 0, 0, ACTIONS)


class State:
    """A parse of the EDUs `[first, end)` of an `EduTable`, whose row 0 stands for no EDU."""

    def __init__(self, first: int, end: int) -> None:
        self.first, self.end, self.front = first, end, first
        self.stack = [NO_ITEM, NO_ITEM]
        self.reductions: list[tuple[int, int, int, int]] = []

    @property
    def can_shift(self) -> bool:
        return self.front < self.end

    @property
    def can_reduce(self) -> bool:
        return len(self.stack) >= 4

    def view(self) -> tuple[int, ...]:
        """What the features see: the top two subtrees, the queue's front, and the last EDU under them."""
        below = self.stack[-3][1] if self.can_reduce else 0
        return (*self.stack[-2], *self.stack[-1], self.front if self.can_shift else 0, below)

    def apply(self, action: int) -> None:
        if action == SHIFT:
            self.stack.append((self.front, self.front, self.front, SHIFT))
            self.front += 1
        else:
            right, left = self.stack.pop(), self.stack.pop()
            head = right[2] if action == REDUCE_OF["SN"] else left[2]
            self.stack.append((left[0], right[1], head, action))
            self.reductions.append((left[0], right[0], right[1] + 1, action))

    def tree(self) -> Tree:
        nodes = (
            Node((start - self.first, split - self.first, end - self.first), NUCLEARITY_OF[action])
            for start, split, end, action in self.reductions
        )
        return Tree(self.end - self.first, in_preorder(nodes))


def derivation(tree: Tree) -> list[tuple[int, Node | None]]:
    """The actions that build a binary tree or forest, each reduction with its node."""
    steps: list[tuple[int, Node | None]] = []
    shifted = 0
    for node in sorted(tree, key=lambda node: (node.bounds[2], -node.bounds[0])):
        steps += [(SHIFT, None)] * (node.bounds[2] - shifted)
        steps.append((REDUCE_OF[node.nuclearity], node))
        shifted = node.bounds[2]
    return steps
