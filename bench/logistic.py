"""Logistic regression with a ridge penalty and an intercept for each group, by Newton's method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

Vector = list[float]
MAX_STEPS = 25
# Weights are kept to two decimals, so a smaller step changes nothing.
SMALLEST_STEP = 0.001


@dataclass
class Group:
    """Examples that share an intercept. Some must be chosen and some not."""

    columns: Sequence[Sequence[float]]
    """For each feature, its value in every example."""
    chosen: Sequence[bool]
    importance: float


def fit(groups: Sequence[Group], penalty: float, start: Sequence[float]) -> Vector:
    weights = list(start)
    for _ in range(MAX_STEPS):
        slope = [-penalty * weight for weight in weights]
        curvature = [[penalty * (row == column) for column in range(len(start))] for row in range(len(start))]
        for group in groups:
            add_derivatives(group, weights, slope, curvature)
        step = solve(curvature, slope)
        weights = [weight + change for weight, change in zip(weights, step, strict=True)]
        if max(map(abs, step)) < SMALLEST_STEP:
            return weights
    raise ArithmeticError("the weights did not settle")


def add_derivatives(group: Group, weights: Vector, slope: Vector, curvature: list[Vector]) -> None:
    """Adds those of the group's log-likelihood, with its intercept at its best."""
    scores = [dot(example, weights) for example in zip(*group.columns, strict=True)]
    chances = chances_that_sum_to(sum(group.chosen), scores)
    errors = [chosen - chance for chosen, chance in zip(group.chosen, chances, strict=True)]
    variances = [chance * (1 - chance) for chance in chances]
    scaled = [list(map(mul, column, variances)) for column in group.columns]
    totals = [sum(column) for column in scaled]
    total_variance = sum(variances)
    for row, column in enumerate(group.columns):
        slope[row] += group.importance * dot(column, errors)
        for other in range(row + 1):
            covariance = dot(column, scaled[other]) - totals[row] * totals[other] / total_variance
            curvature[row][other] += group.importance * covariance
            curvature[other][row] = curvature[row][other]


def chances_that_sum_to(total: int, scores: Vector) -> Vector:
    """The logistic of each score plus an intercept. The best intercept is the one that gives `total`."""
    odds = [math.exp(score) for score in scores]
    # The sum is concave in this factor, so Newton's method climbs to it from below without overshooting.
    factor = total / sum(odds)
    while True:
        chances = [factor * one / (1 + factor * one) for one in odds]
        missing = total - sum(chances)
        if missing < SMALLEST_STEP:
            return chances
        factor += factor * missing / sum(chance * (1 - chance) for chance in chances)


def solve(matrix: list[Vector], right_side: Vector) -> Vector:
    """Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping."""
    rows = [[*row, value] for row, value in zip(matrix, right_side, strict=True)]
    for at in range(len(rows)):
        pivot = [value / rows[at][at] for value in rows[at]]
        rows = [[value - row[at] * below for value, below in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[-1] for row in rows]


def dot(one: Sequence[float], other: Sequence[float]) -> float:
    total: float = sum(map(mul, one, other))
    return total
