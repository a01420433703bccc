"""The challenge of an arm's trained players, from their records and the run's own games."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean, stdev
from typing import Any

from analysis.stats.estimates import Estimate, critical_t
from analysis.stats.figures import ArmFigures
from sim.model.game import Variant
from sim.model.knowledge import (
    BEATEN_MARGIN,
    Challenge,
    MatchRecord,
    Share,
    players_in,
    read_knowledge,
    rules_digest,
)
from sim.model.metrics import WIN_RATE
from sim.model.plan import StrategySpec, has_people, plays_its_best


@dataclass(frozen=True)
class ArmChallenge:
    """How independently trained players fared, together, against the best of their challengers."""

    by: str
    team: str  # the one that the challenger was in, where teams are judged apart
    wins: Estimate
    fair: float
    is_beaten: bool
    most_edge: float  # the largest edge of any challenger that the games leave room for
    lost: Sequence[Challenge] = ()  # the records of those players that were beaten
    is_of_other_rules: bool = False  # whether it was held under other rules than the arm's

    @property
    def edge(self) -> float:
        return self.wins.value - self.fair

    @property
    def verdict(self) -> str:
        return "beaten" if self.is_beaten else "holds"

    @property
    def surely_holds(self) -> bool:
        """Whether no player was beaten, in enough games against a strong enough challenger."""
        is_telling = self.most_edge <= BEATEN_MARGIN and not self.is_outclassed
        return is_telling and not (self.is_beaten or self.lost)

    @property
    def is_outclassed(self) -> bool:
        """Whether every challenger was so much weaker that its failure shows nothing."""
        return self.most_edge < -BEATEN_MARGIN

    def seat_wins(self, seat: int, *, of_challenger: bool) -> Estimate:
        """A seat's wins while the challenger has it, or else while the challenger is its rival."""
        rows = (c.challenger_by_seat if of_challenger else c.player_by_seat for c in self.lost)
        return pooled([share for row in rows for share in row[seat : seat + 1] if share])

    def matchup_wins(self, matchup: str) -> Estimate:
        """The wins of the first faction of "elf+orc" while the challenger has the second."""
        return pooled([share for c in self.lost if (share := c.player_by_matchup.get(matchup))])

    def as_dict(self) -> dict[str, Any]:
        told = {"by": self.by, "wins": self.wins.as_dict(), "fair": self.fair}
        return told | {"verdict": self.verdict} | ({"team": self.team} if self.team else {})


def pooled(shares: Sequence[Share]) -> Estimate:
    """The mean of a share over players, with the wider of the deals' and the players' intervals."""
    if not shares:
        return Estimate(None, unit="share")
    share, players = _mean_by_deals(shares), len(shares)
    spread = stdev(each.mean for each in shares) if players > 1 else 0
    reach = spread and critical_t(players) * spread / math.sqrt(players)
    low, high = min(share.low, share.mean - reach), max(share.high, share.mean + reach)
    return Estimate(share.mean, max(low, 0.0), min(high, 1.0), "share")


def _mean_by_deals(shares: Sequence[Share]) -> Share:
    """The mean of independent shares, with an interval for the luck of the deals alone."""
    mean = fmean(each.mean for each in shares)
    below = math.hypot(*(each.mean - each.low for each in shares)) / len(shares)
    above = math.hypot(*(each.high - each.mean for each in shares)) / len(shares)
    return Share(mean=mean, low=mean - below, high=mean + above)


def _together(matches: Sequence[MatchRecord]) -> MatchRecord:
    """Several players' matches as one, under the name of the challenger that gained most."""
    wins, fair = _mean_by_deals([m.wins for m in matches]), fmean(m.fair for m in matches)
    return max(matches, key=lambda m: m.edge).model_copy(update={"wins": wins, "fair": fair})


def challenge_of_players(records: Sequence[Challenge | None]) -> ArmChallenge | None:
    """The verdict over some players' records, or None unless all of them were challenged.

    They are beaten if the average one is. Each beaten player counts with the challenger that beat
    it. The others all count with the same one, so that none gives its luckiest figure.
    """
    known = [(record, record.best) for record in records if record and record.best]
    if not known or len(known) < len(records):
        return None
    by_challenger: dict[tuple[str, str], list[MatchRecord]] = {}
    for match in (match for record, _ in known for match in record.matches):
        by_challenger.setdefault((match.by, match.team), []).append(match)
    together = list(map(_together, by_challenger.values()))
    lost = [record for record, _ in known if record.is_beaten]
    wins = [best for _, best in known if best.is_beaten]
    lead = max(wins or together, key=lambda match: (match.is_beaten, match.least_edge))

    def counted(record: Challenge, best: MatchRecord) -> MatchRecord:
        same = (each for each in record.matches if (each.by, each.team) == (lead.by, lead.team))
        return best if best.is_beaten else next(same, best)

    matches = [counted(*each) for each in known]
    match = _together(matches)
    # Players may have been beaten in different teams, so each share is set against one fair share.
    shares = [_shifted(each.wins, match.fair - each.fair) for each in matches]
    is_beaten = match.is_beaten or (bool(lost) and match.edge > BEATEN_MARGIN)
    most_edge = max(each.wins.high - each.fair for each in together)
    team = lead.team if all(each.team == lead.team for each in matches) else ""
    return ArmChallenge(lead.by, team, pooled(shares), match.fair, is_beaten, most_edge, lost)


def _shifted(share: Share, amount: float) -> Share:
    return Share(mean=share.mean + amount, low=share.low + amount, high=share.high + amount)


@lru_cache(64)
def _stored(knowledge: str) -> tuple[frozenset[str], ArmChallenge | None]:
    """The digests of the rules that some players learned, and their challenge under those."""
    players = list(map(read_knowledge, players_in(knowledge)))
    challenge = challenge_of_players([player.challenge for player in players])
    return frozenset(player.rules_digest for player in players), challenge


def is_for_other_rules(spec: StrategySpec, variant: Variant) -> bool:
    """Whether a strategy was trained on rules other than those that it plays."""
    return bool(_stored(spec.knowledge)[0] - {rules_digest(variant, spec.restrictions)})


def challenge_in_run(
    spec: StrategySpec, figures: ArmFigures, arms: Sequence[ArmFigures]
) -> ArmChallenge | None:
    """The challenge of one of an arm's strategies, among a run's arms. None if it has had none.

    To have held under other rules shows nothing, but a player that was beaten there stays beaten.
    """
    if not (spec.knowledge and plays_its_best(spec)):
        return None
    stored = _stored(spec.knowledge)[1]
    if stored and is_for_other_rules(spec, figures.arm.variant):
        stored = replace(stored, lost=(), is_of_other_rules=True) if stored.is_beaten else None
    played = list(_matches_in_run(spec, figures, arms))
    best = max((match for match in played if match.is_beaten), key=lambda m: m.edge, default=None)
    is_known = stored and stored.is_beaten and not stored.is_of_other_rules
    if best is None or (stored and is_known and stored.edge >= best.edge):
        return stored
    # What survives a weaker challenger need not survive this one.
    lost = [record for record in stored.lost if record.by == best.by] if stored else []
    most_edge = best.wins.high - best.fair
    return ArmChallenge(best.by, "", pooled([best.wins]), best.fair, True, most_edge, lost)


def _matches_in_run(
    player: StrategySpec, figures: ArmFigures, arms: Sequence[ArmFigures]
) -> Iterator[MatchRecord]:
    """The wins of each other strategy that met the player under the same rules and restrictions.

    Where teams are secret or unequal, the totals do not show who is the better player.
    """
    variant = figures.arm.variant
    for each in arms:
        if each.rules != figures.rules or has_people(each.arm):
            continue
        rivals = [spec for spec in each.arm.strategies if not spec.plays_like(player)]
        if (
            len({spec.name for spec in rivals}) != 1
            or rivals[0].restrictions != player.restrictions
        ):
            continue
        is_alone = len(rivals) == variant.seats
        if variant.is_cooperative and is_alone and figures.arm.is_self_play:
            fair = figures.metric(WIN_RATE.name).value
            wins = each.metric(WIN_RATE.name, minus=figures).plus(fair)
        elif variant.has_equal_sides and not is_alone and each.is_match and not each.mixes_partners:
            wins, fair = each.wins_per_seat(rivals[0].name).estimate(), each.fair_share
        else:
            continue
        if wins.low is not None and wins.high is not None and _are_alike(each, figures):
            share = Share(mean=wins.value, low=wins.low, high=wins.high)
            yield MatchRecord(by=rivals[0].name, wins=share, fair=fair, games=each.games)


def _are_alike(first: ArmFigures, second: ArmFigures) -> bool:
    """Whether two arms have the same rules. Those of different runs may differ in their files."""
    return rules_digest(first.arm.variant, {}) == rules_digest(second.arm.variant, {})
