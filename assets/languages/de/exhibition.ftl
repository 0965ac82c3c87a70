### Translated by a language model from ../en/exhibition.ftl.

badge-live = Live
badge-delayed = Zeitversetzt
badge-replay = Wiederholung
badge-result = Ergebnis
badge-ended = Beendet
badge-interlude = Pause
offline = Offline
out-of-order = Außer Betrieb
board-out-of-order = Das Brett ist außer Betrieb
no-picture = Die Kamera liefert kein Bild
earlier-game = Eine frühere Partie
boards = { $count } Bretter
set-up-to-play = Figuren aufstellen und spielen
move-to-play = Ziehen und mitspielen
invitation =
    { $side ->
        [white] Ziehen Sie zum Start eine weiße Figur.
       *[black] Ziehen Sie zum Start eine schwarze Figur.
    }
no-moves = Noch keine Züge
moves-missing = Es fehlen Züge
tile-moves-missing = Züge fehlen
tile-out-of-place = Figuren verstellt
to-begin = Zum Start
out-of-step = Nicht mehr im Takt
left-unfinished = Die Partie wurde nicht beendet
game-so-far = Die Partie bisher
trying-a-line = Die Spieler probieren eine Variante
turning-points = Die Höhepunkte
clock-paused = angehalten
clock-used = verbraucht
follow-live = Live verfolgen
take-it-home = Partie mitnehmen

a-piece =
    { $role ->
        [pawn] einen Bauern
        [knight] einen Springer
        [bishop] einen Läufer
        [rook] einen Turm
        [queen] die Dame
       *[king] den König
    }
deed-moves = { player } zieht { a-piece }
deed-takes = { player } schlägt { a-piece }
deed-castles = { player } rochiert
deed-promotes =
    { $role ->
        [queen] { player } holt eine neue Dame
       *[other] { player } wandelt in { a-piece } um
    }
deed-mates = { player } setzt matt
deed-with-check = { $deed } mit Schach
deed-and-standing =
    { $standing ->
        [far-behind] { $deed }, liegt aber weit zurück
        [behind] { $deed }, liegt aber zurück
        [ahead] { $deed } und liegt vorn
        [well-ahead] { $deed } und liegt klar vorn
       *[even] { $deed }; die Partie ist ausgeglichen
    }

moment-sacrifice = Ein Opfer: { player } gibt { a-piece } her
moment-check = Schach
moment-rook = Ein Turm fällt
moment-queen = Die Dame fällt
moment-promotion = Ein Bauer wird umgewandelt
moment-mate = Schachmatt
moment-last = Der letzte Zug
moment-mistake =
    { $mark ->
        [Inaccuracy] Ungenauigkeit: { verdict }
        [Mistake] Fehler: { verdict }
       *[Blunder] Grober Fehler: { verdict }
    }
verdict =
    { $verdict ->
        [BlackIsWinning] Schwarz steht auf Gewinn
        [BlackIsBetter] Schwarz steht besser
        [WhiteIsBetter] Weiß steht besser
        [WhiteIsWinning] Weiß steht auf Gewinn
       *[Equal] die Partie ist ausgeglichen
    }

guide-out-of-place = Einige Figuren stehen falsch
guide-like-picture = Stellen Sie die Figuren wie im Bild auf und spielen Sie weiter.
guide-as-shown = Ziehen Sie die Figuren wie gezeigt und spielen Sie weiter.
guide-ends-in = Sonst endet die Partie in { $time }
guide-put-back = Bitte die Figuren zurückstellen
guide-new-game = Stehen alle richtig, beginnt eine neue Partie.
guide-in-place = { $count } von { $all } stehen richtig
guide-find-it = suchen
guide-off-board = vom Brett
illegal-turn =
    { $side ->
        [white] Weiß ist am Zug.
       *[black] Schwarz ist am Zug.
    }
illegal-pattern =
    { $role ->
        [pawn] Ein Bauer zieht geradeaus und schlägt schräg.
        [knight] Ein Springer springt zwei Felder geradeaus und eines zur Seite.
        [bishop] Ein Läufer zieht diagonal.
        [rook] Ein Turm zieht gerade, nie diagonal.
        [queen] Die Dame zieht gerade oder diagonal.
       *[king] Der König zieht nur ein Feld weit.
    }
illegal-blocked = Nur der Springer darf über Figuren springen.
illegal-check-ignored = Der König steht im Schach und muss zuerst gerettet werden.
illegal-king-exposed = Damit stünde der eigene König im Schach.

offer-title = Gegen den Computer spielen?
offer-move = Führen Sie seinen Zug aus: { $described }
offer-decline = Zu zweit? Einfach anders ziehen.
offer-way-out = Zu zweit? Einfach ohne den Computer weiterspielen.
offer-move-for =
    { $side ->
        [white] Für Weiß ziehen
       *[black] Für Schwarz ziehen
    }

list-pairings = Paarungen
list-standings = Tabelle
list-teams = Mannschaften
list-board = Brett
list-white = Weiß
list-black = Schwarz
list-bye = spielfrei
list-rank = Platz
list-name = Name
list-points = Punkte
list-buchholz = Buchholz
list-sonneborn-berger = SoBe
list-team = Mannschaft
list-matches = MP
list-boards = BP
