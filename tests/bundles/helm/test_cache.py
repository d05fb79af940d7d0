"""Results are kept between runs, and the cache can never change an answer."""

import os
import stat
from pathlib import Path

import pytest

from dralint import limits
from dralint.bundles.helm.running.cache import RenderCache
from dralint.kube.release import Release
from tests.bundles.helm.helpers import render_text
from tests.support.helm import needs_helm
from tests.support.platforms import IS_WINDOWS


def entries():
    return sorted(Path(os.environ["XDG_CACHE_HOME"]).glob("dralint/charts/*"))


@needs_helm
@pytest.mark.parametrize("template", ["a: 1", "{{ fail `no` }}"])
def test_a_second_run_starts_no_helm_and_writes_no_copy(repo, helm_runs, monkeypatch, template):
    first = render_text(repo, template)
    monkeypatch.delattr("tempfile.mkdtemp")
    assert render_text(repo.write({"chart/values-prod.yaml": "unused: here"}), template) == first
    assert len(helm_runs) == 1


@needs_helm
def test_all_that_goes_in_is_part_of_the_key(repo):
    changes = [{}, {"values": {"a": 1}}, {"release_name": "b"}, {"namespace": "b"}, {"kubernetes": Release("1.34")}]
    for fields in changes:
        render_text(repo, "a: 1", **fields)
    render_text(repo.write({"chart/templates/_helpers.tpl": ""}), "a: 1")
    assert len(entries()) == len(changes) + 1


@needs_helm
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-2], lambda data: data.replace(b": 1", b": 2")]
)
def test_a_damaged_entry_is_rendered_again(repo, damage):
    render_text(repo, "a: 1")
    (entry,) = entries()
    intact = entry.read_bytes()
    entry.write_bytes(damage(intact))
    assert render_text(repo, "a: 1") == "a: 1"
    assert entry.read_bytes() == intact


@needs_helm
def test_a_cache_that_cannot_be_written_does_no_harm(repo):
    Path(os.environ["XDG_CACHE_HOME"], "dralint").write_text("not a folder")
    assert render_text(repo, "a: 1") == "a: 1"


@needs_helm
def test_the_cache_can_be_switched_off(repo, helm_runs):
    render_text(repo, "a: 1", use_cache=False)
    assert entries() == []
    render_text(repo, "a: 1")
    render_text(repo, "a: 1", use_cache=False)
    assert len(helm_runs) == 3


@needs_helm
def test_entries_are_private_and_hold_no_secret(repo):
    render_text(repo, "kind: Secret\nstringData: {a: hunter2}")
    render_text(repo, "kind: Secret\nother: &shared {a: hunter2}\nstringData: *shared")
    (entry,) = entries()
    assert b"hunter2" not in entry.read_bytes()
    if not IS_WINDOWS:
        assert [stat.S_IMODE(path.stat().st_mode) for path in (entry.parent, entry)] == [0o700, 0o600]


@pytest.mark.parametrize(("limit", "value"), [("CACHE_ENTRIES", 2), ("CACHE_BYTES", 2500), ("CACHE_DAYS", 2)])
def test_the_entries_that_were_used_longest_ago_are_pruned(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    cache = RenderCache(str(tmp_path))
    for key in ("used", "unused"):
        cache.put(key, "a" * 1000)
        three_days_ago = os.path.getmtime(tmp_path / "charts" / key) - 3 * 24 * 60 * 60
        os.utime(tmp_path / "charts" / key, (three_days_ago, three_days_ago))
    cache.get("used")
    cache.put("new", "a" * 1000)
    cache.prune()
    assert sorted(os.listdir(tmp_path / "charts")) == ["new", "used"]
