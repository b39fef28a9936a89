"""The paper's test of direction: a two-state Markov model of each pair of components, hidden or plain.

Every student gives the pair (i, j) a sequence of two observations, so a 2 x 2 table of counts is all that Baum-Welch
needs, and all pairs are fitted at once. State 0 is unlearned, and 1 learned.
"""

import numpy as np

from xlbridge.core.arrays import Array

LEARNED = 0.5  # the mean score from which a component counts as learned

# The model has five parameters for three degrees of freedom, so its fit depends on where it starts.
START = np.array([0.5, 0.5])
TRANSITIONS = np.array([[0.7, 0.3], [0.3, 0.7]])
EMISSIONS = np.array([[0.8, 0.2], [0.1, 0.9]])
STEPS = 50


def pair_counts(means: Array) -> Array:
    """[i, j, x, y]: the students with state x in i and y in j. One with no answer in either is not counted."""
    size = means.shape[1]
    states = np.concatenate([means < LEARNED, means >= LEARNED], axis=1).astype(float)
    counts: Array = (states.T @ states).reshape(2, size, 2, size).transpose(1, 3, 0, 2)
    return counts


def observed_transitions(counts: Array) -> Array:
    """[..., x, y]: the chance of state y in the second component, given state x in the first."""
    return _shares(counts)


def hidden_transitions(counts: Array, steps: int = STEPS) -> Array:
    """As `observed_transitions`, between the hidden states."""
    start, move, emit = (
        np.broadcast_to(each, counts.shape[:-2] + each.shape) for each in (START, TRANSITIONS, EMISSIONS)
    )
    for _ in range(steps):
        first = start[..., None] * emit  # [state, observation]
        onward = move @ emit  # [first state, second observation]
        weight = counts / np.maximum(first.mT @ onward, 1e-300)  # [first observation, second observation]
        at_first = first * (onward @ weight.mT)
        at_second = emit * (move.mT @ first @ weight)
        start, move = _shares(at_first.sum(axis=-1)), _shares(move * (first @ weight @ emit.mT))
        emit = _shares(at_first + at_second)
    return move


def chances(transitions: Array) -> tuple[Array, Array]:
    """[i, j]: P(j unlearned | i unlearned), and P(i learned | j learned)."""
    return transitions[..., 0, 0], transitions[..., 1, 1].T


def directions(transitions: Array, alpha: float) -> Array:
    """[i, j]: whether both chances reach alpha. Where j -> i passes too, only the larger sum does."""
    unlearned, learned = chances(transitions)
    passes, total = (unlearned >= alpha - 1e-12) & (learned >= alpha - 1e-12), unlearned + learned
    accepted: Array = passes & (~passes.T | (total > total.T + 1e-12))
    return accepted


def _shares(weights: Array) -> Array:
    """Each row as shares of its sum. A state that never occurs leads nowhere."""
    shares: Array = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
    return shares
