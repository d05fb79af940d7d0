"""Whether a path is in any of many folders."""

from os.path import normpath

import pytest

from dralint.engine.folders import Folders

FOLDERS = Folders(map(normpath, ["/a/b", "/a-b", "/a", "/c/d"]))


def test_a_folder_within_another_is_not_outermost():
    assert sorted(FOLDERS.outermost) == [normpath(path) for path in ("/a", "/a-b", "/c/d")]


@pytest.mark.parametrize(
    ("path", "is_held"),
    [("/a/z", True), ("/a/b/x", True), ("/a-b/x", True), ("/a", False), ("/ab/x", False), ("/c/x", False), ("", False)],
)
def test_they_hold_what_is_below_them(path, is_held):
    assert FOLDERS.hold(normpath(path)) == is_held
