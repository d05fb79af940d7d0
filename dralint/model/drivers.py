"""What is known about drivers, from the profiles in schemas/drivers/ and in the configuration."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from dralint import data

SHARED_DOMAIN = "resource.kubernetes.io"
SHARED_ATTRIBUTES = {"pcieRoot": "string", "pciBusID": "string"}


class Profile:
    def __init__(self, facts: dict[str, Any]) -> None:
        self.driver: str = facts["driver"]
        self.classes: list[str] = facts.get("classes", [])
        self.legacy: list[dict[str, str]] = facts.get("legacy", [])
        self.needs_container: bool = facts.get("needs-container", True)
        self.shareable: bool = facts.get("shareable", True)
        self.node_local: bool = facts.get("node-local", True)
        self.other_domains: bool = facts.get("other-domains", False)
        self.only_in: dict[str, list[str]] = facts.get("only-in", {})
        self.removed: dict[str, str] = facts.get("removed", {})
        self.parameters: dict[str, Any] = facts.get("parameters", {})
        self.published: dict[str, dict[str, str]] = {
            "attributes": facts.get("attributes", {"*": "any"}),
            "capacity": dict.fromkeys(facts.get("capacity", ["*"]), "quantity"),
        }

    def type_of(self, field: str, name: str) -> str | None:
        """The type of one of `attributes` or `capacity`; None if the driver does not publish it."""
        known = self.published[field]
        return known.get(name) or next((known[each] for each in known if fnmatchcase(name, each)), None)


class Legacy(NamedTuple):
    """A device plugin's resource name, and how the same device is asked for by claim, if it can be."""

    profile: Profile
    class_name: str | None
    selector: str | None


class Drivers:
    def __init__(self, added: Iterable[dict[str, Any]] = ()) -> None:
        facts = {
            each["driver"]: each
            for each in (data.table(f"drivers/{name}") for name in data.names("schemas/drivers", ".json"))
        }
        for each in added:
            facts[each["driver"]] = {**facts.get(each["driver"], {}), **each}
        self.by_name = {name: Profile(each) for name, each in facts.items()}
        self.by_class = {name: profile for profile in self.by_name.values() for name in profile.classes}

    def legacy(self, resource: str) -> Legacy | None:
        for profile in self.by_name.values():
            for entry in profile.legacy:
                if fnmatchcase(resource, entry["name"]):
                    before, star, after = entry["name"].partition("*")
                    part = resource[len(before) : len(resource) - len(after)]
                    selector = entry.get("selector")
                    return Legacy(
                        profile, entry.get("class"), selector.replace("*", part) if selector and star else selector
                    )
        return None

    def legacy_names(self) -> list[str]:
        """How each legacy resource's name begins."""
        return [re.split(r"[*?]", entry["name"])[0] for profile in self.by_name.values() for entry in profile.legacy]
