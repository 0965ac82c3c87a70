sheet-tag =
    { $tag ->
        [White] Bianco
        [Black] Nero
       *[other] { $tag }
    }
piece-letters = RDTAC
ending = Partita finita
text-another-reading-fits-almost-as-well = è possibile anche un’altra lettura
