"""A record behaves like a frozen dataclass."""

from dataclasses import replace

import pytest

from dralint.records import derived, record


@record
class Card:
    name: str
    count: int = 1

    @derived
    def names(self):
        return [self.name] * self.count


def test_fields_have_defaults_and_can_be_replaced_in_a_copy():
    card = Card(name="gpu")
    copy = replace(card, count=2)
    assert (card.name, card.count, copy.name, copy.count) == ("gpu", 1, "gpu", 2)


def test_it_is_frozen_and_equal_only_to_itself():
    card = Card(name="gpu")
    with pytest.raises(AttributeError):
        card.count = 2
    with pytest.raises(AttributeError):
        del card.name
    assert len({card, card, Card(name="gpu")}) == 2


def test_a_derived_value_is_computed_once_and_again_for_a_copy():
    card = Card(name="gpu")
    assert card.names is card.names
    assert (card.names, replace(card, count=2).names) == (["gpu"], ["gpu", "gpu"])


def test_it_shows_its_fields():
    assert repr(Card(name="gpu")) == "Card(name='gpu', count=1)"


@pytest.mark.parametrize(("given", "wrong"), [({}, "name"), ({"name": "gpu", "cuont": 2}, "cuont")])
def test_a_missing_or_unknown_field_is_refused(given, wrong):
    with pytest.raises(TypeError, match=wrong):
        Card(**given)
