### Translated by a language model from ../en/scoresheet.ftl.

sheet-title = Feuille de partie
sheet-page = Page { $page } sur { $count }
sheet-tag =
    { $tag ->
        [Event] Tournoi
        [Site] Lieu
        [Date] Date
        [Round] Ronde
        [Board] Table
        [White] Blancs
        [Black] Noirs
        [TimeControl] Cadence
        [Clock] Cadence
        [Result] Résultat
       *[other] Elo
    }
sheet-used = Durée
sheet-left = Reste
sheet-final-position = Position finale
sheet-white-signs = Signature des Blancs
sheet-black-signs = Signature des Noirs
sheet-arbiter-signs = Signature de l’arbitre
sheet-link = La partie sur Lichess
sheet-link-late = La partie sur Lichess, après { $plies } demi-coups
sheet-flag = Le drapeau des { side } est tombé au coup { $number }
sheet-start = Jouée à partir de { $fen }
sheet-recognised = Cette position a été reconnue. Supposés : les numéros des coups{ $squares }.
sheet-estimate = Le temps est estimé d’après la caméra.
sheet-incomplete = La notation est incomplète : { $reason }
sheet-unsure = { $move } est incertain : { $reason }
sheet-or = { $words } ; ou { $reading }
sheet-no-move = aucun coup
sheet-more-unsure = { $count } autres coups sont incertains.
