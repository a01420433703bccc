"""An atom with {protons} or more protons decays with a chance of {chance:%}, and its builder then
loses the star that it earned.

ru: Атом с числом протонов от {protons} распадается с вероятностью {chance:%}, и построивший его
игрок теряет полученную за него звезду.

fr: Un atome de {protons} protons ou plus se désintègre avec une probabilité de {chance:%}, et le
joueur qui l’a construit perd alors l’étoile qu’il vient de gagner.
"""

PARAMS = {"protons": 55, "chance": 0.5}


def after_move(game, move, params):
    if move.number("protons") >= params["protons"] and game.chance(params["chance"]):
        game.take_star(game.seat, move.star)
