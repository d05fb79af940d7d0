"""What the manual prints, configures and links to is true."""

import json
import re
import shlex
from typing import NamedTuple

import pytest

import dralint
from dralint import catalog, data
from dralint.policies.cel_view import FIELDS
from tests.support import objects as o
from tests.support.pages import REPOSITORY

PAGES = {
    path.relative_to(REPOSITORY).as_posix(): path.read_text(encoding="utf-8")
    for path in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
}
CONFIGURATION_PAGES = ["docs/configuration.md", "docs/clusters.md", "docs/custom-resources.md", "docs/drivers.md"]
PENDING_CLUSTER = REPOSITORY / "fixtures/tour/pending.json"


class Symptom(NamedTuple):
    quote: str | None
    rules: set[str]


def blocks(language, *pages):
    return [
        block
        for page in pages or PAGES
        for block in re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.S | re.M)
    ]


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.partition("\n")[0])
def test_printed_output(repo, monkeypatch, block):
    command, _, printed = block.partition("\n")
    monkeypatch.chdir(REPOSITORY)
    result = repo.run(*shlex.split(command)[2:])
    assert result.out + result.err == printed


def symptoms_in_the_guide():
    """The rows of the first table in pending.md: the quoted words of an event, if any, and the rules."""
    table = PAGES["docs/pending.md"].partition("| The events say |")[2].partition("\n\n")[0]
    for row in table.splitlines()[2:]:
        quoted = re.match(r"\| `(.*?)`", row)
        yield Symptom(quoted[1] if quoted else None, set(re.findall(r"\.\./rules/(.*?)\.md", row)))


def recorded(kind):
    """What a real control plane made of the guide's fixture."""
    objects = json.loads(PENDING_CLUSTER.read_text(encoding="utf-8"))["items"]
    return [item for item in objects if item["kind"] == kind]


def shows(pod, symptom):
    warnings = [
        event["message"]
        for event in recorded("Event")
        if event["type"] == "Warning" and event["involvedObject"]["uid"] == pod["metadata"]["uid"]
    ]
    if symptom.quote is None:
        return not warnings
    pattern = ".*".join(map(re.escape, symptom.quote.split("…")))
    return any(re.search(pattern, warning) for warning in warnings)


@pytest.mark.parametrize("symptom", list(symptoms_in_the_guide()), ids=lambda symptom: ",".join(sorted(symptom.rules)))
def test_each_symptom_in_the_guide_was_seen_on_a_pod_with_that_mistake(symptom):
    pods_and_templates = set()
    for pod in recorded("Pod"):
        if shows(pod, symptom):
            [reference] = pod["spec"]["resourceClaims"]
            pods_and_templates |= {pod["metadata"]["name"], reference.get("resourceClaimTemplateName")}
    report = dralint.check([REPOSITORY / "fixtures/tour/pending"], inventory=PENDING_CLUSTER, select=symptom.rules)
    assert pods_and_templates & {finding.object.name for finding in report.findings}


def test_the_python_example(monkeypatch, capsys):
    monkeypatch.chdir(REPOSITORY)
    exec(blocks("python", "docs/commands.md")[0])
    assert capsys.readouterr().out == "undeclared-claim fixtures/tour/broken/detector.yaml 20 detector\n"


@pytest.mark.parametrize("command", ["check", "explain", "lsp", "migrate", "plan", "usage", "why"])
def test_every_option_is_on_the_page_of_commands(repo, command):
    options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", repo.run(command, "--help").out, re.M)
    documented = re.findall(r"--[\w-]+", PAGES["docs/commands.md"])
    assert "--config" in options
    assert [option for option in options if option not in documented] == []


def test_the_readme_lists_every_rule():
    assert sorted(re.findall(r"\]\(rules/(.*?)\.md\)", PAGES["README.md"])) == catalog.names()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (REPOSITORY / page).parent / path if path else REPOSITORY / page
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
        if not target.exists() or (
            anchor and anchor not in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
        ):
            broken.append(f"{path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("block", blocks("yaml", *CONFIGURATION_PAGES))
def test_each_configuration_example_opens(repo, block):
    repo.write(
        {".dralint.yaml": block, "cluster.yaml": o.device_class(), "prod.yaml": "", "charts/trainer/Chart.yaml": ""}
    )
    assert repo.write({"dumps/train.json": o.device_class()}).run("explain").code == 0


def test_the_readme_shows_the_hardware_of_its_tour():
    assert (REPOSITORY / "fixtures/tour/one-card/.dralint.yaml").read_text() in blocks("yaml", "README.md")


@pytest.mark.parametrize("block", blocks("yaml", "docs/policies.md"))
def test_each_policy_example_passes_the_modest_and_stops_the_greedy(repo, block):
    h100 = "device.attributes['gpu.nvidia.com'].productName.contains('H100')"
    block += "hardware: [{nodes: 1, devices: 64, class: gpu.nvidia.com, attributes: {productName: H100}}]\n"
    repo.write({"web.yaml": o.thing("v1", "Namespace", "web", labels={"stage": "production"})})
    modest = [
        o.template(requests=[o.request(selector=h100)]),
        o.workload(namespace="web", replicas=2, labels={"tier": "production"}),
    ]
    assert repo.write({".dralint.yaml": block, "apps/a.yaml": modest}).rules() == []
    requests = [o.request(selector=h100, count=5), o.request("more", "gpu.amd.com", allocationMode="All")]
    mps = {"apiVersion": "resource.nvidia.com/v1beta1", "kind": "GpuConfig", "sharing": {"strategy": "MPS"}}
    greedy = [
        o.claim(requests=requests, config=[{"opaque": {"driver": o.NVIDIA, "parameters": mps}}]),
        o.workload(namespace="web", claim="team-gpu", labels={"tier": "production"}),
    ]
    assert set(repo.write({"apps/a.yaml": greedy}).rules()) == {
        policy["name"] for policy in o.load(block)[0]["policies"]
    }


def test_every_setting_and_every_field_of_the_policy_view_is_documented():
    text = "".join(PAGES[page] for page in [*CONFIGURATION_PAGES, "docs/policies.md"])
    schema = data.load_json("config")["$defs"]
    parts = ("config", "policy", "driver", "custom-resource", "base", "pod-set", "attachment", "report")
    names = [name for part in parts for name in schema[part]["properties"]]
    names += [name for fields in FIELDS.values() for name in fields]
    assert [name for name in names if f"`{name}`" not in text and f"{name}:" not in text] == []


def test_the_page_on_the_stack_names_the_source_of_all_bundled_data():
    sources = [data.load_json(f"drivers/{name}")["source"] for name in data.names("schemas/drivers", ".json")]
    for name in data.names("schemas/operators", ".yaml"):
        sources.append(o.load(data.read(f"schemas/operators/{name}.yaml"))[0]["source"])
    sources.append(data.load_json("nvidia-releases")["source"].partition(",")[0])
    assert [source for source in sources if source not in PAGES["docs/stack.md"]] == []
