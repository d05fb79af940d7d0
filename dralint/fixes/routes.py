"""Routes: the keys and list indexes that lead from one node to another below it."""

from dralint.edits import Route
from dralint.source.nodes import ABSENT, YamlNode


def node_at(node: YamlNode, route: Route) -> YamlNode:
    """ABSENT if the route leads nowhere."""
    for step in route:
        if isinstance(step, str):
            node = node.get(step)
        elif step < len(node.items):
            node = node.items[step]
        else:
            return ABSENT
    return node


def existing_part(node: YamlNode, route: Route) -> Route:
    """The longest start of a route that leads to a value."""
    while route and not node_at(node, route).present:
        route = route[:-1]
    return route


def route_to(wanted: YamlNode, root: YamlNode) -> Route | None:
    """The route to a node, or to a copy that a build has made of it."""
    if root.span.identity == wanted.span.identity and type(root.value) is type(wanted.value):
        return ()
    children: list[tuple[str | int, YamlNode]] = [*root.fields.items(), *enumerate(root.items)]
    for step, child in children:
        rest = route_to(wanted, child)
        if rest is not None:
            return (step, *rest)
    return None
