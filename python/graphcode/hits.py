"""Rankings as NumPy arrays."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from graphcode._native import core

if TYPE_CHECKING:
    import pandas


def _ratio(part: NDArray[np.int64], whole: Any) -> NDArray[np.float64]:
    ratio: NDArray[np.float64] = part / np.maximum(whole, 1)
    return ratio


class Hits:
    """The best items, best first.

    Each array has one entry per rank. For several queries it has one row per query, and `hits[i]`
    is the ranking of query i.
    """

    __slots__ = ("_queries", "_query", "_searched", "_table")

    def __init__(
        self, table: NDArray[np.int64], searched: core.Items, queries: core.Items, query: int | None
    ) -> None:
        self._table = table
        self._searched = searched
        self._queries = queries
        self._query = query

    @property
    def items(self) -> NDArray[np.int64]:
        """The items' indices in the collection."""
        return self._table[0]  # type: ignore[no-any-return]

    @property
    def terms(self) -> NDArray[np.int64]:
        """How many terms each item shares with the query."""
        return self._table[1]  # type: ignore[no-any-return]

    @property
    def edges(self) -> NDArray[np.int64]:
        """How many edges each item shares with the query."""
        return self._table[2]  # type: ignore[no-any-return]

    @property
    def types(self) -> NDArray[np.int64]:
        """How many of the shared edges also have the same type."""
        return self._table[3]  # type: ignore[no-any-return]

    @property
    def names(self) -> NDArray[np.object_]:
        """The items' names. They are looked up on every use."""
        return np.array(self._searched.names(self.items.ravel()), object).reshape(self.items.shape)

    @property
    def m_f(self) -> NDArray[np.float64]:
        """The share of the query's terms that each item has."""
        return _ratio(self.terms, self._query_sizes()[0])

    @property
    def m_fr(self) -> NDArray[np.float64]:
        """The share of the query's edges that each item has."""
        return _ratio(self.edges, self._query_sizes()[1])

    @property
    def m_rt(self) -> NDArray[np.float64]:
        """The share of the shared edges that have the same type."""
        return _ratio(self.types, self.edges)

    def _query_sizes(self) -> tuple[Any, Any]:
        if self._query is not None:
            terms, _, edges = self._queries.parts(self._query)
            return len(terms), len(edges)
        term_offsets, _, edge_offsets, _, _ = self._queries.arrays()
        return np.diff(term_offsets)[:, None], np.diff(edge_offsets)[:, None]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, query: int) -> "Hits":
        if self._query is not None:
            raise TypeError("these are one query's hits: use .names, .items or .to_frame()")
        row = range(len(self))[query]
        return Hits(self._table[:, row], self._searched, self._queries, row)

    def to_frame(self) -> "pandas.DataFrame":
        """One row per hit. With several queries, the column `query` counts them from 0."""
        import pandas

        *queries, places = np.indices(self.items.shape)
        columns: dict[str, Any] = {"query": queries[0]} if queries else {}
        columns |= {"rank": places + 1, "name": self.names, "item": self.items}
        for name in ("terms", "edges", "types", "m_f", "m_fr", "m_rt"):
            columns[name] = getattr(self, name)
        return pandas.DataFrame({name: values.ravel() for name, values in columns.items()})

    def __repr__(self) -> str:
        if self._query is None:
            return f"<Hits: the top {self.items.shape[1]:,} of each of {len(self):,} queries>"
        first = self._searched.names(self.items[:3].copy())
        return f"<Hits: {', '.join(map(repr, first))}{', ...' if len(self) > 3 else ''}>"
