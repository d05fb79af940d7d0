"""A shell turns `--inventory dumps/*.yaml` into one option and more arguments. This gives each its option."""

import os

from dralint.errors import DralintError
from dralint.kube.json_data import Json, get_path
from dralint.model.clusters.inventory_reader import read_objects

_OPTION = "--inventory"
_START_BYTES = 200
_HARDWARE_KINDS = {"Node", "ResourceSlice"}
_SAVED_KINDS = {
    "DeviceClass",
    "DeviceTaintRule",
    "Event",
    "Namespace",
    "Pod",
    "ResourceClaim",
    "ResourceClaimTemplate",
    "ResourceQuota",
}


def with_option_for_each_dump(args: list[str]) -> list[str]:
    """Only a file that follows an inventory in the same folder, and is plainly a dump, is taken for one."""
    takes_no_files = args[:1] == ["why"]
    result: list[str] = []
    inventory_folder = None
    previous = None
    for argument in args:
        folder = os.path.dirname(argument) if os.path.isfile(argument) else None
        if previous == _OPTION:
            inventory_folder = folder
        elif folder is None or folder != inventory_folder:
            inventory_folder = None  # What the pattern matched has ended.
        elif takes_no_files or _is_dump(argument):
            result.append(_OPTION)
        result.append(argument)
        previous = argument
    return result


def _is_dump(path: str) -> bool:
    try:
        objects = read_objects(path)
    except DralintError:
        return False  # It is checked as a manifest, which says what is wrong with it.
    kinds = {item["kind"] for item in objects}
    other_kinds = kinds - _HARDWARE_KINDS
    has_hardware = other_kinds != kinds
    if has_hardware and other_kinds <= {"DeviceClass"}:
        return True
    if not other_kinds <= _SAVED_KINDS:
        return False
    return all(map(_is_from_a_cluster, objects)) and _is_a_list(path)


def _is_a_list(path: str) -> bool:
    """`kubectl get KIND` prints a list. One saved object may well be named to have it checked."""
    with open(path, "rb") as file:
        return b"items" in file.read(_START_BYTES).replace(b"\0", b"")


def _is_from_a_cluster(item: Json) -> bool:
    return bool(get_path(item, "metadata", "uid") or get_path(item, "metadata", "resourceVersion"))
