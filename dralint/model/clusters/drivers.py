"""What is known about drivers, from the profiles in schemas/drivers/ and in the configuration."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from dralint import data

SHARED_DOMAIN = "resource.kubernetes.io"
SHARED_ATTRIBUTES = {"pcieRoot": "string", "pciBusID": "string"}
"""The attributes that Kubernetes defines for all drivers, with their types."""


class LegacyPattern(NamedTuple):
    """An item of a profile's `legacy`: resource names of the device plugin that the driver replaces."""

    name: str
    """What `*` matches in it takes the place of `*` in the selector."""
    class_name: str | None
    selector: str | None

    def selector_for(self, resource: str) -> str | None:
        prefix, star, suffix = self.name.partition("*")
        if not star or not self.selector:
            return self.selector
        return self.selector.replace("*", resource[len(prefix) : len(resource) - len(suffix)])


class Profile:
    """The facts about one driver. docs/drivers.md describes each field."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self.driver: str = facts["driver"]
        self.classes: list[str] = facts.get("classes", [])
        self.legacy = [
            LegacyPattern(item["name"], item.get("class"), item.get("selector")) for item in facts.get("legacy", [])
        ]
        self.needs_container: bool = facts.get("needs-container", True)
        self.needs_container_with: dict[str, str] = facts.get("needs-container-with", {})
        """For a parameter, the value with which a container must list the claim after all."""
        self.single_container: bool = facts.get("single-container", False)
        self.shareable: bool = facts.get("shareable", True) and not self.single_container
        self.node_local: bool = facts.get("node-local", True)
        self.other_domains: bool = facts.get("other-domains", False)
        self.only_in: dict[str, list[str]] = facts.get("only-in", {})
        """For an attribute or a kind of parameters, the only classes that have it."""
        self.removed: dict[str, str] = facts.get("removed", {})
        """For an attribute, the version of the driver that removed it."""
        self.parameters: dict[str, Any] = facts.get("parameters", {})
        """The JSON Schema of each kind of opaque parameters."""
        self.published: dict[str, dict[str, str]] = {
            "attributes": facts.get("attributes", {"*": "any"}),
            "capacity": dict.fromkeys(facts.get("capacity", ["*"]), "quantity"),
        }
        """For `attributes` and for `capacity`: the type of each name, or pattern of names."""

    def type_of(self, field: str, name: str) -> str | None:
        """The type of a name in `attributes` or in `capacity`; None if the driver does not publish it."""
        types = self.published[field]
        if name in types:
            return types[name]
        for pattern, type_name in types.items():
            if fnmatchcase(name, pattern):
                return type_name
        return None


class LegacyResource(NamedTuple):
    """A device plugin's resource, and how a claim asks for the same device."""

    profile: Profile
    class_name: str | None
    """None if no claim can ask for it."""
    selector: str | None


class Drivers:
    """The profiles of all known drivers. A configured profile overrides the bundled one field by field."""

    def __init__(self, configured: Iterable[dict[str, Any]] = ()) -> None:
        bundled = [data.load_json(f"drivers/{name}") for name in data.names("schemas/drivers", ".json")]
        facts_by_driver: dict[str, dict[str, Any]] = {}
        for facts in [*bundled, *configured]:
            facts_by_driver.setdefault(facts["driver"], {}).update(facts)
        self.by_name = {name: Profile(facts) for name, facts in facts_by_driver.items()}
        self.by_class = {name: profile for profile in self.by_name.values() for name in profile.classes}

    def legacy(self, resource: str) -> LegacyResource | None:
        """None if the resource belongs to no known driver."""
        for profile in self.by_name.values():
            for pattern in profile.legacy:
                if fnmatchcase(resource, pattern.name):
                    return LegacyResource(profile, pattern.class_name, pattern.selector_for(resource))
        return None

    def legacy_name_prefixes(self) -> list[str]:
        """The fixed text with which each legacy resource's name begins."""
        patterns = [pattern for profile in self.by_name.values() for pattern in profile.legacy]
        return [re.sub(r"[*?].*", "", pattern.name) for pattern in patterns]
