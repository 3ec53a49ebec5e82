"""The same search as a user of SciPy or PyTorch would write it, to measure ours against."""

from graphcode.peers import with_scipy, with_torch

__all__ = ["with_scipy", "with_torch"]
