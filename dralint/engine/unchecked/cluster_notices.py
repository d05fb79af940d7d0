"""What a report says about the clusters that its objects were judged for."""

from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.model.clusters.cluster import Cluster
from dralint.words import quote


def releases_of(project: Project, judged: list[Cluster]) -> list[str]:
    """`judged` are the clusters that got an object of this run."""
    releases = {cluster.release.minor: cluster.release.version for cluster in judged or [project.cluster]}
    return [releases[minor] for minor in sorted(releases)]


def notices_about(project: Project, judged: list[Cluster], scope: Scope) -> list[str]:
    notices = [notice for cluster in judged or [project.cluster] for notice in cluster.notices]
    if project.root not in scope:
        return notices
    # A typo in a destination or a path would otherwise turn off the checks of hardware without a word.
    for cluster in project.clusters.values():
        if cluster.name and cluster not in judged and project.options.covers_cluster(cluster.name):
            notices.append(
                f"nothing about devices goes to cluster {quote(cluster.name)}; check its destinations and paths"
            )
    return notices
