"""Adam for a table of words, of which a batch uses few rows."""

from __future__ import annotations

from typing import Any

import torch

_DECAY, _EPSILON = 0.999, 1e-8


class RowAdam(torch.optim.Optimizer):
    """Moves a row about as far as Adam over the whole table would, at the cost of the rows in use.

    A row's second moment also decays over the steps that pass it by, so a rare word moves further at each
    use. In torch's SparseAdam it does not, and rare words stay near where they started. What momentum would
    spread over the next steps is applied at once.
    """

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__([table], {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        table: Any = group["params"][0]
        state, gradient = self.state[table], table.grad.coalesce()
        if not state:
            state.update(step=0, squares=torch.zeros_like(table), last_used=table.new_zeros(len(table), 1))
        state["step"] = step = state["step"] + 1
        rows, values = gradient.indices()[0], gradient.values()
        squares = state["squares"].index_select(0, rows).mul_(_DECAY ** (step - state["last_used"][rows]))
        state["squares"].index_copy_(0, rows, squares.addcmul_(values, values, value=1 - _DECAY))
        state["last_used"].index_fill_(0, rows, step)
        sizes = squares.div_(1 - _DECAY**step).sqrt_().add_(_EPSILON)
        table.index_add_(0, rows, values / sizes, alpha=-group["lr"])
