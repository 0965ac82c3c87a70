### Translated by a language model from ../en/speech.ftl.

file-names = Anna Bella Cäsar David Eva Felix Gustav Hektor
move-plain = { role } von { $from } nach { $to }
move-takes = { role } von { $from } schlägt auf { $to }
move-en-passant = Bauer von { $from } nach { $to }, schlägt den Bauern auf { $taken }
move-castles-kingside = kurze Rochade: König nach { $king }, Turm nach { $rook }
move-castles-queenside = lange Rochade: König nach { $king }, Turm nach { $rook }
move-promotes = { $described }, Umwandlung in { role }
move-check = { $described }, Schach
move-mate = { $described }, schachmatt
step-carry = { role } von { $from } nach { $to } stellen.
step-place = { role } von { side } auf { $square } stellen.
step-lift = Die Figur von { side } auf { $square } vom Brett nehmen.
steps-more = Danach noch { $count }.
prompt-set-up-position = Bitte die Stellung aufbauen
prompt-turn = { player } ist am Zug.
prompt-your-move = Sie sind am Zug
prompt-one-moment = Einen Moment
prompt-hands-off = Bitte die Hände vom Brett nehmen.
prompt-sending = Ihr Zug wird gesendet
prompt-waiting = Ihr Gegner denkt nach
prompt-over = Die Partie ist zu Ende
prompt-play-again = Für eine neue Partie die Figuren aufstellen.
prompt-confirm = Ist das Ihr Zug?
prompt-not-sent = Er ist noch nicht gesendet: { $reason }.
prompt-plays = { player } spielt { $san }
mend-wrong-reply = Das ist nicht der Antwortzug
mend-half-made = Bitte den Antwortzug beenden
mend-takeback = Bitte die Züge zurücknehmen
mend-sent = Ihr Zug wurde schon gesendet
mend-illegal = Dieser Zug ist nicht erlaubt
mend-other-position = Das Brett weicht von der Partie ab
speech-on = Die Sprachausgabe ist an.
speech-correction = Korrektur
speech-move = { side }: { $described }
speech-doubt = Bei diesem Zug bin ich unsicher: { $described }
speech-no-board = Ich sehe das Brett nicht.

online-interrupted = Lichess antwortet nicht; Kibitz versucht es weiter.
online-again = Lichess antwortet wieder.
online-connected = Mit Lichess verbunden als { $name }.
online-search = Eine Partie wird gesucht.
online-begins = Sie haben { side } gegen { $name }.
online-aborted = Die Partie wurde abgebrochen.
online-away = { $name } ist nicht da.
online-back = { $name } ist zurück.
online-offer =
    { $offer ->
        [claim] Ihr Gegner ist gegangen. Sie können den Sieg beanspruchen.
        [draw] Ihr Gegner bietet Remis an.
        [takeback] Ihr Gegner möchte einen Zug zurücknehmen.
       *[challenge] Sie werden herausgefordert.
    }
online-accept = Zum Annehmen { $key } drücken.
