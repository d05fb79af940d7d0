"""Helm has the same template language and the same Sprig, so the real program is the reference."""

import json
import random
import subprocess

from tests.go_template.helpers import run
from tests.support.helm import needs_helm

VALUES = {
    "name": "Team_A.prod",
    "path": "apps/team-a/prod/config.yaml",
    "blank": "",
    "padded": "  two words \n",
    "yes": True,
    "no": False,
    "count": 3,
    "zero": 0,
    "million": 12000000,
    "half": 0.5,
    "zones": ["b", "a", "c", "a"],
    "none": [],
    "gpu": {"class": "gpu.nvidia.com", "count": 2, "labels": {"a/b": "c"}},
    "pods": [{"name": "x", "claims": [{"name": "gpu"}]}, {"name": "z", "claims": []}],
    "odd": ["true", "1", "", "a: b", "- a", "a#b", "a #b", "*", "it's", 'q"q', "a&b", None, {}, [[1, 2]], "1.0", "~"],
}
TEMPLATES = r"""
a {{- .name -}} b {{/* c */}} d {{- /* e */ -}} f {{ -3 }} {{ "}}" }} {{ `r\n` }} {{ "t\t\"\u00e9" }}
{{ .count }} {{ .million }} {{ .half }} {{ .yes }} {{ .zones }} {{ .gpu }} {{ 1.50 }} {{ 0x1f }} {{ .million | int }}
{{ if .no }}a{{ else if .blank }}b{{ else if .zones }}c{{ else }}d{{ end }}{{ if .missing }}e{{ end }}
{{ with .gpu }}{{ .class }} {{ $.name }}{{ end }} {{ with .none }}a{{ else }}b{{ end }}
{{ with $g := .gpu }}{{ $g.count }}{{ end }} {{ with .no }}a{{ else with .name }}{{ . }}{{ end }}
{{ range .zones }}{{ . }},{{ end }} {{ range $i, $z := .zones }}{{ $i }}={{ $z }} {{ end }}
{{ range $k, $v := .gpu }}{{ $k }}={{ $v }};{{ end }} {{ range .none }}a{{ else }}b{{ end }}
{{ range $z := .zones }}{{ if eq $z "a" }}{{ continue }}{{ end }}{{ if eq $z "c" }}{{ break }}{{ end }}{{ $z }}{{ end }}
{{ $x := 1 }}{{ range until 3 }}{{ $x = add $x . }}{{ $y := $x }}{{ end }}{{ $x }} {{ untilStep 1 9 3 }}
{{ $x := "a" }}{{ if .yes }}{{ $x := "b" }}{{ $x }}{{ end }}{{ $x }} {{ (index .pods 0).name }} {{ (.gpu).class }}
{{ index .gpu "labels" "a/b" }} {{ index .zones 1 }} {{ len .zones }} {{ len .name }} {{ slice .zones 1 3 }}
{{ and .yes .name }} {{ and .zero .name }} {{ or .blank .zero "x" }} {{ not .none }} {{ and .no (fail "x") }}
{{ eq .name "a" "Team_A.prod" }} {{ ne .yes .no }} {{ lt 1 2 }} {{ ge "a" "b" }} {{ gt .count 2.0 }} {{ le 2 2 }}
{{ printf "%s-%d-%v-%q-%03d-%5s|%-5s|%t %%" .name 4 .count .name 7 "a" "b" .yes }} {{ printf "%.2f" .half }}
{{ print "a" 1 2 "b" .yes }} {{ println "a" 1 }} {{ cat "a" 1 .missing .zones }} {{ toString .count }}
{{ .missing | default "d" }} {{ default 5 .zero }} {{ default "d" .name }} {{ coalesce .blank .none .count }}
{{ ternary "a" "b" .yes }} {{ .no | ternary "a" "b" }} {{ empty .blank }} {{ all .yes .no }} {{ any .yes .no }}
{{ dig "gpu" "labels" "a/b" "d" (dict "gpu" .gpu) }} {{ dig "labels" "x" "d" .gpu }} {{ hasKey .gpu "count" }}
{{ get .gpu "class" }} {{ get .gpu "x" | quote }} {{ keys .gpu | sortAlpha }} {{ pick .gpu "count" }}
{{ omit .gpu "labels" }} {{ $d := dict "a" 1 }}{{ $_ := set $d "b" 2 }}{{ $_ := unset $d "a" }}{{ $d }}
{{ merge (dict "count" 9 "labels" (dict "d" "e")) .gpu }} {{ mergeOverwrite (deepCopy .gpu) (dict "count" 9) }}
{{ first .zones }} {{ last .zones }} {{ rest .zones }} {{ initial .zones }} {{ reverse .zones }} {{ uniq .zones }}
{{ append .zones "d" }} {{ prepend .zones "d" }} {{ concat .zones (list 1 2) }} {{ without .zones "a" }}
{{ has "a" .zones }} {{ compact (list "" "a") }} {{ join "," .zones }} {{ join "-" (list 1 nil 2) }}
{{ splitList "/" .path }} {{ (split "/" .path)._1 }} {{ splitn "/" 2 .path }} {{ splitList "/" .path | last }}
{{ contains "team" .path }} {{ hasPrefix "apps" .path }} {{ hasSuffix "x" .path }} {{ ext .path }} {{ clean "a/../b/" }}
{{ toYaml .gpu }} {{ toYaml .pods | nindent 2 }} {{ toYaml .name }} {{ toYaml .none }} {{ toYaml .count }}
{{ toYaml .odd }}
{{ toJson .odd }} {{ toRawJson .odd }} {{ mustToJson .gpu }} {{ toJson .million }} {{ quote .count .missing .name }}
{{ (fromYaml "a: {b: c}").a.b }} {{ (fromJson "{\"a\": [1]}").a }} {{ fromYamlArray "[a, b]" }}
{{ int "12" }} {{ int "x" }} {{ int .half }} {{ atoi "7" }} {{ add1 .count }} {{ sub 1 .count }} {{ mul .count 2 2 }}
{{ div 7 2 }} {{ div -7 2 }} {{ mod 7 3 }} {{ max 1 .count }} {{ min 1 .count }} {{ kindIs "map" .gpu }}
{{ kindOf .count }} {{ .name | b64enc | b64dec }} {{ sha1sum .name }} {{ adler32sum .name }}
{{ regexMatch "^apps/[a-z-]+/" .path }} {{ regexFind "[a-z]+-." .path }} {{ regexFindAll "[a-z]+" .path 2 }}
{{ regexReplaceAll "[^a-z]+" .name "-" }} {{ regexReplaceAllLiteral "^apps/" .path "$" }} {{ regexSplit "/+" .path -1 }}
""".strip().splitlines()
STRINGS = [".name", ".path", ".blank", ".padded", ".gpu.class", '"/a//b/"']
STRING_STEPS = [
    *[
        "lower",
        "upper",
        "title",
        "trim",
        "nospace",
        "quote",
        "squote",
        "base",
        "dir",
        "ext",
        "b64enc",
        "sha256sum",
        "toJson",
        "toString",
    ],
    *['trimPrefix "apps/"', 'trimSuffix ".yaml"', 'trimAll "/a"', 'replace "a" "--"', 'default "d"', 'printf "x%sx"'],
    *["trunc 5", "trunc -4", "trunc 0", "repeat 2", "indent 2", "nindent 1", 'splitList "/" | join "."'],
]


def random_pipelines(count):
    generator = random.Random(12)
    for _ in range(count):
        steps = generator.choices(STRING_STEPS, k=generator.randint(1, 4))
        yield "{{ " + " | ".join([generator.choice(STRINGS), *steps]) + " }}"


def print_with_helm(folder, templates):
    (folder / "templates").mkdir()
    (folder / "Chart.yaml").write_text("{apiVersion: v2, name: test, version: 1.0.0}")
    (folder / "values.yaml").write_text(json.dumps({"data": VALUES, "templates": templates}))
    (folder / "templates" / "all.yaml").write_text(
        "".join(f'{{{{ define "{number}" }}}}{text}{{{{ end }}}}' for number, text in enumerate(templates))
        + "\nprinted:\n{{ range $number, $_ := .Values.templates }}"
        + "- {{ include (toString $number) $.Values.data | toJson }}\n{{ end }}"
    )
    result = subprocess.run(["helm", "template", str(folder)], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return [json.loads(line.removeprefix("- ")) for line in result.stdout.splitlines() if line.startswith("- ")]


@needs_helm
def test_prints_what_helm_prints(tmp_path):
    templates = [*TEMPLATES, *random_pipelines(400)]
    expected = dict(zip(templates, print_with_helm(tmp_path, templates), strict=True))
    printed = {template: run(template, json.dumps(VALUES)).text for template in templates}
    assert printed == expected
