"""An inverted index in PyTorch tensors: gather the query's posting lists, add them up, topk."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphcode.arrays import Arrays, score
from graphcode.errors import OutOfMemory, Unsupported
from graphcode.registry import register_variant

Numbers = NDArray[np.int64]

# These bound the GPU memory of one step of a batch.
SCORES_AT_ONCE = 1 << 26
POSTINGS_AT_ONCE = 1 << 26
KEY_BITS = 63


@register_variant("python/torch", uses_gpu=True)
class TorchSearch:
    """Gather the query's posting lists with PyTorch, add them up, and take the top k."""

    device = "cuda"

    @staticmethod
    def skip_reason() -> str:
        if find_spec("torch") is None:
            return "PyTorch is not installed"
        return "" if import_module("torch").cuda.is_available() else "PyTorch finds no GPU"

    def __init__(self, items: Arrays) -> None:
        self.torch: Any = import_module("torch")
        self.count = len(items)
        # One more than the items use, which stands for every type that they lack.
        self.types = int(items.edge_types().max(initial=0)) + 2
        if (items.vocabulary_size**2 * self.types).bit_length() > KEY_BITS:
            raise Unsupported("the vocabulary is too large for an edge to fit a 64-bit key")
        terms, edges = self._keys(items)
        keys = np.concatenate([terms, edges + items.edge_types()])
        owners = np.concatenate([items.term_owners(), items.edge_owners()], dtype=np.int32)
        try:
            self.keys, order = self._upload(keys).sort(stable=True)
            self.items = self._upload(owners)[order]
            self.later_items = self.torch.arange(self.count - 1, -1, -1, device=self.device)
        except self.torch.cuda.OutOfMemoryError as error:
            raise OutOfMemory(str(error)) from None
        self.device_bytes = 12 * len(keys) + 8 * self.count

    def _upload(self, array: NDArray[Any]) -> Any:
        return self.torch.from_numpy(array).to(self.device)

    def _keys(self, codes: Arrays) -> tuple[Numbers, Numbers]:
        """The keys of the terms and of the edges, at type 0. A term counts as an edge to itself."""
        terms = codes.terms.astype(np.int64) * ((codes.vocabulary_size + 1) * self.types)
        return terms, codes.edge_keys() * self.types

    def search(self, queries: Arrays, top: int) -> Iterator[tuple[Numbers, Numbers]]:
        step = max(SCORES_AT_ONCE // self.count, 1)
        for first in range(0, len(queries), step):
            yield from self._search_together(queries[first : first + step], top)

    def _search_together(self, queries: Arrays, top: int) -> Iterator[tuple[Numbers, Numbers]]:
        term_bits = int(np.diff(queries.term_offsets).max()).bit_length()
        edge_bits = int(np.diff(queries.edge_offsets).max()).bit_length()
        item_bits = self.count.bit_length()
        if term_bits + 2 * edge_bits + item_bits > KEY_BITS:
            sums = self._add_up(queries, [score(1), score(0, 1), score(0, 0, 1)])
            scores, items = sums.sort(dim=1, descending=True, stable=True)
            return zip(items[:, :top].cpu().numpy(), scores[:, :top].cpu().numpy(), strict=True)
        # topk breaks ties as it likes, so the lowest bits of a sum say how many items come later.
        shifts = [item_bits + 2 * edge_bits, item_bits + edge_bits, item_bits]
        sums = self._add_up(queries, [1 << shift for shift in shifts]).add_(self.later_items)
        best = sums.topk(top, dim=1, sorted=False).values.cpu().numpy()
        terms, edges, types = (best >> shift for shift in shifts)
        scores = score(terms, edges % (1 << edge_bits), types % (1 << edge_bits))
        return zip(self.count - 1 - best % (1 << item_bits), scores, strict=True)

    def _lists(self, queries: Arrays, worth: list[int]) -> Numbers:
        """A column for each term, edge and typed edge: its range of keys, its query, its points."""
        terms, edges = self._keys(queries)
        typed = edges + np.minimum(queries.edge_types().astype(np.int64), self.types - 1)
        edge_owners = queries.edge_owners()
        rows = [
            np.concatenate([terms, edges, typed]),
            np.concatenate([terms + 1, edges + self.types, typed + 1]),
            np.concatenate([queries.term_owners(), edge_owners, edge_owners]),
            np.repeat(worth, [len(terms), len(edges), len(edges)]),
        ]
        return np.stack(rows)

    def _add_up(self, queries: Arrays, worth: list[int]) -> Any:
        """For each query and item, the worth of the shared terms, edges and types together."""
        torch = self.torch
        table = self._upload(self._lists(queries, worth))
        owners, points = table[2:]
        firsts, lasts = torch.searchsorted(self.keys, table[:2])
        lengths = lasts - firsts
        # A list that holds every item adds the same to every sum, so it need not be read.
        everywhere = lengths == self.count
        common = table.new_zeros(len(queries)).index_add_(0, owners, points * everywhere)
        sums = common.unsqueeze(1).repeat(1, self.count)
        ends = lengths.masked_fill_(everywhere, 0).cumsum(0)
        shifts = lasts - ends
        total = int(ends[-1]) if len(ends) else 0
        for first in range(0, total, POSTINGS_AT_ONCE):
            numbers = torch.arange(first, min(first + POSTINGS_AT_ONCE, total), device=self.device)
            # repeat_interleave would give a whole list to one warp.
            lists = torch.searchsorted(ends, numbers, right=True, out_int32=True)
            places = self.items.index_select(0, numbers.add_(shifts.index_select(0, lists)))
            if len(queries) > 1:
                places = places + (owners * self.count).int().index_select(0, lists)
            sums.view(-1).index_add_(0, places, points.index_select(0, lists))
        return sums
