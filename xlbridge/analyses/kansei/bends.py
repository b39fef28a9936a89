"""An amount whose best setting lies within its range. A slope would point to one of the ends."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlbridge.analyses.kansei.coding import Coding
from xlbridge.analyses.kansei.model import Model
from xlbridge.analyses.shared.attributes import Attribute


def turning(coding: Coding, models: Sequence[Model]) -> list[int]:
    """The amounts with which some rating clearly rises and then falls, or falls and then rises."""
    guessed = [at for at in coding.slopes if at not in coding.mixture and not coding.attributes[at].is_stated]
    return [at for at in guessed if any(_turns(model, at) for model in models if not model.is_ridge)]


def _turns(model: Model, at: int) -> bool:
    coding = model.coding
    amounts = coding.designs[:, at]
    offsets = amounts - amounts.mean()
    if len(np.unique(amounts)) < 3:
        return False
    square = Attribute("", [""], np.zeros(len(amounts), np.intp), offsets**2)
    bent = replace(model, coding=Coding([*coding.attributes, square]))
    if (effect := bent.effect_of(len(coding.attributes))) is None or not effect.is_clear:
        return False
    slope, bend = bent.weights[bent.coding.owners == at][0], bent.weights[-1]
    return bool(offsets.min() < -slope / (2 * bend) < offsets.max())
