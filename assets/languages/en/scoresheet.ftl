### The scoresheet, on paper and as text.

sheet-title = Scoresheet
sheet-page = Page { $page } of { $count }
sheet-tag =
    { $tag ->
        [Event] Event
        [Site] Site
        [Date] Date
        [Round] Round
        [Board] Board
        [White] White
        [Black] Black
        [TimeControl] Time control
        [Clock] Clock
        [Result] Result
       *[other] Rating
    }
sheet-used = Used
sheet-left = Left
sheet-final-position = Final position
sheet-white-signs = White's signature
sheet-black-signs = Black's signature
sheet-arbiter-signs = Arbiter's signature
sheet-link = The game on Lichess
sheet-link-late = The game on Lichess, after its first { $plies } plies
sheet-flag = { side }'s flag fell at move { $number }
sheet-start = Played from { $fen }
sheet-recognised = That position was recognised. Guessed: the move numbers{ $squares }.
sheet-estimate = The time is estimated from the camera.
sheet-incomplete = The record is incomplete: { $reason }
sheet-unsure = { $move } is unsure: { $reason }
sheet-or = { $words }; or { $reading }
sheet-no-move = no move
sheet-more-unsure = { $count } more moves are unsure.
