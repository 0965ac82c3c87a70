### What a player at the board is told, in writing or aloud.

# The files as they are spoken, from a to h.
file-names = Anna Bella Cesar David Eva Felix Gustav Hector
move-plain = { role } from { $from } to { $to }
move-takes = { role } from { $from } takes on { $to }
move-en-passant = pawn from { $from } to { $to }, and takes the pawn on { $taken }
move-castles-kingside = castles kingside: king to { $king }, rook to { $rook }
move-castles-queenside = castles queenside: king to { $king }, rook to { $rook }
move-promotes = { $described }, and becomes a { role }
move-check = { $described }, check
move-mate = { $described }, checkmate
step-carry = Move the { role } from { $from } to { $to }.
step-place = Put a { $side } { role } on { $square }.
step-lift = Take the { $side } piece off { $square }.
steps-more = { $count } more to go.
prompt-set-up-position = Set up the position
prompt-turn = { player } is to move.
prompt-your-move = Your move
prompt-one-moment = One moment
prompt-hands-off = Take your hands off the board.
prompt-sending = Sending your move
prompt-waiting = Your opponent is thinking
prompt-over = The game is over
prompt-play-again = Set up the pieces to play again.
prompt-confirm = Is this your move?
prompt-not-sent = It is not sent yet, as { $reason }.
prompt-plays = { player } plays { $san }
mend-wrong-reply = That is not the reply
mend-half-made = Finish the reply
mend-takeback = Take the moves back
mend-sent = Your move has been sent already
mend-illegal = That move is not allowed
mend-other-position = The board differs from the game
speech-on = Speech is on.
speech-correction = correction
speech-move = { side }: { $described }
speech-doubt = I am not sure of this move: { $described }
speech-no-board = I cannot see the board.

# A game on Lichess.
online-interrupted = Lichess does not answer ({ $cause }); Kibitz keeps trying.
online-again = Lichess answers again.
online-connected = Connected to Lichess as { $name }.
online-search = { $english }
online-begins = You have { side } against { $name }.
online-aborted = The game was aborted.
online-away = { $name } is away.
online-back = { $name } is back.
online-offer =
    { $offer ->
        [claim] { $english }
        [draw] { $english }
        [takeback] { $english }
       *[challenge] { $english }
    }
online-accept = Press { $key } to accept.
