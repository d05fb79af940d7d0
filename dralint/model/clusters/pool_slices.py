"""Which of the ResourceSlices with one pool name count, by their generation and their number."""

from collections import defaultdict

from dralint.kube.json_data import Json, as_str, get_path


def as_nodes_see_them(slice_specs: list[Json]) -> list[list[Json]]:
    """If one node's slices make a whole pool, the scheduler looks at no others there, not even at newer ones."""
    by_node: defaultdict[str, list[Json]] = defaultdict(list)
    for spec in slice_specs:
        by_node[as_str(spec.get("nodeName"))].append(spec)
    if len(by_node) == 1 or "" in by_node:
        return [slice_specs]

    groups = []
    newest = of_newest_generation(slice_specs)
    for own_specs in map(of_newest_generation, by_node.values()):
        if pool_number(own_specs[0], "resourceSliceCount") == len(own_specs):
            groups.append(own_specs)
    nodes_with_own_pool = {specs[0]["nodeName"] for specs in groups}
    if shared_specs := [spec for spec in newest if spec["nodeName"] not in nodes_with_own_pool]:
        groups.append(shared_specs)
    return groups


def of_newest_generation(slice_specs: list[Json]) -> list[Json]:
    newest = max(pool_number(spec, "generation") for spec in slice_specs)
    return [spec for spec in slice_specs if pool_number(spec, "generation") == newest]


def pool_number(slice_spec: Json, key: str) -> int:
    value = get_path(slice_spec, "pool", key)
    return value if type(value) is int else 0
