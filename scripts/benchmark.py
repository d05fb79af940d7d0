"""Measure whole processes side by side, as medians with peak memory. Linux and macOS.

python3 scripts/dev.py python scripts/benchmark.py [--runs 5] [check] [large] [plan] [editor]
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any, NamedTuple

from samples import write_cluster, write_monorepo

DRALINT = [str(Path(sys.executable).with_name("dralint"))]
LOAD_ALL = """
import pathlib, ruamel.yaml
yaml = ruamel.yaml.YAML(typ="safe")
assert "CParser" in yaml.Parser.__name__
for path in pathlib.Path().rglob("*.yaml"):
    list(yaml.load_all(path.read_bytes()))
"""
BASELINE = [sys.executable, "-c", LOAD_ALL]
IMPORTS = [sys.executable, "-c", "import click, ruamel.yaml, jsonschema"]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def once(command: list[str], folder: Path) -> Cost:
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command[0]} exited with {process.returncode}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def side_by_side(runs: int, *work: tuple[list[str], Path]) -> list[Cost]:
    """The commands take turns, so that a busy moment falls on all of them."""
    rounds = [[once(*each) for each in work] for _ in range(runs)]
    columns = zip(*rounds, strict=True)
    return [Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs)) for costs in columns]


def monorepo(home: Path, apps: int, percent: int) -> Path:
    folder = home / f"{apps}-{percent}"
    if not folder.exists():
        mistakes = write_monorepo(folder, apps, percent)
        report = json.loads(subprocess.run([*DRALINT, "--format=json"], cwd=folder, capture_output=True).stdout)
        if len(report["findings"]) != mistakes:
            sys.exit(f"dralint reports {len(report['findings'])} findings, and {mistakes} mistakes were planted")
    return folder


def kubeconform() -> list[list[str]]:
    """With local schemas only: those in $KUBECONFORM_SCHEMAS, named like deployment-apps-v1.json."""
    schemas = os.environ.get("KUBECONFORM_SCHEMAS")
    if not shutil.which("kubeconform"):
        return []
    if not schemas:
        print("kubeconform is left out: set KUBECONFORM_SCHEMAS to a folder of standalone schemas")
        return []
    location = os.path.join(os.path.abspath(schemas), "{{.ResourceKind}}{{.KindSuffix}}.json")
    return [["kubeconform", "-ignore-missing-schemas", "-schema-location", location, "."]]


def check(home: Path, runs: int) -> None:
    for apps, percent in ((2500, 10), (1000, 100)):
        folder = monorepo(home, apps, percent)
        ours, baseline, *other = side_by_side(runs, *((each, folder) for each in [DRALINT, BASELINE, *kubeconform()]))
        print(f"{apps} {percent}: {ours}; baseline {baseline}; ratio {ours.seconds / baseline.seconds:.3f}")
        for cost in other:
            print(f"  kubeconform {cost}; ratio {cost.seconds / baseline.seconds:.3f}")
    folder = monorepo(home, 1, 100)
    ours, imports = side_by_side(runs * 5, (DRALINT, folder), (IMPORTS, folder))
    print(f"one app: {ours}; imports {imports}; ratio {ours.seconds / imports.seconds:.2f}")


def large(home: Path, runs: int) -> None:
    small, big = side_by_side(runs, (DRALINT, monorepo(home, 2500, 10)), (DRALINT, monorepo(home, 25000, 10)))
    print(f"25000 10: {big}; {big.seconds / small.seconds:.1f} times 2500 10")


def plan(home: Path, runs: int) -> None:
    command = [*DRALINT, "plan", "apps", "--inventory", "cluster.json", "--format", "json"]
    for nodes in (1000, 10000):
        write_cluster(home / f"cluster-{nodes}", nodes)
    answer = json.loads(subprocess.run(command, cwd=home / "cluster-1000", capture_output=True).stdout)
    small, big = side_by_side(runs, (command, home / "cluster-1000"), (command, home / "cluster-10000"))
    print(f"plan, {sum(each['placed'] for each in answer['workloads'])} pods placed on 1000 nodes: {small}")
    print(f"plan, ten times the size: {big}; {big.seconds / small.seconds:.1f} times")


def send(pipe: IO[bytes], method: str, params: dict[str, Any], **more: Any) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    headers = dict(line.lower().split(b": ") for line in iter(lambda: pipe.readline().strip(), b""))
    return json.loads(pipe.read(int(headers[b"content-length"])))


def editor(home: Path, runs: int) -> None:
    folder = monorepo(home, 2500, 10)
    path = folder / "apps/team-09/app-00009/deployment.yaml"
    text, times = path.read_text(), []
    with subprocess.Popen([*DRALINT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"processId": None, "rootUri": folder.as_uri(), "capabilities": {}}, id=1)
        receive(server.stdout)
        document = {"uri": path.as_uri(), "languageId": "yaml", "version": 0, "text": text}
        send(server.stdin, "textDocument/didOpen", {"textDocument": document})
        receive(server.stdout)
        for version in range(1, 40 * runs + 1):
            edited = text.replace("app-00009-gpu", f"app-00009-gpu{version}") if version % 2 else text
            change = {"textDocument": {"uri": path.as_uri(), "version": version}, "contentChanges": [{"text": edited}]}
            began = time.perf_counter()
            send(server.stdin, "textDocument/didChange", change)
            diagnostics = receive(server.stdout)["params"]["diagnostics"]
            times.append((time.perf_counter() - began) * 1000)
            assert len(diagnostics) == version % 2
        server.kill()
    cuts = statistics.quantiles(times, n=20)
    print(f"editor: median {cuts[9]:.1f} ms, 95th percentile {cuts[18]:.1f} ms")


def main() -> None:
    parts = {each.__name__: each for each in (check, large, plan, editor)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()}")
    compileall.compile_dir(Path(__file__).parent.parent / "dralint", quiet=1)  # as pip does when it installs
    with tempfile.TemporaryDirectory() as home:
        for name in options.parts or parts:
            parts[name](Path(home).resolve(), options.runs)


if __name__ == "__main__":
    main()
