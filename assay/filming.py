"""Turning a replay into a film: the table after each move, with the move in words."""

from collections.abc import Iterator, Sequence

from analysis.report.films import Film, Frame
from assay.defaults import DATABASE
from assay.narration import say_decision, say_outcome
from assay.replaying import Replay
from assay.shell import command_line
from sim.hosting import Host
from sim.review.estimates import seat_name


def film(replay: Replay, host: Host, title: str, note: str, group: str, most_moves: int) -> Film:
    names = [f"{seat_name(seat)} ({name})" for seat, name in enumerate(replay.players)]
    sitting = replay.projector.rewind(replay.game)
    scores = [sitting.view.scores.tolist()]
    scores += [sitting.follow(made.choices)[-1].tolist() for made in replay.decisions]
    return Film(
        title=title,
        note=note,
        group=group,
        result=say_outcome(replay.projector.arm.variant.game, replay.outcome, names),
        command=command_for(replay),
        players=names,
        board=host.board,
        scores=scores,
        frames=list(frames(replay, host, names, most_moves)),
    )


def frames(replay: Replay, host: Host, names: Sequence[str], most_moves: int) -> Iterator[Frame]:
    """The deal, then each of the first moves, and always the last."""
    game, sitting = replay.projector.arm.variant.game, replay.projector.rewind(replay.game)
    yield Frame(
        0, 0, None, "The cards are dealt.", host.scene(sitting), sitting.view.scores.tolist()
    )
    for move, made in enumerate(replay.decisions, start=1):
        sitting.repeat(made)
        if move <= most_moves or sitting.over:
            words = say_decision(game, made, names)
            scene = host.scene(sitting)
            yield Frame(move, made.turn, made.seat, words, scene, sitting.view.scores.tolist())


def command_for(replay: Replay) -> str:
    projector = replay.projector
    words = ["assay", "replay", projector.run.number, "--arm", projector.arm.number]
    words += ["--game", replay.game]
    if projector.database.path != DATABASE:
        # By name alone: a page gets passed around, and should not show its author's folders.
        words += ["--db", projector.database.path.name]
    return command_line(words)
