"""Linear algebra on the graph of who played whom. Every matrix of the fit is its Laplacian."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.stats._scale import Floats, Indices

_SMALL = 150  # Up to this many nodes, LAPACK on the whole matrix is the quickest way.
_MOST_ITERATIONS = 1000
_LARGEST_TO_INVERT = 5001


class Graph(NamedTuple):
    """Edge k joins `first[k]` and `second[k]`; no edge comes twice. Node 0 is held at zero."""

    size: int
    first: Indices
    second: Indices

    def across(self, values: Floats) -> Floats:
        """Each edge's first value less its second."""
        return values[self.first] - values[self.second]

    def net(self, flows: Floats) -> Floats:
        """What each node gains when each edge moves its flow from second to first."""
        return self._gather(self.first, flows) - self._gather(self.second, flows)

    def degree(self, weights: Floats) -> Floats:
        return self._gather(self.first, weights) + self._gather(self.second, weights)

    def laplacian(self, weights: Floats) -> Floats:
        matrix = np.diag(self.degree(weights))
        matrix[self.first, self.second] = matrix[self.second, self.first] = -weights
        return matrix

    def inverse(self, weights: Floats) -> Floats:
        """The inverse of the Laplacian without node 0, whose row and column are zero."""
        matrix = self.laplacian(weights)
        matrix[0] = matrix[:, 0] = 0
        _invert(matrix[1:, 1:])
        return matrix

    def solve(self, weights: Floats, target: Floats) -> Floats:
        """An x with Laplacian · x ≈ target and x[0] = 0, close enough for a Newton step."""
        if self.size > _SMALL and (found := self._conjugate_gradients(weights, target)) is not None:
            return found
        return self.inverse(weights) @ target

    def groups(self) -> Indices:
        """For each node, the lowest node that it is connected with."""
        group = np.arange(self.size)
        while ((one := group[self.first]) != (other := group[self.second])).any():
            np.minimum.at(group, np.maximum(one, other), np.minimum(one, other))
            while (group != group[group]).any():
                group = group[group]
        return group

    def reaches_all(self, forward: NDArray[np.bool_], backward: NDArray[np.bool_]) -> bool:
        """Whether node 0 leads to every node, using each edge only in its allowed directions."""
        sources = np.concatenate([self.first[forward], self.second[backward]])
        targets = np.concatenate([self.second[forward], self.first[backward]])
        reached = np.arange(self.size) == 0
        while (frontier := reached[sources] & ~reached[targets]).any():
            reached[targets[frontier]] = True
        return bool(reached.all())

    def _gather(self, nodes: Indices, values: Floats) -> Floats:
        return np.bincount(nodes, values, self.size).astype(float, copy=False)

    def _multiplier(self, weights: Floats) -> Callable[[Floats], Floats]:
        """Multiplies a vector by the Laplacian."""
        if self.size <= _LARGEST_TO_INVERT:
            return lambda values: self.net(weights * self.across(values))
        from scipy import sparse  # It is slow to import, and most fits never need it.

        half = sparse.csr_array((weights, (self.first, self.second)), shape=(self.size, self.size))
        degree, other_half = self.degree(weights), half.T
        return lambda values: degree * values - half @ values - other_half @ values

    def _conjugate_gradients(self, weights: Floats, target: Floats) -> Floats | None:
        degree, times = self.degree(weights), self._multiplier(weights)
        solution = np.zeros(self.size)
        # The target must sum to zero to have a solution, so remove its rounding error.
        residual = target - degree * (target.sum() / degree.sum())
        direction = residual / degree
        error = initial_error = residual @ direction
        # A long chain needs as many iterations as it has nodes.
        for _ in range(_MOST_ITERATIONS if self.size <= _LARGEST_TO_INVERT else 2 * self.size):
            if error <= 1e-8 * initial_error:
                return solution - float(solution[0])
            image = times(direction)
            length = error / (direction @ image)
            solution += length * direction
            residual -= length * image
            scaled = residual / degree
            previous, error = error, residual @ scaled
            direction = scaled + error / previous * direction
        return None


def _invert(matrix: Floats) -> None:
    """Inverts a positive definite matrix in place, by halves and their Schur complement.

    `numpy.linalg.inv` cannot use the symmetry: it does twice the work, on three more copies.
    """
    if len(matrix) <= _SMALL:
        matrix[:] = np.linalg.inv(matrix)
        return
    half = len(matrix) // 2
    top, side, bottom = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    _invert(top)
    solved = top @ side
    bottom -= side.T @ solved
    _invert(bottom)
    side[:] = -(solved @ bottom)
    top -= side @ solved.T
    matrix[half:, :half] = side.T
