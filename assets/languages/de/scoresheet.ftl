### Translated by a language model from ../en/scoresheet.ftl.

sheet-title = Partieformular
sheet-page = Seite { $page } von { $count }
sheet-tag =
    { $tag ->
        [Event] Turnier
        [Site] Ort
        [Date] Datum
        [Round] Runde
        [Board] Brett
        [White] Weiß
        [Black] Schwarz
        [TimeControl] Bedenkzeit
        [Clock] Zeit
        [Result] Ergebnis
       *[other] Wertung
    }
sheet-used = Dauer
sheet-left = Rest
sheet-final-position = Schlussstellung
sheet-white-signs = Unterschrift Weiß
sheet-black-signs = Unterschrift Schwarz
sheet-arbiter-signs = Unterschrift Schiedsrichter
sheet-link = Die Partie auf Lichess
sheet-link-late = Die Partie auf Lichess, nach { $plies } Halbzügen
sheet-flag = { side } hat im { $number }. Zug die Zeit überschritten
sheet-start = Gespielt ab { $fen }
sheet-recognised = Diese Stellung wurde erkannt. Geraten: die Zugnummern{ $squares }.
sheet-estimate = Die Zeit ist nach dem Kamerabild geschätzt.
sheet-incomplete = Die Mitschrift ist unvollständig: { $reason }
sheet-unsure = { $move } ist unsicher: { $reason }
sheet-or = { $words }; oder { $reading }
sheet-no-move = kein Zug
sheet-more-unsure = { $count } weitere Züge sind unsicher.
