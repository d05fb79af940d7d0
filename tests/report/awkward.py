"""Text that would act as markup in some format if it were not escaped."""

from tests.support.platforms import IS_WINDOWS

CLAIM_NAME = 'a\n::error::b%0A<&>"\x1b[31m'
PATH = "x, y%.yaml" if IS_WINDOWS else "x, y%\n::z\x1b.yaml"
"""Windows refuses a colon or a control character in a name."""
