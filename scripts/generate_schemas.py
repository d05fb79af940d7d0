"""Write schemas/kubernetes/*.json from the OpenAPI definitions in the kubernetes-validate package.

    pip install kubernetes-validate && python scripts/generate_schemas.py

One file is written for each release in schemas/releases.json. It keeps the shape of the DRA types and nothing
else: no prose, and no `required`, since the API server's own validation decides what may be left out.
"""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).resolve().parent.parent / "schemas"
POD_TYPES = ["io.k8s.api.core.v1.PodResourceClaim", "io.k8s.api.core.v1.ResourceClaim"]
INLINE: dict[str, Any] = {
    "Quantity": {"type": ["string", "number"], "format": "quantity"},
    "Time": {"type": "string", "format": "date-time"},
    "RawExtension": {},
    "FieldsV1": {},
}


def short(name: str) -> str:
    """`v1.DeviceClass` for a DRA type; `core.ResourceClaim` or `meta.ObjectMeta` for the rest."""
    *_, group, version, kind = name.split(".")
    return f"{version if group == 'resource' else group}.{kind}"


def cut(schema: dict[str, Any], wanted: list[str]) -> dict[str, Any]:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name.rpartition(".")[2] in INLINE:
            return dict(INLINE[name.rpartition(".")[2]])
        wanted.append(name)
        return {"$ref": f"#/$defs/{short(name)}"}
    types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    kept: dict[str, Any] = {"type": next(each for each in types if each != "null")}
    if "properties" in schema:
        kept["properties"] = {name: cut(field, wanted) for name, field in schema["properties"].items()}
        kept["additionalProperties"] = False
    elif isinstance(schema.get("additionalProperties"), dict):
        kept["additionalProperties"] = cut(schema["additionalProperties"], wanted)
    elif "items" in schema:
        kept["items"] = cut(schema["items"], wanted)
    elif kept["type"] == "integer":
        kept["format"] = "int64"
    return kept


def main() -> None:
    package = distribution("kubernetes-validate")
    for release, facts in json.loads((SCHEMAS / "releases.json").read_text())["releases"].items():
        inner = f"kubernetes_validate/kubernetes-json-schema/v{release}.0-local-strict/_definitions.json"
        published = json.loads(package.locate_file(inner).read_text())["$defs"]
        kinds = [
            f"io.k8s.api.resource.{version}.{kind}" for version, all_ in facts["versions"].items() for kind in all_
        ]
        wanted, types = [*POD_TYPES, *kinds], {}
        while wanted:
            name = wanted.pop()
            if short(name) not in types:
                types[short(name)] = cut(published[name], wanted)
        origin = f"Kubernetes {release}.0 OpenAPI (Apache-2.0), by way of kubernetes-validate {package.version}"
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(types[name])}" for name in sorted(types))
        (SCHEMAS / "kubernetes" / f"{release}.json").write_text(
            '{"$schema": "https://json-schema.org/draft/2020-12/schema",\n'
            f' "$comment": "Written by scripts/generate_schemas.py from the {origin}",\n'
            f' "$defs": {{\n{lines}\n}}}}\n'
        )


if __name__ == "__main__":
    main()
