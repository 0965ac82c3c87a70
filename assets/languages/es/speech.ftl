### Translated by a language model from ../en/speech.ftl.

file-names = Ana Bella César David Eva Félix Gustavo Héctor
move-plain = { role } de { $from } a { $to }
move-takes = { role } de { $from } captura en { $to }
move-en-passant = peón de { $from } a { $to }, y captura el peón de { $taken }
move-castles-kingside = enroque corto: rey a { $king }, torre a { $rook }
move-castles-queenside = enroque largo: rey a { $king }, torre a { $rook }
move-promotes = { $described }, y corona { role }
move-check = { $described }, jaque
move-mate = { $described }, jaque mate
step-carry = Mover: { role }, de { $from } a { $to }.
step-place = Poner en { $square }: { role } de las { side }.
step-lift = Retira la pieza de las { side } de { $square }.
steps-more = Faltan { $count } más.
prompt-set-up-position = Coloca la posición
prompt-turn = { player } juegan.
prompt-your-move = Te toca
prompt-one-moment = Un momento
prompt-hands-off = Retira las manos del tablero.
prompt-sending = Enviando tu jugada
prompt-waiting = Tu rival está pensando
prompt-over = La partida ha terminado
prompt-play-again = Coloca las piezas para jugar otra vez.
prompt-confirm = ¿Es esta tu jugada?
prompt-not-sent = Aún no se ha enviado: { $reason }.
prompt-plays = { player } juegan { $san }
mend-wrong-reply = Esa no es la respuesta
mend-half-made = Termina la respuesta
mend-takeback = Deshaz las jugadas
mend-sent = Tu jugada ya se ha enviado
mend-illegal = Esa jugada no está permitida
mend-other-position = El tablero no coincide con la partida
speech-on = La voz está activada.
speech-correction = corrección
speech-move = { side }: { $described }
speech-doubt = No estoy seguro de esta jugada: { $described }
speech-no-board = No veo el tablero.

online-interrupted = Lichess no responde; Kibitz sigue intentándolo.
online-again = Lichess vuelve a responder.
online-connected = Conectado a Lichess como { $name }.
online-search = Buscando una partida.
online-begins = Llevas { side } contra { $name }.
online-aborted = La partida se ha cancelado.
online-away = { $name } no está.
online-back = { $name } ha vuelto.
online-offer =
    { $offer ->
        [claim] Tu rival se ha ido. Puedes reclamar la victoria.
        [draw] Tu rival ofrece tablas.
        [takeback] Tu rival pide deshacer una jugada.
       *[challenge] Te han desafiado.
    }
online-accept = Pulsa { $key } para aceptar.
