### Translated by a language model from ../en/exhibition.ftl.

badge-live = En direct
badge-delayed = En différé
badge-replay = Rediffusion
badge-result = Résultat
badge-ended = Terminée
badge-interlude = Entracte
offline = Hors ligne
out-of-order = Hors service
board-out-of-order = L’échiquier est hors service
no-picture = La caméra ne donne pas d’image
earlier-game = Une partie précédente
boards = { $count } échiquiers
set-up-to-play = Placez les pièces pour jouer
move-to-play = Jouez un coup pour commencer
invitation =
    { $side ->
        [white] Déplacez une pièce blanche pour commencer.
       *[black] Déplacez une pièce noire pour commencer.
    }
no-moves = Pas encore de coup
moves-missing = Il manque des coups
tile-moves-missing = Coups manquants
tile-out-of-place = Pièces déplacées
to-begin = Pour commencer
out-of-step = Décalage
left-unfinished = La partie est restée inachevée
game-so-far = La partie jusqu’ici
trying-a-line = Les joueurs essaient une variante
turning-points = Les moments forts
clock-paused = en pause
clock-used = temps utilisé
follow-live = Suivre en direct
take-it-home = Emportez la partie

a-piece =
    { $role ->
        [pawn] un pion
        [knight] un cavalier
        [bishop] un fou
        [rook] une tour
        [queen] la dame
       *[king] le roi
    }
deed-moves = { player } jouent { a-piece }
deed-takes = { player } prennent { a-piece }
deed-castles = { player } roquent
deed-promotes =
    { $role ->
        [queen] { player } font une nouvelle dame
       *[other] { player } obtiennent { a-piece }
    }
deed-mates = { player } font échec et mat
deed-with-check = { $deed } avec échec
deed-and-standing =
    { $standing ->
        [far-behind] { $deed }, mais sont loin derrière
        [behind] { $deed }, mais sont moins bien
        [ahead] { $deed } et ont l’avantage
        [well-ahead] { $deed } et ont un net avantage
       *[even] { $deed } ; la partie est équilibrée
    }

moment-sacrifice = Un sacrifice : { player } donnent { a-piece }
moment-check = Échec
moment-rook = Une tour tombe
moment-queen = La dame tombe
moment-promotion = Un pion est promu
moment-mate = Échec et mat
moment-last = Le dernier coup
moment-mistake =
    { $mark ->
        [Inaccuracy] Imprécision : { verdict }
        [Mistake] Erreur : { verdict }
       *[Blunder] Gaffe : { verdict }
    }
verdict =
    { $verdict ->
        [BlackIsWinning] les Noirs sont gagnants
        [BlackIsBetter] les Noirs sont mieux
        [WhiteIsBetter] les Blancs sont mieux
        [WhiteIsWinning] les Blancs sont gagnants
       *[Equal] la partie est équilibrée
    }

guide-out-of-place = Des pièces sont mal placées
guide-like-picture = Placez les pièces comme sur l’image, et continuez.
guide-as-shown = Déplacez les pièces comme indiqué, et continuez.
guide-ends-in = Sinon, la partie s’arrête dans { $time }
guide-put-back = Remettez les pièces en place
guide-new-game = Une nouvelle partie commence quand elles y sont toutes.
guide-in-place = { $count } sur { $all } en place
guide-find-it = à retrouver
guide-off-board = hors de l’échiquier
illegal-turn =
    { $side ->
        [white] C’est aux Blancs de jouer.
       *[black] C’est aux Noirs de jouer.
    }
illegal-pattern =
    { $role ->
        [pawn] Un pion avance tout droit et prend en diagonale.
        [knight] Un cavalier saute de deux cases, puis d’une sur le côté.
        [bishop] Un fou se déplace en diagonale.
        [rook] Une tour va tout droit, jamais en diagonale.
        [queen] La dame va tout droit ou en diagonale.
       *[king] Le roi avance d’une seule case.
    }
illegal-blocked = Seul le cavalier saute par-dessus les pièces.
illegal-check-ignored = Le roi est en échec : il faut d’abord le sauver.
illegal-king-exposed = Cela mettrait votre propre roi en échec.

offer-title = Jouer contre la machine ?
offer-move = Jouez son coup : { $described }
offer-decline = À deux ? Jouez un autre coup.
offer-way-out = À deux ? Ignorez la machine et continuez.
offer-move-for =
    { $side ->
        [white] Jouez pour les Blancs
       *[black] Jouez pour les Noirs
    }

list-pairings = Appariements
list-standings = Classement
list-teams = Équipes
list-board = Table
list-white = Blancs
list-black = Noirs
list-bye = Exempt
list-rank = Place
list-name = Nom
list-points = Points
list-buchholz = Buchholz
list-sonneborn-berger = S-B
list-team = Équipe
list-matches = Matchs
list-boards = Parties
