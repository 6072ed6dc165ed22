"""The sandwich H⁻¹ B H⁻¹ of `referee.stats._fit`: exact for a small field, estimated for a large.

The exact matrices take memory as the square of the number of bots, and time as its cube. A large
field needs only products with the covariance, which are sparse solves, and its diagonal.

The diagonal comes from probes: random g with the covariance B, so that x = H⁻¹ g scatters as the
fit's errors do. Two parts of each x_i are known exactly, and only the rest is left to chance:

- The field's weighted mean m, which holds the doubt about the anchor that all bots share.
  Var x_i = Var (x_i − m) + 2 Cov (x_i, m) − Var m, and the last two terms are one product.
- The bot's own luck y_i = g_i / H_ii, whose variance is B_ii / H_ii². So Var (x_i − m) is that,
  plus the probes' mean of (x_i − m)² − y_i².
"""

import numpy as np

from referee.stats._graph import Graph
from referee.stats._scale import Floats

_FEWEST_PROBES, _MOST_PROBES = 64, 512
_PROBED_EDGES = 12_000_000
"""A graph with few edges needs more probes, as its errors are less local, and can afford them."""
_COLUMNS_AT_ONCE = 16
_TOLERANCE = 1e-3


class ExactCovariance:
    """`curvature` and `scatter` are the edges' weights in H and B."""

    def __init__(self, graph: Graph, curvature: Floats, scatter: Floats) -> None:
        self._inverse = graph.inverse(curvature)
        self._weighted = self._inverse @ graph.laplacian(scatter)

    def solve(self, target: Floats) -> Floats:
        """H⁻¹ · target."""
        return self._inverse @ target

    def times(self, rows: Floats) -> Floats:
        return (rows @ self._inverse) @ self._weighted.T

    def diagonal(self) -> Floats:
        diagonal: Floats = np.einsum("ij,ij->i", self._weighted, self._inverse)
        return diagonal


class SparseCovariance:
    """The same, in time and memory that grow with the number of edges."""

    def __init__(self, graph: Graph, curvature: Floats, scatter: Floats) -> None:
        from scipy import sparse  # It is slow to import, and most fits never need it.

        edges = np.arange(len(curvature))
        ends = np.append(graph.first, graph.second), np.append(edges, edges)
        self._incidence = incidence = sparse.csr_array(
            (np.repeat([1.0, -1.0], len(edges)), ends), shape=(graph.size, len(edges))
        )
        self._curvature = (incidence * curvature).tocsr() @ incidence.T
        self._scatter = (incidence * scatter).tocsr() @ incidence.T
        self._information = graph.degree(curvature)[:, None]
        # With three seats or more a pair's weight can be negative, which no probe can have.
        self._spread = np.sqrt(np.maximum(scatter, 0))[:, None]

    def solve(self, target: Floats) -> Floats:
        return self._solve(target[:, None])[:, 0]

    def times(self, rows: Floats) -> Floats:
        # The fit's rows are much alike, so a few combinations of them give all the rest.
        sizes, mixes = np.linalg.eigh(rows @ rows.T)
        mixes = mixes[:, sizes > _TOLERANCE**2 * sizes.max()]
        product: Floats = mixes @ self._solve(self._scatter @ self._solve(rows.T @ mixes)).T
        return product

    def diagonal(self) -> Floats:
        shares = self._information[:, 0] / self._information.sum()
        with_mean = self.times(shares[None])[0]
        chance, rest = np.random.default_rng(0), np.zeros(len(shares))
        wanted = np.clip(_PROBED_EDGES // len(self._spread), _FEWEST_PROBES, _MOST_PROBES)
        blocks = int(wanted) // _COLUMNS_AT_ONCE
        for _ in range(blocks):
            signs = chance.integers(0, 2, (len(self._spread), _COLUMNS_AT_ONCE), np.int8) * 2 - 1
            probes = self._incidence @ (self._spread * signs)
            errors = self._solve(probes)
            rest += ((errors - shares @ errors) ** 2 - (probes / self._information) ** 2).sum(
                axis=1
            )
        own = self._scatter.diagonal() / self._information[:, 0] ** 2
        rest /= blocks * _COLUMNS_AT_ONCE
        diagonal: Floats = own + rest + 2 * with_mean - shares @ with_mean
        diagonal[0] = 0
        return diagonal

    def _solve(self, targets: Floats) -> Floats:
        starts = range(0, targets.shape[1], _COLUMNS_AT_ONCE)
        return np.hstack([self._solve_block(targets[:, s : s + _COLUMNS_AT_ONCE]) for s in starts])

    def _solve_block(self, targets: Floats) -> Floats:
        """Conjugate gradients on all the columns together; SciPy's takes one at a time."""
        residual = np.array(targets, order="C")
        residual[0] -= residual.sum(axis=0)  # Node 0 is held at zero, so it takes up the balance.
        solution, direction = np.zeros_like(residual), residual / self._information
        error = initial_error = _dots(residual, direction)
        for _ in range(2 * len(residual) + 100):
            if not (is_open := error > _TOLERANCE**2 * initial_error).any():
                break
            image = self._curvature @ direction
            length = is_open * error / np.where(is_open, _dots(direction, image), 1)
            solution += length * direction
            residual -= length * image
            scaled = residual / self._information
            previous, error = error, _dots(residual, scaled)
            direction *= is_open * error / np.where(is_open, previous, 1)
            direction += scaled
        solution -= solution[0].copy()
        return solution


def _dots(one: Floats, other: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->j", one, other)
    return dots
