### The public screen, and the captions of a film.

badge-live = Live
badge-delayed = Delayed
badge-replay = Replay
badge-result = Result
badge-ended = Ended
badge-interlude = Interlude
offline = Offline
out-of-order = Out of order
board-out-of-order = The board is out of order
no-picture = The camera gives no picture
earlier-game = An earlier game
boards = { $count } boards
set-up-to-play = Set up the pieces to play
move-to-play = Make a move to play
invitation =
    { $side ->
        [white] Move a white piece on the board to begin.
       *[black] Move a black piece on the board to begin.
    }
no-moves = No moves yet
moves-missing = Moves are missing
tile-moves-missing = Moves missing
tile-out-of-place = Out of place
to-begin = To begin
out-of-step = Out of step
left-unfinished = The game was left unfinished
game-so-far = The game so far
trying-a-line = The players are trying another line
turning-points = Turning points
clock-paused = paused
clock-used = time used
follow-live = Follow live
take-it-home = Take it home

# A move in plain words.
a-piece =
    { $role ->
        [pawn] a pawn
        [knight] a knight
        [bishop] a bishop
        [rook] a rook
        [queen] the queen
       *[king] the king
    }
deed-moves = { player } moves { a-piece }
deed-takes = { player } takes { a-piece }
deed-castles = { player } castles
deed-promotes =
    { $role ->
        [queen] { player } makes a new queen
       *[other] { player } makes a new { role }
    }
deed-mates = { player } gives checkmate
deed-with-check = { $deed } with check
deed-and-standing =
    { $standing ->
        [far-behind] { $deed }, but is far behind
        [behind] { $deed }, but is behind
        [ahead] { $deed }, and is ahead
        [well-ahead] { $deed }, and is well ahead
       *[even] { $deed }, and the game is even
    }

# Why a move is shown again.
moment-sacrifice = A sacrifice: { player } gives up { a-piece }
moment-check = Check
moment-rook = A rook falls
moment-queen = The queen falls
moment-promotion = A pawn is promoted
moment-mate = Checkmate
moment-last = The last move
moment-mistake =
    { $mark ->
        [Inaccuracy] Inaccuracy: { verdict }
        [Mistake] Mistake: { verdict }
       *[Blunder] Blunder: { verdict }
    }
verdict =
    { $verdict ->
        [BlackIsWinning] Black is winning
        [BlackIsBetter] Black is better
        [WhiteIsBetter] White is better
        [WhiteIsWinning] White is winning
       *[Equal] the game is even
    }

# The guide for visitors.
guide-out-of-place = Some pieces are out of place
guide-like-picture = Make the board look like the picture, and play on.
guide-as-shown = Move the pieces as shown, and play on.
guide-ends-in = Otherwise this game ends in { $time }
guide-put-back = Put the pieces back
guide-new-game = A new game begins when they are all at home.
guide-in-place = { $count } of { $all } in place
guide-find-it = find it
guide-off-board = off the board
illegal-turn =
    { $side ->
        [white] It is White’s turn.
       *[black] It is Black’s turn.
    }
illegal-pattern =
    { $role ->
        [pawn] A pawn steps straight ahead, and captures diagonally.
        [knight] A knight jumps two squares one way and one to the side.
        [bishop] A bishop moves diagonally.
        [rook] A rook moves straight, never diagonally.
        [queen] A queen moves straight or diagonally.
       *[king] A king moves one square at a time.
    }
illegal-blocked = Only a knight may jump over other pieces.
illegal-check-ignored = The king is in check, and has to be saved first.
illegal-king-exposed = That would put your own king in check.

# The machine as an opponent.
offer-title = Play the machine?
offer-move = Make its move: { $described }
offer-decline = Playing a friend? Make any other move.
offer-way-out = Playing a friend? Ignore the machine and play on.
offer-move-for =
    { $side ->
        [white] Move for White
       *[black] Move for Black
    }

# Pairings and standings.
list-pairings = Pairings
list-standings = Standings
list-teams = Teams
list-board = Board
list-white = White
list-black = Black
list-bye = Bye
list-rank = Rank
list-name = Name
list-points = Points
list-buchholz = Buchholz
list-sonneborn-berger = S-B
list-team = Team
list-matches = Matches
list-boards = Boards
