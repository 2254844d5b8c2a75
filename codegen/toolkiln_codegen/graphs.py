"""What leads to what, in graphs with cycles. Each edge is visited a fixed number of times, without recursion."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Mark = TypeVar("Mark")


def spread(marks: dict[Node, Mark], starts: Iterable[Node], users: Mapping[Node, Iterable[Node]]) -> None:
    """Passes the marks of `starts` on to whatever uses them, at any remove, and has no mark yet."""
    queue = list(starts)
    for node in queue:
        for user in users.get(node, ()):
            if user not in marks:
                marks[user] = marks[node]
                queue.append(user)


def roots_reaching(roots: Sequence[Node], children: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    """For each node, a number in which bit N is set when `roots[N]` leads to it. The roots have no parents."""
    parents: dict[Node, list[Node]] = {}
    finished: list[Node] = []
    for root in roots:
        stack = [(root, iter(children(root)))]
        while stack:
            node, rest = stack[-1]
            if (child := next(rest, None)) is None:
                finished.append(stack.pop()[0])
                continue
            if child not in parents:
                stack.append((child, iter(children(child))))
            parents.setdefault(child, []).append(node)

    # Kosaraju's order: a node's parents that have no answer yet are those on a cycle with it, and share its answer.
    reached = {root: 1 << index for index, root in enumerate(roots)}
    for node in reversed(finished):
        if node not in reached:
            reached[node], cycle, bits = 0, [node], 0
            for member in cycle:
                for parent in parents[member]:
                    if parent not in reached:
                        reached[parent] = 0
                        cycle.append(parent)
                    bits |= reached[parent]
            reached.update(dict.fromkeys(cycle, bits))
    return reached
