"""What prerequisites can say of one class: of its students, its items and its segments."""

import re
from functools import cache, partial

import numpy as np

import xlbridge
from benchmarks import prereq_classes as classes
from benchmarks.scenarios import Scenario
from xlbridge.analyses.prereq import class_findings

_CURRICULUM = [("before", "after"), ("A", "B"), ("A", "C"), ("B", "D")]
_CLASS, _SMOOTH = "a class of 30", "smooth skills, 30 students"
_CLASSES = {_CLASS: classes.mastery, _SMOOTH: classes.smooth}


@cache
def _class(study, seed):
    made = _CLASSES[study](seed)
    expert = _CURRICULUM if study == _CLASS else None
    return made, xlbridge.prerequisites(made.book, qmatrix=made.qmatrix, expert=expert)


def wrong_status(status, study, seed):
    """The share of the rows with this status that are wrong. A smooth skill is surely lacking under 50%, and surely
    mastered over 70%."""
    made, result = _class(study, seed)
    rows = [row for row in result.students.itertuples() if row.status.startswith(status)]
    if status == "mastered":
        return float(np.mean([made.truth.at[row.student, row.kc] < 0.5 for row in rows] or [0]))
    named = [(row.student, row.status.removeprefix("blocked by ") if status == "blocked" else row.kc) for row in rows]
    return float(np.mean([made.truth.at[pair] > 0.7 for pair in named] or [0]))


def share_settled(study, seed):
    return float((_class(study, seed)[1].students.status != "unsure").mean())


def too_many_lack(study, seed):
    """Whether the sentence counts over two students more than lack its topic."""
    made, result = _class(study, seed)
    said = re.match(r"(\d+) students? of \d+ clearly lacks? (.*)\.", class_findings.of_students(result))
    return float(bool(said) and int(said[1]) > (made.truth[said[2]] < 0.7).sum() + 2)


def all_master(study, seed):
    return float("Every student" in class_findings.of_students(_class(study, seed)[1]))


def alpha_missed(study, seed):
    """Whether the interval lacks the alpha of 5,000 students who take the same test."""
    made = _CLASSES[study](seed, 5_000)
    scores = made.book.iloc[:, 1:]
    size = scores.shape[1]
    alpha = size / (size - 1) * (1 - scores.var().sum() / scores.sum(axis=1).var())
    found = xlbridge.prerequisites(scores[:30], qmatrix=made.qmatrix).reliability.iloc[0]
    return float(not found.low <= alpha <= found.high)


def too_low(study, seed):
    made = classes.smooth(seed, **({"topics": 2, "each": 2, "students": 100} if "4 items" in study else {}))
    return float("too low" in class_findings.of_items(xlbridge.prerequisites(made.book, qmatrix=made.qmatrix)))


_KEYS = {
    "60 students, marked": (classes.mastery, False, True),
    "60 students, marked, no Q-matrix": (classes.mastery, False, False),
    "60 students, A to D": (classes.mastery, True, True),
    "60 students, smooth skills, marked": (classes.smooth, False, True),
    "60 students, smooth skills, A to D": (classes.smooth, True, True),
}


@cache
def _miskeyed(study, seed):
    """The result of a test in which one item's key is wrong, that item's place, and its right option."""
    make, is_raw, has_qmatrix = _KEYS[study]
    book, qmatrix, _ = make(seed, 60)
    at, key, right = seed % (book.shape[1] - 1), None, None
    if is_raw:
        book, key = classes.lettered(book, seed)
        right, key[at] = key[at], "B" if key[at] == "A" else "A"
    else:
        book.iloc[:, at + 1] = 1 - book.iloc[:, at + 1]
    return xlbridge.prerequisites(book, qmatrix=qmatrix if has_qmatrix else None, key=key), at, right


def flagged(words, is_true, study, seed):
    """Whether the item with the wrong key has such a flag, or else the share of the sound items that do."""
    result, at, _ = _miskeyed(study, seed)
    has_it = np.array([bool(flag) and words in flag for flag in result.columns("items")["flag"]])
    return float(has_it[at] if is_true else np.delete(has_it, at).mean())


def attracts(is_true, study, seed):
    result, at, right = _miskeyed(study, seed)
    found = result.options.dropna(subset="flag")
    is_real = (found.item == f"Q{at + 1}") & (found.option == right)
    return float(is_real.any() if is_true else (~is_real).any())


_SEGMENTS = {
    "three classes of 30 that are alike": ([30, 30, 30], False),
    "alike classes of 6 and 54": ([6, 54], False),
    "one of three classes missed a topic": ([30, 30, 30], True),
}


def segments_differ(study, seed):
    sizes, missed = _SEGMENTS[study]
    book, qmatrix, _ = classes.mastery(seed, sum(sizes))
    book["Class"] = np.repeat(list("XYZ")[: len(sizes)], sizes)
    if missed:
        book.iloc[:30, 17:21] = (np.random.default_rng(seed).random((30, 4)) < 0.2).astype(int)
    finding = xlbridge.prerequisites(book, qmatrix=qmatrix, by="Class").finding
    return float(("most clearly in E: X" if missed else "differ beyond chance") in finding)


_QUICK = {_CLASS, "60 students, marked", "60 students, A to D", "one of three classes missed a topic"}


def _cheap(claim, study, is_true, bound, measure, *arguments):
    return Scenario(
        claim,
        study,
        is_true,
        partial(measure, *arguments, study),
        bound,
        seeds=100,
        quick_seeds=3 if study in _QUICK else 0,
    )


SCENARIOS = [
    *(
        scenario
        for study in _CLASSES
        for scenario in (
            _cheap("Mastered, share of rows", study, False, 0.07, wrong_status, "mastered"),
            _cheap("Ready to learn, share of rows", study, False, 0.07, wrong_status, "ready"),
            _cheap("A status other than unsure, share of rows", study, True, 0.7, share_settled),
            _cheap("So many students clearly lack", study, False, 0.07, too_many_lack),
            _cheap("Every student has mastered", study, False, 0.07, all_master),
            _cheap("The interval of the reliability", study, False, 0.07, alpha_missed),
        )
    ),
    _cheap("Blocked by, share of rows", _CLASS, False, 0.07, wrong_status, "blocked"),
    _cheap("Too low to judge students", "20 items, 30 students", False, 0.07, too_low),
    _cheap("Too low to judge students", "4 items, 100 students", True, 0.5, too_low),
    *(
        scenario
        for study in _KEYS
        for scenario in (
            _cheap("A flag on the item with a wrong key", study, True, 0.9, flagged, "", True),
            _cheap("Likely wrong key", study, True, 0.6, flagged, "wrong key", True),
            _cheap("A flag, share of sound items", study, False, 0.07, flagged, "", False),
            _cheap("Likely wrong key, share of sound items", study, False, 0.005, flagged, "wrong key", False),
        )
    ),
    *(
        _cheap("Attracts strong students", study, is_true, 0.8 if is_true else 0.07, attracts, is_true)
        for study in _KEYS
        if "A to D" in study
        for is_true in (True, False)
    ),
    *(
        _cheap("The scores differ beyond chance", study, missed, 0.8 if missed else 0.07, segments_differ)
        for study, (_, missed) in _SEGMENTS.items()
    ),
]
