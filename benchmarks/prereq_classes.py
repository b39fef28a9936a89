"""Simulated classes for the audit of what prerequisites say of students, items and segments.

`python -m benchmarks.prereq_classes` measures how well the chance of mastery is calibrated.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

import xlbridge
from xlbridge.analyses.prereq.example import TRUTH, simulate_with_truth

SMALL = {"A": (), "B": ("A",), "C": ("A",), "D": ("B",), "E": ()}


class Classroom(NamedTuple):
    """`truth` is [student, topic]: who masters it, or with `marks` the true score."""

    book: pd.DataFrame
    qmatrix: pd.DataFrame | None
    truth: pd.DataFrame


def _classroom(scores, needs, truth):
    book = pd.DataFrame(scores, columns=[f"Q{number}" for number in range(1, len(needs) + 1)])
    pairs = [(item, topic) for item, topics in zip(book.columns, needs, strict=True) for topic in topics]
    book.insert(0, "student", [f"S{at}" for at in range(len(book))])
    return Classroom(book, pd.DataFrame(pairs, columns=["item", "kc"]), pd.DataFrame(truth, index=book.student))


def mastery(seed, students=30, parents=SMALL, each=4, mixed=()):
    """The example's simulator: a topic is mastered or not, and answers follow but for guesses and slips."""
    needs = [*((topic,) for topic in parents for _ in range(each)), *mixed]
    scores, truth = simulate_with_truth(parents, needs, students, seed)
    return _classroom(scores, needs, truth)


def smooth(seed, students=30, topics=5, each=4, noise=None, own=0.5):
    """True scores follow an ability and a talent for each topic. With `noise`, items are marked out of 1 in parts."""
    random = np.random.default_rng(seed)
    skill = random.normal(size=(students, 1)) + own * random.normal(size=(students, topics))
    ease = random.uniform(0, 1.5, (topics, 1)) + random.normal(0, 0.4, (topics, each))
    chances = expit(1.2 * skill[..., None] + ease)
    if noise:
        scores = (chances + random.normal(0, noise, chances.shape)).clip(0, 1).round(2)
    else:
        scores = (random.random(chances.shape) < chances).astype(int)
    names = [f"T{topic}" for topic in range(topics)]
    truth = dict(zip(names, chances.mean(axis=2).T, strict=True))
    return _classroom(scores.reshape(students, -1), [(name,) for name in names for _ in range(each)], truth)


def lettered(book, seed):
    """The gradebook as options from A to D, with the wrong ones chosen at random; and its key."""
    random, items = np.random.default_rng(seed), book.columns[1:]
    key = random.integers(4, size=len(items))
    chosen = (key + np.where(book[items] == 1, 0, random.integers(1, 4, book[items].shape))) % 4
    letters = np.array(list("ABCD"))
    return book.assign(**dict(zip(items, letters[chosen].T, strict=True))), letters[key].tolist()


def judged(classroom, **options):
    """The table `students`, with the `truth` of each row."""
    rows = xlbridge.prerequisites(classroom.book, qmatrix=classroom.qmatrix, **options).students
    return rows.assign(truth=classroom.truth.stack().loc[list(zip(rows.student, rows.kc, strict=True))].to_numpy())


def main():
    mixed = (("Subtraction", "Rounding"), ("Area", "Decimals"), ("Fractions", "Telling the time"))
    studies = {
        "30 students, 5 topics": (lambda seed: mastery(seed), 200, None),
        "60 students, 10 topics of 3 items": (lambda seed: mastery(seed, 60, TRUTH, 3), 50, None),
        "600 students, the example": (lambda seed: mastery(seed, 600, TRUTH, 4, mixed), 10, None),
        "30 students, pass mark 70%": (lambda seed: mastery(seed), 100, 0.7),
        "30 students, smooth skills, pass mark 70%": (smooth, 100, 0.7),
        "30 students, one mark a topic, pass mark 70%": (lambda seed: smooth(seed, each=1, noise=0.08), 100, 0.7),
        "30 students, partial credit, pass mark 70%": (lambda seed: smooth(seed, noise=0.15), 100, 0.7),
    }
    print(
        "| Study | Given 70 to 90% | Have it | Classified rightly | By the best cut of the score |\n"
        + "| --- " * 5
        + "|"
    )
    for name, (make, seeds, mark) in studies.items():
        rows = pd.concat(judged(make(seed), pass_mark=mark) for seed in range(seeds))
        has = rows.truth >= (mark or 0.5)
        near = rows.mastery.between(0.7, 0.9)
        by_score = max(((rows.score >= cut) == has).mean() for cut in np.arange(0.3, 1, 0.05))
        figures = rows.mastery[near].mean(), has[near].mean(), ((rows.mastery >= 0.5) == has).mean(), by_score
        print(f"| {name} | " + " | ".join(f"{figure:.1%}" for figure in figures) + " |", flush=True)


if __name__ == "__main__":
    main()
