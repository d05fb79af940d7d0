"""Points a finding at the installation that causes it."""

from dralint.model.stack.installs import Install
from dralint.problems import Related
from dralint.source.nodes import YamlNode


def related_setting(install: Install, setting: YamlNode, message: str) -> tuple[Related, ...]:
    """The setting if it is written, and else the installation. An inventory has no places."""
    if install.is_from_inventory:
        return ()
    place = install.place_of(setting)
    return (Related(place.head_span if place.is_map or place.is_list else place.entry_span, message),)


def where_installed(install: Install) -> str:
    """The words that follow the name of a program."""
    return "in the inventory" if install.is_from_inventory else "that the project installs"
