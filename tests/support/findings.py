"""Short forms of a run's findings."""


def found(repo, *objects, notes=False):
    """The rule of each finding, and the text that it points at."""
    repo.write({"app.yaml": list(objects)})
    return [(finding["rule"], repo.text_at(finding)) for finding in repo.findings(notes=notes)]


def skip_reasons(repo):
    return [skip["reason"] for skip in repo.report()["skipped"]]
