### Translated by a language model from ../en/chess.ftl.

side =
    { $side ->
        [white] Weiß
       *[black] Schwarz
    }
player =
    { $side ->
        [white] Weiß
       *[black] Schwarz
    }
role =
    { $role ->
        [pawn] Bauer
        [knight] Springer
        [bishop] Läufer
        [rook] Turm
        [queen] Dame
       *[king] König
    }
piece-letters = KDTLS
result =
    { $result ->
        [WhiteWins] Weiß gewinnt
        [BlackWins] Schwarz gewinnt
        [BothLose] Beide verlieren
        [WhiteHalf] Weiß erhält einen halben Punkt
        [BlackHalf] Schwarz erhält einen halben Punkt
       *[Draw] Remis
    }
ending =
    { $reason ->
        [Checkmate] { result } durch Schachmatt
        [Stalemate] { result } durch Patt
        [InsufficientMaterial] { result } wegen ungenügenden Materials
        [FivefoldRepetition] { result } durch fünffache Stellungswiederholung
        [SeventyFiveMoves] { result } nach der 75-Züge-Regel
        [FlagWithoutMate] { result }: Zeit überschritten, aber kein Matt möglich
        [Flag] { result } auf Zeit
        [Resignation] { result } durch Aufgabe
        [Agreement] { result } durch Einigung
        [Forfeit] { result } kampflos
       *[other] { result }
    }
status-looking = Das Brett wird gesucht
status-set-up = Bitte die Figuren aufstellen
status-white = Weiß am Zug
status-black = Schwarz am Zug
status-variation = Eine Variante wird probiert; die Partie bleibt, wie sie gespielt wurde
status-lost = Unerlaubter Zug, oder die Stellung ist unklar
board = Brett { $number }
round = Runde { $round }
control-move = /Zug
control-moves = /{ $moves } Züge
control-delay = mit { $seconds } s Verzögerung
control-bronstein = mit { $seconds } s Bronstein-Verzögerung
