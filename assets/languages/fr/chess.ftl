### Translated by a language model from ../en/chess.ftl.

side =
    { $side ->
        [white] Blancs
       *[black] Noirs
    }
player =
    { $side ->
        [white] Les Blancs
       *[black] Les Noirs
    }
role =
    { $role ->
        [pawn] pion
        [knight] cavalier
        [bishop] fou
        [rook] tour
        [queen] dame
       *[king] roi
    }
piece-letters = RDTFC
result =
    { $result ->
        [WhiteWins] Les Blancs gagnent
        [BlackWins] Les Noirs gagnent
        [BothLose] Les deux camps perdent
        [WhiteHalf] Les Blancs marquent un demi-point
        [BlackHalf] Les Noirs marquent un demi-point
       *[Draw] Partie nulle
    }
ending =
    { $reason ->
        [Checkmate] { result } par échec et mat
        [Stalemate] { result } par pat
        [InsufficientMaterial] { result } par manque de matériel
        [FivefoldRepetition] { result } par quintuple répétition
        [SeventyFiveMoves] { result } par la règle des 75 coups
        [FlagWithoutMate] { result } au temps, sans mat possible
        [Flag] { result } au temps
        [Resignation] { result } par abandon
        [Agreement] { result } par accord mutuel
        [Forfeit] { result } par forfait
       *[other] { result }
    }
status-looking = Recherche de l’échiquier
status-set-up = Placez les pièces
status-white = Trait aux Blancs
status-black = Trait aux Noirs
status-variation = Essai d’une variante ; la partie reste telle qu’elle a été jouée
status-lost = Coup illégal ou partie perdue de vue
board = Échiquier { $number }
round = Ronde { $round }
control-move = /coup
control-moves = /{ $moves } coups
control-delay = avec { $seconds } s de délai
control-bronstein = avec { $seconds } s de délai Bronstein
