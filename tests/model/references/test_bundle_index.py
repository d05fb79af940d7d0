"""`BundleIndex` gives the answers that asking each bundle would give."""

import os
import random
from dataclasses import replace

from dralint.bundles.builder import BundleBuilder
from dralint.bundles.destination import Destination, DestinationKind
from dralint.bundles.kustomize.tool import Kustomize
from dralint.bundles.loose_files import LooseFiles
from dralint.model.references.bundle_index import BundleIndex

FOLDERS = [os.path.join(os.sep, *name.split("/")) for name in ("a", "a/b", "a/b/c", "a/d", "e")]
DESTINATIONS = [Destination(kind, name) for kind in DestinationKind for name in "xy"]


def random_bundle(rng, earlier):
    folder = rng.choice(FOLDERS)
    if rng.random() < 0.4:
        builder = BundleBuilder(LooseFiles(), os.path.join(folder, "app.yaml"))
        builder.enclosing_kustomization = rng.choice([None, *FOLDERS])
        return builder.finish()
    builder = BundleBuilder(Kustomize(), folder, destination=rng.choice([None, None, None, *DESTINATIONS]))
    builder.folders.update(rng.sample(FOLDERS, rng.randint(0, 2)))
    if earlier and rng.random() < 0.3:
        builder.declared_in = rng.choice(earlier)
    return builder.finish()


def test_what_is_visible_is_what_a_bundle_could_join():
    rng = random.Random(1)
    for _ in range(100):
        bundles = []
        for _ in range(12):
            bundles.append(replace(random_bundle(rng, bundles), cluster_name=rng.choice(["", "", "a", "b"])))
        index = BundleIndex(rng.choices(bundles, k=rng.randint(0, 15)))
        for bundle in bundles:
            expected = [other for other in index.items if other is bundle or bundle.could_join(other)]
            assert list(index.members(index.visible_from(bundle))) == expected


def test_the_bundle_itself_is_nearest_then_its_folder_and_then_the_longest_shared_path():
    far, cousin, child, sibling, own = [
        BundleBuilder(LooseFiles(), os.path.join(os.sep, *path.split("/"))).finish()
        for path in ("e/x.yaml", "a/d/x.yaml", "a/b/c/x.yaml", "a/b/x.yaml", "a/b/own.yaml")
    ]
    bundles = [far, far, cousin, child, sibling, own]
    for expected in ([own], [sibling], [child], [cousin], [far, far]):
        index = BundleIndex(list(bundles))
        assert list(index.members(index.nearest(own, index.all))) == expected
        bundles.pop()
