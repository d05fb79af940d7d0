"""Keeping one copy of equal values."""

from dralint.model.clusters.dumps.shared_values import SharedValues


def test_equal_parts_become_one_object():
    values = SharedValues()
    first, second = (values.share({"name": name, "spec": {"sizes": ["80Gi", 1]}}) for name in "ab")
    assert first == {"name": "a", "spec": {"sizes": ["80Gi", 1]}}
    assert first["spec"] is second["spec"]


def test_values_that_python_holds_equal_keep_their_types():
    data = [[1], [True], [1.0], ["1"], [], {}, {"a": 1, "b": 2}, {"b": 2, "a": 1}]
    assert repr(SharedValues().share(data)) == repr(data)
