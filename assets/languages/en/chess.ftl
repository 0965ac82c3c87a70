### Words that several screens share.

side =
    { $side ->
        [white] White
       *[black] Black
    }
# A side as the subject of a sentence.
player =
    { $side ->
        [white] White
       *[black] Black
    }
role =
    { $role ->
        [pawn] pawn
        [knight] knight
        [bishop] bishop
        [rook] rook
        [queen] queen
       *[king] king
    }
# The letters of the king, queen, rook, bishop and knight.
piece-letters = KQRBN
result =
    { $result ->
        [WhiteWins] White wins
        [BlackWins] Black wins
        [BothLose] Both lose
        [WhiteHalf] White gets half a point
        [BlackHalf] Black gets half a point
       *[Draw] Draw
    }
ending =
    { $reason ->
        [Checkmate] { result } by checkmate
        [Stalemate] { result } by stalemate
        [InsufficientMaterial] { result } by insufficient material
        [FivefoldRepetition] { result } by fivefold repetition
        [SeventyFiveMoves] { result } by the 75-move rule
        [FlagWithoutMate] { result } on time, with no way to mate
        [Flag] { result } on time
        [Resignation] { result } by resignation
        [Agreement] { result } by agreement
        [Forfeit] { result } by forfeit
       *[other] { result }
    }
status-looking = Looking for the board
status-set-up = Set up the pieces
status-white = White to move
status-black = Black to move
status-variation = Trying a variation; the game is kept as played
status-lost = Illegal move or lost track
board = Board { $number }
round = Round { $round }
# A time control.
control-move = /move
control-moves = /{ $moves } moves
control-delay = with { $seconds } s delay
control-bronstein = with { $seconds } s Bronstein delay
