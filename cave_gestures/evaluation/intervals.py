"""95% confidence intervals."""

from scipy.stats import binomtest, chi2

Interval = tuple[float, float]


def of_share(share: float, count: int) -> Interval:
    """Wilson's interval, in percent, for a share of that many independent trials."""
    if not count:
        return 0.0, 100.0
    low, high = binomtest(round(share * count), count).proportion_ci(method="wilson")
    return 100 * min(float(low), share), 100 * max(float(high), share)


def of_rate(events: int, hours: float) -> Interval:
    """The exact Poisson interval, in events an hour."""
    low, high = chi2.ppf(0.025, 2 * events) if events else 0.0, chi2.ppf(0.975, 2 * events + 2)
    return float(low) / 2 / hours, float(high) / 2 / hours
