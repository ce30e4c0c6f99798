"""The one-step jackknife: how far a fit would move without each group of its tokens."""

from typing import NamedTuple

import numpy as np


class Deletions(NamedTuple):
    shifts: np.ndarray  # (groups, parameters): the full fit less one Newton step without the group
    leverage: np.ndarray  # how many parameters' worth of information each group supplies
    unknown: np.ndarray  # the parameters that some group leaves nothing to estimate from


def leave_out(root: np.ndarray, scores: np.ndarray, informations: np.ndarray) -> Deletions:
    """From the `inverse_root` of the whole information, and each group's own score and information."""
    left, axes = np.linalg.eigh(np.eye(len(root)) - root.T @ informations @ root)
    axes, gone = root @ axes, left < 1e-8
    steps = np.einsum("gp,gpk->gk", scores, axes) / np.where(gone, np.inf, left)
    lost = np.einsum("gpk,gpk,gk->gp", axes, axes, gone)
    unknown = (lost > 1e-8 * (root**2).sum(axis=1)).any(axis=0)
    return Deletions(np.einsum("gpk,gk->gp", axes, steps), len(root) - left.sum(axis=1), unknown)


def inverse_root(information: np.ndarray) -> np.ndarray:
    """R, such that R R' is the inverse. A direction with no information gets a vast variance."""
    scale = np.sqrt(np.maximum(information.diagonal(), 1e-100))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    return vectors / np.sqrt(np.maximum(values, 1e-14)) / scale[:, None]
