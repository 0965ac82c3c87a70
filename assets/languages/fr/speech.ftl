### Translated by a language model from ../en/speech.ftl.

file-names = Anna Bella César David Eva Félix Gustave Hector
move-plain = { role } de { $from } en { $to }
move-takes = { role } de { $from } prend en { $to }
move-en-passant = pion de { $from } en { $to }, et prend le pion en { $taken }
move-castles-kingside = petit roque : roi en { $king }, tour en { $rook }
move-castles-queenside = grand roque : roi en { $king }, tour en { $rook }
move-promotes = { $described }, et devient { role }
move-check = { $described }, échec
move-mate = { $described }, échec et mat
step-carry = À déplacer : { role }, de { $from } en { $to }.
step-place = À poser en { $square } : { role } des { side }.
step-lift = Retirez la pièce des { side } en { $square }.
steps-more = Il en reste { $count }.
prompt-set-up-position = Mettez la position en place
prompt-turn = { player } ont le trait.
prompt-your-move = À vous de jouer
prompt-one-moment = Un instant
prompt-hands-off = Retirez vos mains de l’échiquier.
prompt-sending = Envoi de votre coup
prompt-waiting = Votre adversaire réfléchit
prompt-over = La partie est terminée
prompt-play-again = Replacez les pièces pour rejouer.
prompt-confirm = Est-ce bien votre coup ?
prompt-not-sent = Il n’est pas encore envoyé : { $reason }.
prompt-plays = { player } jouent { $san }
mend-wrong-reply = Ce n’est pas la réponse
mend-half-made = Terminez la réponse
mend-takeback = Reprenez les coups
mend-sent = Votre coup est déjà envoyé
mend-illegal = Ce coup n’est pas permis
mend-other-position = L’échiquier diffère de la partie
speech-on = La voix est activée.
speech-correction = correction
speech-move = { side } : { $described }
speech-doubt = Je ne suis pas sûr de ce coup : { $described }
speech-no-board = Je ne vois pas l’échiquier.

online-interrupted = Lichess ne répond pas ; Kibitz réessaie.
online-again = Lichess répond de nouveau.
online-connected = Connecté à Lichess sous le nom { $name }.
online-search = Recherche d’une partie.
online-begins = Vous avez les { side } contre { $name }.
online-aborted = La partie a été annulée.
online-away = { $name } n’est plus là.
online-back = { $name } est de retour.
online-offer =
    { $offer ->
        [claim] Votre adversaire est parti. Vous pouvez réclamer la victoire.
        [draw] Votre adversaire propose la nulle.
        [takeback] Votre adversaire demande à reprendre un coup.
       *[challenge] On vous lance un défi.
    }
online-accept = Appuyez sur { $key } pour accepter.
