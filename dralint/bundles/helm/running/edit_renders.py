"""Rendering while a user types. Such results stay off the disk, and many releases are rendered a few at a time."""

from collections.abc import Hashable

from dralint.bundles.helm.running.runner import FailureKind, RenderFailure
from dralint.source.memo import Memo

MOST_CHARACTERS_KEPT = 32 << 20

# Keys in the memo.
_EDIT_RENDERS = ("edit renders",)
_POSTPONED = ("postponed releases",)


class EditRenders:
    """The latest render of each release, and how many more the current check may wait for."""

    def __init__(self, memo: Memo) -> None:
        self._memo = memo
        self.runs_left: int | None = None
        """None for no limit."""
        self.has_postponed = False
        """Whether a release is left out of the model until `resume` is called."""
        self._latest: dict[Hashable, tuple[str, str | RenderFailure]] = {}
        """By release, the key of a render and its result. The oldest comes first."""
        self._characters = 0

    @classmethod
    def start(cls, memo: Memo) -> "EditRenders":
        """From now on, this holds for the renders of the files that `memo` belongs to."""
        return memo.get(_EDIT_RENDERS, lambda: cls(memo))

    @classmethod
    def if_started(cls, memo: Memo) -> "EditRenders | None":
        return cls.start(memo) if memo.has(_EDIT_RENDERS) else None

    def __len__(self) -> int:
        return len(self._latest)

    def get(self, release: Hashable, key: str) -> str | RenderFailure | None:
        latest_key, result = self._latest.get(release, ("", None))
        return result if latest_key == key else None

    def put(self, release: Hashable, key: str, result: str | RenderFailure) -> None:
        """Like the cache on disk, it keeps no failure that may pass."""
        if isinstance(result, RenderFailure) and result.kind is not FailureKind.REFUSED:
            return
        self._remove(release)
        self._latest[release] = (key, result)
        self._characters += _length_of(result)
        while self._characters > MOST_CHARACTERS_KEPT:
            self._remove(next(iter(self._latest)))

    def take_run(self) -> bool:
        """Whether helm may be run once more in this check."""
        if self.runs_left is None:
            return True
        self.runs_left -= 1
        return self.runs_left >= 0

    def postpone(self) -> None:
        """The bundle that is being built lacks its objects."""
        self._memo.depend_on(_POSTPONED)
        self.has_postponed = True

    def resume(self) -> None:
        self._memo.forget(_POSTPONED)
        self.has_postponed = False

    def _remove(self, release: Hashable) -> None:
        if release in self._latest:
            _, result = self._latest.pop(release)
            self._characters -= _length_of(result)


def _length_of(result: str | RenderFailure) -> int:
    return len(result if isinstance(result, str) else result.message)
