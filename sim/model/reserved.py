"""The seeds and deals that Assay keeps for its own games, apart from those of a run.

A result that was chosen on some deals looks too good on those same deals, so each job has its own.
Changing a number here changes every figure that its job gives.

Tuning and fitting need no entry. Tuning searches with the goals file's seed, and checks with the
next one. Fitting has a seed of its own, and plays no deal of it twice.
"""

# Seeds. That of a run is never negative.
TRAINING_SEED = -1  # self-play
EXAM_SEED = -2  # a newly trained player's games against greedy
BASELINE_SEED = -3  # the bots that stand in for people
CHALLENGE_SEED = -4  # a trained player's games against its challengers
IMPROVEMENT_SEED = -5  # its games against an earlier stage of itself
CARD_PILOT_SEED = -6  # the games that choose the experiments of a card table

# The first deal of each block, under the run's own seed. A run counts its deals from 0.
ADVICE_PILOT_DEAL = 1 << 36
ADVICE_GLANCE_DEAL = 2 << 36
ADVICE_LOOK_DEAL = 3 << 36
ADVICE_PROOF_DEAL = 4 << 36
# A run's pilots share the proof's block. They settle only its size and lengths, and choose none of
# the changes that the proof judges.
RUN_PILOT_DEAL = 4 << 36
