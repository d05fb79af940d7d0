"""Reads an inventory file into plain objects, and stops at any mistake that would be silently misread."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dralint import limits
from dralint.config.reading import STDIN, read_bytes
from dralint.errors import DralintError
from dralint.kube import quantity
from dralint.kube.json_data import Json, as_dict, as_list, as_str, dicts_in, get_path
from dralint.model.clusters.dumps.dump import Dump, Piece
from dralint.model.clusters.dumps.json_dump import read_json
from dralint.model.clusters.dumps.terminal import refuse_text_for_people, without_terminal_lines
from dralint.model.clusters.dumps.yaml_dump import read_yaml
from dralint.model.clusters.inventory import NoObjectsError
from dralint.source.error_in_file import ErrorInFile
from dralint.source.manifest import objects_in
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.tree import DISK, Tree
from dralint.words import quote, shown_path

FieldPath = tuple[int | str, ...]
"""The keys and list indexes that lead from an object to one of its values."""
_KINDS = ("Node", "Pod", "DeviceClass", "ResourceSlice", "ResourceClaim", "ResourceClaimTemplate", "DeviceTaintRule")


class _Mistake(NamedTuple):
    """A wrong value in an object. A cluster never writes one, but people also write inventories by hand."""

    path: FieldPath
    message: str


def read_objects(path: str, tree: Tree = DISK) -> list[Json]:
    """The objects in a JSON or YAML file, with lists unpacked. They share their equal parts, so do not change them."""
    name = "<stdin>" if path == STDIN else path
    with suppress(MemoryError):
        dump = Dump(name, read_bytes(path, "inventory", limits.INVENTORY_BYTES, tree))
        dump.data = without_terminal_lines(dump.data)
        return _objects_in(dump)
    raise DralintError(f"there is not enough memory to read the inventory {shown_path(name)}; save fewer objects")


def _objects_in(dump: Dump) -> list[Json]:
    refuse_text_for_people(dump)
    documents, pieces = read_json(dump) or read_yaml(dump)
    if not any(as_str(get_path(document, "kind")) for document in documents):
        raise NoObjectsError(dump.path)
    objects = list(_unpack_lists(documents))
    for item in objects:
        for mistake in _mistakes_in(item):
            raise _error_with_position(dump, pieces, item, mistake)
    return objects


def _unpack_lists(items: object, implied_kind: str = "") -> Iterator[Json]:
    """The items of a list such as a PodList have no kind of their own, and are given one."""
    for item in dicts_in(items):
        kind = as_str(item.get("kind")) or implied_kind
        if kind.endswith("List"):
            yield from _unpack_lists(item.get("items"), implied_kind=kind.removesuffix("List"))
        elif kind:
            yield item if item.get("kind") == kind else item | {"kind": kind}


def _mistakes_in(item: Json) -> Iterator[_Mistake]:
    kind = item["kind"]
    if kind == "Node":
        for name, value in as_dict(get_path(item, "status", "allocatable")).items():
            if _is_bad_quantity(value):
                yield _bad_quantity(("status", "allocatable", name), value)
    elif kind == "ResourceSlice":
        yield from _mistakes_in_devices(get_path(item, "spec", "devices"))
    elif kind not in _KINDS and (intended := _intended_kind(item)):
        yield _Mistake(("kind",), f"there is no kind {quote(kind)}; did you mean {quote(intended)}?")


def _intended_kind(item: Json) -> str | None:
    """The kind that was meant by one in the wrong case, or in the plural."""
    if type(item.get("items")) is list:
        return "List"
    written = item["kind"].lower().rstrip(".")
    for kind in _KINDS:
        if written in (kind.lower(), f"{kind.lower()}s"):
            return kind
    return None


def _mistakes_in_devices(devices: object) -> Iterator[_Mistake]:
    if devices is not None and type(devices) is not list:
        yield _Mistake(("spec", "devices"), "devices must be a list")
    for index, device in enumerate(as_list(devices)):
        path: FieldPath = ("spec", "devices", index)
        if basic := as_dict(get_path(device, "basic")):
            yield from _mistakes_in_device(basic, (*path, "basic"))
        else:
            yield from _mistakes_in_device(as_dict(device), path)


def _mistakes_in_device(fields: Json, path: FieldPath) -> Iterator[_Mistake]:
    for name, attribute in as_dict(fields.get("attributes")).items():
        if type(attribute) is not dict:
            message = f"an attribute is written with its type, as {name}: {{string: ...}}"
            yield _Mistake((*path, "attributes", name), message)
    for name, capacity in as_dict(fields.get("capacity")).items():
        value = capacity.get("value") if type(capacity) is dict else capacity
        if _is_bad_quantity(value):
            yield _bad_quantity((*path, "capacity", name), value)


def _is_bad_quantity(value: object) -> bool:
    return value is not None and quantity.from_value(value) is None


def _bad_quantity(path: FieldPath, value: object) -> _Mistake:
    return _Mistake(path, f"{quote(value)} is not a quantity such as 16Gi or 500m")


def _error_with_position(dump: Dump, pieces: list[Piece], item: Json, mistake: _Mistake) -> DralintError:
    """Plain objects have no positions, so the pieces with the object's name are parsed again to find the value."""
    name = get_path(item, "metadata", "name")
    for piece in pieces:
        if as_str(name) not in dump.text_of(piece):
            continue
        roots = dump.parse(piece).roots
        # An item may have been cut out of its list, which has the kind.
        items = [child for root in roots for child in root.get("items").items]
        for root in objects_in([*roots, *items]):
            if root.get("kind").value not in (item["kind"], None) or root.at("metadata", "name").value != name:
                continue
            node = _follow(root, mistake.path)
            if node is not ABSENT:
                return dump.error_in(piece, node.key_span.start, mistake.message)
    return ErrorInFile(dump.path, None, mistake.message)


def _follow(node: YamlNode, path: FieldPath) -> YamlNode:
    for step in path:
        if isinstance(step, str):
            node = node.get(step)
        elif step < len(node.items):
            node = node.items[step]
    return node
