### Translated by a language model from ../en/phone.ftl.

phone-title = Caméra Kibitz
phone-welcome = Ce téléphone filmera l’échiquier pour l’ordinateur qui a affiché le code. Placez-le en hauteur sur un côté, avec les 64 cases dans l’image, et branchez-le pour une longue partie.
phone-start = Démarrer la caméra
phone-picture = Ce que voit la caméra
phone-more = Noms, résultat et PGN
phone-save-names = Enregistrer les noms
phone-result = Résultat
phone-no-result = Aucun
phone-download = Télécharger le PGN
phone-scan = Scannez le code affiché par Kibitz pour associer ce téléphone.
phone-catching-up = Rattrapage…
phone-filming = Filme
phone-no-connection = Pas de connexion. Continuez : les coups sont gardés.
phone-no-answer = L’ordinateur ne répond pas. Vérifiez le Wi-Fi, et réessayez.
phone-boards = Échiquiers { $numbers }
phone-ready = L’image est bonne. Jouez quand vous voulez.
phone-which = { $move } est incertain : { $reason }. Quel coup a été joué ?
phone-camera-forbidden = La caméra n’est pas autorisée. Autorisez-la pour cette page dans les réglages du navigateur, et réessayez.
phone-camera-missing = Cet appareil n’a pas de caméra. Ouvrez le code sur un téléphone.
phone-camera-busy = Une autre application utilise la caméra. Fermez-la, et réessayez.
phone-camera-fails = La caméra ne démarre pas. Ouvrez cette page dans Safari ou Chrome.
phone-battery = La batterie est à { $percent } %. Branchez le téléphone.
phone-keep-awake = Touchez ici pour garder l’écran allumé, ou désactivez le verrouillage automatique.
reading-none = Aucun coup
aim-point = Visez l’échiquier, avec les 64 cases dans l’image.
aim-set-up = L’échiquier est dans l’image. Placez les pièces.
aim-raise = Montez le téléphone, pour qu’il voie l’échiquier d’en haut.
aim-closer = Rapprochez le téléphone de l’échiquier.
aim-cut-off = { aim-part } sort de l’image. Reculez le téléphone ou tournez-le.
aim-part =
    { $part ->
        [rank-1] La première rangée
        [rank-8] La huitième rangée
        [file-a] La colonne a
        [file-h] La colonne h
        [edge] Un bord de l’échiquier
        [corner] Un coin de l’échiquier
       *[other] Le coin { $part }
    }
