"""Finds which roots lead to each node of a graph with cycles, visiting every edge a fixed number of times."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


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
