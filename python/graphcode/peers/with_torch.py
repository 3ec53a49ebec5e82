"""An inverted index in PyTorch tensors: gather the query's posting lists, add them up, topk."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphcode.arrays import Arrays, score
from graphcode.errors import OutOfMemory
from graphcode.registry import register_variant

Numbers = NDArray[np.int64]

# These bound the GPU memory of one step of a batch.
SCORES_AT_ONCE = 1 << 26
POSTINGS_AT_ONCE = 1 << 26


def _features(codes: Arrays) -> tuple[Numbers, Numbers, NDArray[np.int32]]:
    """The key, owner and type of every term and edge. A term counts as an edge to itself."""
    term_keys = codes.terms.astype(np.int64) * (codes.vocabulary_size + 1)
    return (
        np.concatenate([term_keys, codes.edge_keys()]),
        np.concatenate([codes.term_owners(), codes.edge_owners()]),
        np.concatenate([np.zeros(len(term_keys), np.int32), codes.edge_types()]),
    )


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
        keys, owners, types = _features(items)
        try:
            ordered, order = self._upload(keys).sort(stable=True)
            self.items = self._upload(owners.astype(np.int32))[order]
            self.types = self._upload(types)[order]
            distinct, lengths = ordered.unique_consecutive(return_counts=True)
        except self.torch.cuda.OutOfMemoryError as error:
            raise OutOfMemory(str(error)) from None
        # The host finds a query's lists. A last key with an empty list stands for all unknown ones.
        self.keys = np.append(distinct.cpu().numpy(), np.iinfo(np.int64).max)
        self.lengths = np.append(lengths.cpu().numpy(), 0)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.host_bytes = 3 * self.keys.nbytes
        self.device_bytes = 8 * len(keys)

    def _upload(self, array: NDArray[Any]) -> Any:
        return self.torch.from_numpy(array).to(self.device)

    def search(self, queries: Arrays, top: int) -> Iterator[tuple[Numbers, Numbers]]:
        step = max(SCORES_AT_ONCE // self.count, 1)
        for first in range(0, len(queries), step):
            yield from self._search_together(queries[first : first + step], top)

    def _search_together(self, queries: Arrays, top: int) -> Iterator[tuple[Numbers, Numbers]]:
        keys, owners, types = _features(queries)
        lists = np.searchsorted(self.keys, keys)
        lengths = np.where(self.keys[lists] == keys, self.lengths[lists], 0)
        if lengths.sum() > POSTINGS_AT_ONCE and len(queries) > 1:
            yield from self._search_together(queries[: len(queries) // 2], top)
            yield from self._search_together(queries[len(queries) // 2 :], top)
            return
        scores = self.torch.zeros(
            (len(queries), self.count), dtype=self.torch.int64, device=self.device
        )
        self._add_postings(scores, self.starts[lists], lengths, owners, types)
        yield from self._best(scores, top)

    def _add_postings(
        self, scores: Any, starts: Numbers, lengths: Numbers, owners: Numbers, types: NDArray[Any]
    ) -> None:
        total = int(lengths.sum())
        if total == 0:
            return
        shifts = starts - (np.cumsum(lengths) - lengths)
        # A term's type is 0 on both sides, so it would earn the point for a type as well.
        worth = np.where(types == 0, score(1) - 1, score(0, 1))
        table = self._upload(np.stack([lengths, shifts, owners * self.count, types, worth]))
        lists = self.torch.repeat_interleave(table[0], output_size=total)
        shift, row, wanted, points = table[1:, lists]
        places = shift + self.torch.arange(total, device=self.device)
        earned = points + (self.types[places] == wanted)
        scores.view(-1).index_add_(0, row + self.items[places], earned)

    def _best(self, scores: Any, top: int) -> Iterator[tuple[Numbers, Numbers]]:
        if top == self.count:
            values, items = scores.sort(dim=1, descending=True, stable=True)
            return zip(items.cpu().numpy(), values.cpu().numpy(), strict=True)
        # topk breaks ties as it likes, so every item that reaches its last score is a candidate.
        threshold = scores.topk(top, dim=1).values[:, -1:]
        places = (scores >= threshold).view(-1).nonzero().view(-1)
        places, values = self.torch.stack([places, scores.view(-1)[places]]).cpu().numpy()
        cuts = np.searchsorted(places, np.arange(1, len(scores)) * self.count)
        return zip(np.split(places % self.count, cuts), np.split(values, cuts), strict=True)
