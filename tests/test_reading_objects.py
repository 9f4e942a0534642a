"""Python's own lists and numbers, read by kernels, against the same done in Python."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench import InputError, Transactions, tables
from workbench.data import mentions
from workbench.data.labels import clean, text_of

small = st.integers(0, 9)
anything = small | st.sampled_from([-1, 2**40, 2**70, 7.0, 2.5, None, np.nan, "7", " a", "a", ""])


@given(
    st.lists(st.lists(small)) | st.lists(st.lists(anything)),
    st.sampled_from([list, tuple, iter]),
)
def test_lists_are_read_as_python_would(baskets, container):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mentions, "_MENTIONS_PER_CHUNK", 3)
        read = Transactions.from_lists(container(map(container, baskets)))
    expected = [sorted({clean(text_of(item) or "") for item in one} - {""}) for one in baskets]
    assert read.to_lists() == expected
    counts = Counter(item for basket in expected for item in basket)
    assert dict(zip(read.labels, read.item_counts, strict=True)) == counts


@pytest.mark.parametrize("basket", [[1, [2]], ["a", {"b"}]])
def test_an_item_that_is_a_collection_is_refused(basket):
    with pytest.raises(InputError, match="an item must be a single value"):
        Transactions.from_lists([[1], basket])


def test_an_item_that_empties_its_basket_while_it_is_read():
    class Restless:
        def __hash__(self):
            basket.clear()
            return 1

    basket = [Restless(), "a"]
    with pytest.raises(InputError):
        Transactions.from_lists([basket])


@pytest.mark.parametrize(("low", "high"), [(-50, 3000), (2**62, 2**62 + 9), (-(2**63), 2**63 - 1)])
def test_a_column_of_integers_is_coded_in_order_of_appearance(low, high):
    numbers = np.random.default_rng(0).integers(low, high, 20_000)
    column = tables.column(pd.DataFrame({"n": numbers}), "n")
    codes, distinct = pd.factorize(numbers)
    assert column.codes.tolist() == codes.tolist()
    assert column.texts.to_pylist() == list(map(str, distinct))
