### Translated by a language model from ../en/phone.ftl.

phone-title = Kibitz-Kamera
phone-welcome = Dieses Handy filmt das Brett für den Computer, der den Code gezeigt hat. Stellen Sie es erhöht an eine Seite, mit allen 64 Feldern im Bild, und schließen Sie es für eine lange Partie ans Ladegerät an.
phone-start = Kamera starten
phone-picture = Was die Kamera sieht
phone-more = Namen, Ergebnis und PGN
phone-save-names = Namen speichern
phone-result = Ergebnis
phone-no-result = Keins
phone-download = PGN herunterladen
phone-scan = Scannen Sie den Code von Kibitz, um dieses Handy zu koppeln.
phone-catching-up = Holt auf …
phone-filming = Filmt
phone-no-connection = Keine Verbindung. Spielen Sie weiter: Die Züge bleiben erhalten.
phone-no-answer = Der Computer antwortet nicht. Prüfen Sie das WLAN und versuchen Sie es noch einmal.
phone-boards = Bretter { $numbers }
phone-ready = Das Bild ist gut. Sie können anfangen.
phone-which = { $move } ist unsicher: { $reason }. Was wurde gespielt?
phone-camera-forbidden = Die Kamera ist gesperrt. Erlauben Sie sie für diese Seite in den Einstellungen des Browsers und versuchen Sie es noch einmal.
phone-camera-missing = Dieses Gerät hat keine Kamera. Öffnen Sie den Code auf einem Handy.
phone-camera-busy = Eine andere App benutzt die Kamera. Schließen Sie sie und versuchen Sie es noch einmal.
phone-camera-fails = Die Kamera startet nicht. Öffnen Sie diese Seite in Safari oder Chrome.
phone-battery = Der Akku steht bei { $percent } %. Schließen Sie das Handy an.
phone-keep-awake = Tippen Sie hier, damit der Bildschirm an bleibt, oder schalten Sie die automatische Sperre aus.
reading-none = Kein Zug
aim-point = Richten Sie das Handy auf das Brett, mit allen 64 Feldern im Bild.
aim-set-up = Das Brett ist im Bild. Stellen Sie die Figuren auf.
aim-raise = Stellen Sie das Handy höher, sodass es auf das Brett hinabschaut.
aim-closer = Stellen Sie das Handy näher ans Brett.
aim-cut-off = { aim-part } ist nicht im Bild. Stellen Sie das Handy weiter weg oder drehen Sie es.
aim-part =
    { $part ->
        [rank-1] Die erste Reihe
        [rank-8] Die achte Reihe
        [file-a] Die a-Linie
        [file-h] Die h-Linie
        [edge] Ein Rand des Bretts
        [corner] Eine Ecke des Bretts
       *[other] Die Ecke bei { $part }
    }
