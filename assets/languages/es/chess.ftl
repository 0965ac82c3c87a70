### Translated by a language model from ../en/chess.ftl.

side =
    { $side ->
        [white] Blancas
       *[black] Negras
    }
player =
    { $side ->
        [white] Las blancas
       *[black] Las negras
    }
role =
    { $role ->
        [pawn] peón
        [knight] caballo
        [bishop] alfil
        [rook] torre
        [queen] dama
       *[king] rey
    }
piece-letters = RDTAC
result =
    { $result ->
        [WhiteWins] Ganan las blancas
        [BlackWins] Ganan las negras
        [BothLose] Pierden ambos
        [WhiteHalf] Las blancas reciben medio punto
        [BlackHalf] Las negras reciben medio punto
       *[Draw] Tablas
    }
ending =
    { $reason ->
        [Checkmate] { result } por jaque mate
        [Stalemate] { result } por rey ahogado
        [InsufficientMaterial] { result } por material insuficiente
        [FivefoldRepetition] { result } por quíntuple repetición
        [SeventyFiveMoves] { result } por la regla de las 75 jugadas
        [FlagWithoutMate] { result } por tiempo, sin mate posible
        [Flag] { result } por tiempo
        [Resignation] { result } por abandono
        [Agreement] { result } por acuerdo
        [Forfeit] { result } por incomparecencia
       *[other] { result }
    }
status-looking = Buscando el tablero
status-set-up = Coloca las piezas
status-white = Juegan las blancas
status-black = Juegan las negras
status-variation = Se prueba una variante; la partida queda como se jugó
status-lost = Jugada ilegal o posición sin reconocer
board = Tablero { $number }
round = Ronda { $round }
control-move = /jugada
control-moves = /{ $moves } jugadas
control-delay = con { $seconds } s de retardo
control-bronstein = con { $seconds } s de retardo Bronstein
