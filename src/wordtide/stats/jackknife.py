"""The one-step jackknife: how far a fit would move without each group of its tokens."""

from typing import NamedTuple

import numpy as np

RIDGE = 1e-7  # too small to move what the remaining groups can estimate


class Deletions(NamedTuple):
    """What leaving out each group does to a fit."""

    shifts: np.ndarray  # (groups, parameters): the full fit less one Newton step without the group
    leverage: np.ndarray  # how many parameters' worth of information each group supplies
    unknown: np.ndarray  # the parameters that some group leaves nothing to estimate from


def leave_out(theta: np.ndarray, root: np.ndarray, scores: np.ndarray, informations: np.ndarray) -> Deletions:
    """From the estimates, the `inverse_root` of their information, and each group's score and information.

    What rests on one group alone falls to 0 without it, and so cannot be significant (Hansen 2022).
    """
    left, axes = np.linalg.eigh(np.eye(len(root)) - root.T @ informations @ root)
    pull = scores @ root + RIDGE * np.linalg.solve(root, theta)
    steps, axes = np.einsum("gp,gpk->gk", pull, axes) / (left + RIDGE), root @ axes
    lost = np.einsum("gpk,gpk,gk->gp", axes, axes, left < 1e-8)
    unknown = (lost > 1e-8 * (root**2).sum(axis=1)).any(axis=0)
    return Deletions(np.einsum("gpk,gk->gp", axes, steps), len(root) - left.sum(axis=1), unknown)
