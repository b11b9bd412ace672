"""95% intervals that allow for several trials of one participant not being independent."""

import math
import statistics
from collections.abc import Sequence

_Z = statistics.NormalDist().inv_cdf(0.975)


def share_interval(tallies: Sequence[tuple[int, int]]) -> tuple[float, float]:
    """Wilson's, from each participant's (correct, trials), on the number of independent trials that they are worth.

    That number comes from how much participants differ, and lies between theirs and the trials'.
    """
    people, trials = len(tallies), sum(count for _, count in tallies)
    share = sum(correct for correct, _ in tallies) / trials
    worth = float(people)
    if people > 1 and 0 < share < 1:
        variance = people / (people - 1) * sum((right - share * count) ** 2 for right, count in tallies) / trials**2
        worth = min(max(share * (1 - share) / variance, people), trials) if variance else trials
    middle = (share + _Z**2 / (2 * worth)) / (1 + _Z**2 / worth)
    reach = _Z * math.sqrt(share * (1 - share) / worth + _Z**2 / (4 * worth**2)) / (1 + _Z**2 / worth)
    return max(min(middle - reach, share), 0.0), min(max(middle + reach, share), 1.0)


def mean_interval(means: Sequence[float]) -> tuple[float | None, float | None]:
    """Student's, from each participant's mean. One participant gives none."""
    from scipy.special import stdtrit

    if len(means) < 2:
        return None, None
    reach = float(stdtrit(len(means) - 1, 0.975)) * statistics.stdev(means) / math.sqrt(len(means))
    return statistics.fmean(means) - reach, statistics.fmean(means) + reach
