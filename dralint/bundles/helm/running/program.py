"""The helm program on this machine, and the surroundings that it is started in."""

import os
import shutil
from typing import NamedTuple

from dralint import limits

_INHERITED = ("PATH", "SYSTEMROOT", "WINDIR")
_INHERITED_BY_LAUNCHERS = ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_", "ASDF_", "MISE_", "AQUA_")
_HOMES = ("HOME", "USERPROFILE", "APPDATA", "TMPDIR", "TEMP", "TMP")
_HELM_HOMES = ("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_PLUGINS")


class HelmProgram(NamedTuple):
    """An installed helm."""

    path: str
    identity: str
    """Changes when helm is replaced. Asking helm for its version would take as long as a render."""
    is_launcher: bool
    """It belongs to a version manager such as asdf, which needs the user's home to find the real helm."""

    def environment(self, empty_folder: str) -> dict[str, str]:
        """No cluster, plugin, proxy or setting of the user's can be reached from this."""
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= dict.fromkeys((*_HOMES, *_HELM_HOMES), empty_folder)
        if self.is_launcher:
            environment |= {name: text for name, text in os.environ.items() if name.startswith(_INHERITED_BY_LAUNCHERS)}
        return environment | {
            "HELM_NO_PLUGINS": "1",
            "KUBECONFIG": os.path.join(empty_folder, "kubeconfig"),
            "TZ": "UTC",
            # helm is short-lived, and takes a fifth less time if it collects garbage less often.
            "GOGC": "400",
            "GOMEMLIMIT": str(limits.HELM_MEMORY_BYTES // 2),
        }


def find_helm() -> HelmProgram | None:
    """Unlike a shell on Windows, this does not look in the current folder, which may be the repository."""
    name = "helm.exe" if os.name == "nt" else "helm"
    for folder in filter(None, os.get_exec_path()):
        path = os.path.abspath(os.path.join(folder, name))
        if shutil.which(path):
            real_path = os.path.realpath(path)
            status = os.stat(real_path)
            identity = f"{real_path!a} {status.st_size} {status.st_mtime_ns}"
            is_launcher = os.path.basename(folder) == "shims" or not os.path.basename(real_path).startswith("helm")
            return HelmProgram(path, identity, is_launcher)
    return None
