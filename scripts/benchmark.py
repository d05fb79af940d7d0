"""Measure the median time and the peak memory of whole dralint processes. It runs on Linux and macOS.

python3 scripts/dev.py python scripts/benchmark.py [--runs 5] [PART]...
"""

import argparse
import compileall
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmark_editor import benchmark_editor, benchmark_editor_memory, benchmark_editor_values
from benchmark_growth import benchmark_bundles, benchmark_growth, benchmark_inventory
from measuring import DRALINT, Cost, Job, json_output, measure, measure_once, summarize
from sample_releases import CHART_FOLDER, RELEASES, write_releases
from samples import write_cluster, write_monorepo

LOAD_ALL = """
import pathlib, ruamel.yaml
yaml = ruamel.yaml.YAML(typ="safe")
assert "CParser" in yaml.Parser.__name__
for path in pathlib.Path().rglob("*.yaml"):
    list(yaml.load_all(path.read_bytes()))
"""
BASELINE = [sys.executable, "-c", LOAD_ALL]
IMPORTS_ONLY = [sys.executable, "-c", "import click, ruamel.yaml, jsonschema"]


def monorepo(scratch: Path, *, apps: int, percent: int, is_plain: bool = True) -> Path:
    """The folder of a generated repository, in which dralint is known to find every planted mistake."""
    folder = scratch / f"{apps}-{percent}-{'plain' if is_plain else 'varied'}"
    if folder.exists():
        return folder
    mistakes = write_monorepo(folder, apps, percent, is_plain=is_plain)
    findings = json_output(Job([*DRALINT, "--format=json"], folder))["findings"]
    if len(findings) != mistakes:
        sys.exit(f"dralint reports {len(findings)} findings, but {mistakes} mistakes were planted")
    return folder


def kubeconform_command() -> list[str] | None:
    """With local schemas only: those in $KUBECONFORM_SCHEMAS, named like deployment-apps-v1.json."""
    if not shutil.which("kubeconform"):
        return None
    schemas = os.environ.get("KUBECONFORM_SCHEMAS")
    if not schemas:
        print("kubeconform is left out: set KUBECONFORM_SCHEMAS to a folder of standalone schemas")
        return None
    location = os.path.join(os.path.abspath(schemas), "{{.ResourceKind}}{{.KindSuffix}}.json")
    return ["kubeconform", "-ignore-missing-schemas", "-schema-location", location, "."]


def benchmark_check(scratch: Path, runs: int) -> None:
    """Compare `check` with only loading the YAML, and its start-up with only importing its libraries."""
    commands = [DRALINT, BASELINE]
    if kubeconform := kubeconform_command():
        commands.append(kubeconform)
    for apps, percent in ((2500, 10), (1000, 100)):
        folder = monorepo(scratch, apps=apps, percent=percent)
        dralint, baseline, *others = measure([Job(command, folder) for command in commands], runs)
        print(f"{apps} {percent}: {dralint}; baseline {baseline}; ratio {dralint.seconds / baseline.seconds:.3f}")
        for cost in others:
            print(f"  kubeconform {cost}; ratio {cost.seconds / baseline.seconds:.3f}")

    folder = monorepo(scratch, apps=1, percent=100)
    # Short runs vary more, so there are more of them.
    dralint, imports = measure([Job(DRALINT, folder), Job(IMPORTS_ONLY, folder)], runs * 5)
    print(f"one app: {dralint}; imports {imports}; ratio {dralint.seconds / imports.seconds:.2f}")


def benchmark_varied(scratch: Path, runs: int) -> None:
    """The same repositories with flow collections, anchors and blocks of text, which need the full parser."""
    for apps, percent in ((2500, 10), (1000, 100)):
        folder = monorepo(scratch, apps=apps, percent=percent, is_plain=False)
        dralint, baseline = measure([Job(DRALINT, folder), Job(BASELINE, folder)], runs)
        ratio = dralint.seconds / baseline.seconds
        print(f"{apps} {percent}, varied YAML: {dralint}; baseline {baseline}; ratio {ratio:.3f}")


def benchmark_large(scratch: Path, runs: int) -> None:
    """Show how `check` grows with a repository of ten times the size."""
    jobs = [Job(DRALINT, monorepo(scratch, apps=apps, percent=10)) for apps in (2500, 25000)]
    small, large = measure(jobs, runs)
    print(f"25000 10: {large}; {large.seconds / small.seconds:.1f} times 2500 10")


def benchmark_plan(scratch: Path, runs: int) -> None:
    small_job = plan_job(scratch, nodes=1000)
    large_job = plan_job(scratch, nodes=10000)
    placed = sum(workload["placed"] for workload in json_output(small_job)["workloads"])
    small, large = measure([small_job, large_job], runs)
    print(f"plan, {placed} pods placed on 1000 nodes: {small}")
    print(f"plan, ten times the size: {large}; {large.seconds / small.seconds:.1f} times")


def plan_job(scratch: Path, *, nodes: int) -> Job:
    folder = scratch / f"cluster-{nodes}"
    write_cluster(folder, nodes)
    return Job([*DRALINT, "plan", "apps", "--inventory", "cluster.json", "--format", "json"], folder)


def benchmark_charts(scratch: Path, runs: int) -> None:
    """Compare `check` on many releases of one chart with running `helm template` for each in turn."""
    if not shutil.which("helm"):
        print("charts are left out: helm is not on PATH")
        return
    folder = scratch / "releases"
    releases = write_releases(folder, RELEASES)
    cache = scratch / "cache"
    os.environ["XDG_CACHE_HOME"] = str(cache)
    findings = json_output(Job([*DRALINT, "--format=json"], folder))["findings"]
    planted = [release.values_file for release in releases if release.has_mistake]
    if [finding["path"] for finding in findings] != planted:
        sys.exit(f"dralint's {len(findings)} findings are not the {len(planted)} mistakes that were planted")

    commands = [
        f"helm template {item.name} {CHART_FOLDER} -n {item.namespace} -f {item.values_file}" for item in releases
    ]
    helm_in_turn = Job(["sh", "-c", " && ".join(commands) + " || exit 2"], folder)
    costs: dict[str, list[Cost]] = {"helm in turn": [], "empty cache": [], "one values file changed": []}
    for run in range(runs):
        costs["helm in turn"].append(measure_once(helm_in_turn))
        shutil.rmtree(cache)
        costs["empty cache"].append(measure_once(Job(DRALINT, folder)))
        with open(folder / releases[0].values_file, "a") as values:
            values.write(f"change{run}: true\n")
        costs["one values file changed"].append(measure_once(Job(DRALINT, folder)))
    baseline = summarize(costs.pop("helm in turn"))
    print(f"{RELEASES} releases, helm in turn: {baseline}")
    for title, samples in costs.items():
        cost = summarize(samples)
        print(f"{RELEASES} releases, {title}: {cost}; ratio {cost.seconds / baseline.seconds:.3f}")


PARTS: dict[str, Callable[[Path, int], None]] = {
    "check": benchmark_check,
    "varied": benchmark_varied,
    "large": benchmark_large,
    "plan": benchmark_plan,
    "editor": benchmark_editor,
    "editor-values": benchmark_editor_values,
    "editor-memory": benchmark_editor_memory,
    "charts": benchmark_charts,
    "growth": benchmark_growth,
    "bundles": benchmark_bundles,
    "inventory": benchmark_inventory,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5, help="how many times to run each command")
    parser.add_argument("--shape", default="", metavar="TEXT", help="for growth: only shapes with this in their title")
    parser.add_argument("--scale", type=int, default=1, help="for growth: multiply every size by this")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in PARTS:
            parser.error(f"there is no part {name}")
    # pip compiles a package when it installs it, so compiling is not part of what users wait for.
    compileall.compile_dir(Path(__file__).parent.parent / "dralint", quiet=1)
    parts = PARTS | {"growth": partial(benchmark_growth, only=arguments.shape, scale=arguments.scale)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            parts[name](Path(scratch).resolve(), arguments.runs)


if __name__ == "__main__":
    main()
