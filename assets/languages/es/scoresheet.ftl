### Translated by a language model from ../en/scoresheet.ftl.

sheet-title = Planilla
sheet-page = Página { $page } de { $count }
sheet-tag =
    { $tag ->
        [Event] Torneo
        [Site] Lugar
        [Date] Fecha
        [Round] Ronda
        [Board] Mesa
        [White] Blancas
        [Black] Negras
        [TimeControl] Ritmo de juego
        [Clock] Ritmo
        [Result] Resultado
       *[other] Elo
    }
sheet-used = Usado
sheet-left = Queda
sheet-final-position = Posición final
sheet-white-signs = Firma de las blancas
sheet-black-signs = Firma de las negras
sheet-arbiter-signs = Firma del árbitro
sheet-link = La partida en Lichess
sheet-link-late = La partida en Lichess, tras { $plies } medias jugadas
sheet-flag = La bandera de las { side } cayó en la jugada { $number }
sheet-start = Jugada desde { $fen }
sheet-recognised = Esa posición se reconoció. Supuestos: los números de jugada{ $squares }.
sheet-estimate = El tiempo se estima con la cámara.
sheet-incomplete = La anotación está incompleta: { $reason }
sheet-unsure = { $move } es dudosa: { $reason }
sheet-or = { $words }; o { $reading }
sheet-no-move = ninguna jugada
sheet-more-unsure = Otras { $count } jugadas son dudosas.
