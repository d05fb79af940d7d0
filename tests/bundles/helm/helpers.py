"""Small charts, and ways to render them and to watch helm."""

import io
import tarfile

from dralint.bundles.helm.running.runner import HelmRunner, RenderRequest
from dralint.kube.release import Release
from tests.bundles.helpers import open_repository
from tests.support import objects as o

POD = o.dump(o.pod(containers=[o.container(uses=["CLAIM"])])).replace("CLAIM", "{{ .Values.claim }}")
"""A template that gives one `undeclared-claim` error, unless the value `claim` is "gpu"."""


def chart(folder="chart", files=None, *, name=None, **metadata):
    """The files of a chart, for `repo.write`."""
    chart_file = o.dump(
        {"apiVersion": "v2", "name": name or folder.rpartition("/")[-1], "version": "1.0.0", **metadata}
    )
    return {f"{folder}/{path}": content for path, content in {"Chart.yaml": chart_file, **(files or {})}.items()}


def gpu_chart(folder="chart", files=None, *, claim="gpu", **metadata):
    """A chart with a pod and its claim template."""
    own_files = {
        "values.yaml": f"claim: {claim}\n",
        "templates/pod.yaml": POD,
        "templates/gpu.yaml": o.dump(o.template()),
    }
    return chart(folder, own_files | (files or {}), **metadata)


def dependency(name, **fields):
    return {"name": name, "version": "1.0.0", **fields}


def pack(files):
    """A .tgz of these texts or bytes."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()


def snapshot(repo, folder="chart"):
    return open_repository(repo).chart_in(str(repo.path / folder))


def request(repo, folder="chart", **fields):
    return RenderRequest(snapshot(repo, folder), "app", "ml", {}, False, Release())._replace(**fields)


def render(repo, folder="chart", *, use_cache=True, **fields):
    runner = HelmRunner(use_cache=use_cache)
    try:
        return runner.render(request(repo, folder, **fields))
    finally:
        runner.finish()


def render_text(repo, template, **fields):
    """What a chart with this one template gives, without the lines that helm puts above it."""
    output = render(repo.write(chart(files={"templates/a.yaml": template})), **fields)
    return output.partition("a.yaml\n")[-1].strip() if isinstance(output, str) else output
