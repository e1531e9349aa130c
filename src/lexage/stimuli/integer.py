"""The one call to SciPy's integer-programming solver, HiGHS."""

from typing import Any

import numpy as np
import scipy

# A limit on work and not on time, so that the result is repeatable.
MOST_NODES = 300


def integer_solution(
    costs: np.ndarray,
    most: Any,
    constraints: list[tuple[Any, Any, Any]],
    *,
    nodes: int | None = MOST_NODES,
    gap: float = 0,
) -> tuple[np.ndarray | None, bool]:
    """The cheapest whole numbers from 0 to `most` that were found, and whether the search ended.

    A constraint is a matrix, and the least and the most that its product may be.
    """
    found = scipy.optimize.milp(
        costs,
        integrality=1,
        bounds=(0, most),
        constraints=[scipy.optimize.LinearConstraint(*parts) for parts in constraints],
        options={"node_limit": nodes, "mip_rel_gap": gap},
    )
    return None if found.x is None else found.x.round().astype(np.int64), found.status in (0, 2)


def incidence(rows: np.ndarray, columns: np.ndarray, width: int, values: Any = 1.0) -> Any:
    """A sparse matrix with `values` at these places."""
    data = np.broadcast_to(values, rows.shape).astype(float)
    return scipy.sparse.csr_array((data, (rows, columns)), (rows.max(initial=0) + 1, width))
