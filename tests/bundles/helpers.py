"""A small Kustomize base, and ways to put an overlay on it and to look at the bundles."""

from dralint.bundles.discovery import discover
from dralint.bundles.helm.running.runner import HelmRunner
from dralint.bundles.repository import Repository
from dralint.kube.release import Release
from dralint.source.files import Files
from dralint.source.prefilter import Prefilter
from tests.support import objects as o

BASE = {
    "base/app.yaml": o.workload(),
    "base/gpu.yaml": o.template(),
    "base/kustomization.yaml": o.kustomization("app.yaml", "gpu.yaml"),
}
TEMPLATE_NAME_POINTER = "/spec/template/spec/resourceClaims/0/resourceClaimTemplateName"


def write_overlay(repo, **fields):
    """Write the base, and the overlay prod/ with these fields."""
    return repo.write({**BASE, "prod/kustomization.yaml": o.kustomization("../base", **fields)})


def deployment_patch(**pod_spec):
    """A strategic merge patch for the pod of the base's Deployment."""
    return o.thing("apps/v1", "Deployment", "app", spec={"template": {"spec": pod_spec}})


def open_repository(repo, charts=(), release_for=lambda _: Release()):
    root = str(repo.path)
    files = Files([root], Prefilter(legacy_names=["nvidia.com/gpu"]))
    return Repository(files, root=root, boundary=root, charts=charts, release_for=release_for, helm=HelmRunner())


def last_bundle(repo):
    """The bundle at the end of the project's chain of declarations, or its only one."""
    return discover(open_repository(repo)).bundles[-1]


def manifest_of(bundle, kind):
    (manifest,) = [manifest for manifest in bundle.manifests if manifest.kind == kind]
    return manifest
