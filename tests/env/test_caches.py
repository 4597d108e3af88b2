"""What the services' caches keep when they are full."""

import asyncio

from service_base.content import ContentCache
from service_base.shared_results import SharedResults
from whetstone.trees import Tree


def computed(capacity, words):
    """Those of `words` that were not found in a cache which weighs them by length."""
    results, misses = SharedResults(capacity, weigh=len), []

    async def ask_for_each():
        for word in words:

            async def compute(word=word):
                misses.append(word)
                return word

            assert await results.get(word, compute) == word

    asyncio.run(ask_for_each())
    return misses


def test_the_least_recently_used_result_goes_first():
    assert computed(4, ["aa", "bb", "aa", "cc", "aa", "bb"]) == ["aa", "bb", "cc", "bb"]


def test_a_result_larger_than_the_cache_is_returned_and_empties_it():
    assert computed(4, ["aa", "large", "large", "aa"]) == ["aa", "large", "large", "aa"]


def test_the_latest_tree_is_kept_even_if_it_is_over_the_budget():
    cache = ContentCache(1)
    first, last = (cache.keep(Tree.from_files({"kept": data})).digest for data in (b"11", b"22"))
    assert Tree.in_memory(first) is None
    assert Tree.in_memory(last) is not None
