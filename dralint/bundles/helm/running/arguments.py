"""What helm is told about a release: its options and its values."""

import json
from typing import Any

from dralint.bundles.helm.running.markers import make_steady, mark_namespace, mark_release_name
from dralint.bundles.helm.running.runner import RenderRequest
from dralint.kube.release import Release
from dralint.lazy_regex import lazy_regex
from dralint.source.manifest import DRA_GROUP

_NOT_LITERAL_IN_YAML = lazy_regex("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def template_arguments(request: RenderRequest) -> list[str]:
    """All but the last argument, which is the absolute path of the chart. The values come on standard input.

    Test hooks are rendered too, since `helm test` applies them, and so does Flux with `test.enable`.
    """
    return [
        "template",
        f"--kube-version={request.kubernetes.version}.0",
        f"--namespace={mark_namespace(request.namespace)}",
        *(f"--api-versions={api}" for api in _served_apis(request.kubernetes)),
        "--values=-",
        "--",
        mark_release_name(request.release_name),
    ]


def encode_values(values: dict[str, Any]) -> bytes:
    """JSON that means the same to helm's YAML parser, which refuses an emoji that is escaped as JSON escapes it."""
    text = json.dumps(values, ensure_ascii=False)
    if "{{" in text:
        text = json.dumps(_with_steady_templates(values), ensure_ascii=False)
    return _NOT_LITERAL_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode(errors="replace")


def _with_steady_templates(value: object) -> object:
    """A chart may pass any string to `tpl`."""
    if isinstance(value, dict):
        return {key: _with_steady_templates(child) for key, child in value.items()}
    if isinstance(value, list):
        return [_with_steady_templates(item) for item in value]
    return make_steady(value) if isinstance(value, str) else value


def _served_apis(release: Release) -> list[str]:
    """The DRA entries of `.Capabilities.APIVersions`: each served version, alone and with each of its kinds."""
    apis = []
    for version, kinds in release.kinds_by_version.items():
        if version == "v1" or version in release.served_versions:
            apis.append(f"{DRA_GROUP}/{version}")
            apis += [f"{DRA_GROUP}/{version}/{kind}" for kind in kinds]
    return apis
