"""The concise format."""

import re

from tests.support.platforms import IS_WINDOWS


def test_concise_is_a_line_each(awkward):
    path = r"x, y%\.yaml" if IS_WINDOWS else r"x, y%\\n::z\\x1b\.yaml"
    assert re.fullmatch(path + r":\d+:\d+: error\[undeclared-claim\]: .*\n", awkward.run("--format=concise").out)
