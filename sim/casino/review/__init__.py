"""Casino's own metrics and report sections."""

from sim.review.metrics import Metric

METRICS = (
    Metric(
        name="hand_only_rate",
        label="Captures that skip the table",
        meaning="The share of captures made wholly from the hand, where no opponent has a say.",
        top="captures_from_hand_alone",
        bottom="captures",
        unit="share",
        question="choice",
        more="more captures that skip the table",
        less="fewer captures that skip the table",
    ),
)


def sections(run):
    return []
