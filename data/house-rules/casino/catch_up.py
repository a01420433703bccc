"""A player who ends a turn {behind} or more points behind the leader draws an extra card, up to
{times} times a game.

ru: Игрок, который в конце хода отстаёт от лидера на {behind} или больше, берёт лишнюю карту.
Лишних карт у одного игрока за партию — не больше {times}.

fr: Un joueur qui finit son tour avec {behind} points de retard ou plus sur le premier pioche une
carte de plus, au plus {times} fois par partie.
"""

PARAMS = {"behind": 20, "times": 3}


def after_turn(game, params):
    seat = game.seat
    used = game.recall(seat, "extra cards")
    if game.scores.max() - game.scores[seat] >= params["behind"] and used < params["times"]:
        game.draw(seat, 1)
        game.remember(seat, "extra cards", used + 1)
