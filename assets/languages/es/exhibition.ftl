### Translated by a language model from ../en/exhibition.ftl.

badge-live = En directo
badge-delayed = En diferido
badge-replay = Repetición
badge-result = Resultado
badge-ended = Terminada
badge-interlude = Intermedio
offline = Sin conexión
out-of-order = Fuera de servicio
board-out-of-order = El tablero está fuera de servicio
no-picture = La cámara no da imagen
earlier-game = Una partida anterior
boards = { $count } tableros
set-up-to-play = Coloca las piezas para jugar
move-to-play = Mueve para jugar
invitation =
    { $side ->
        [white] Mueve una pieza blanca para empezar.
       *[black] Mueve una pieza negra para empezar.
    }
no-moves = Aún no hay jugadas
moves-missing = Faltan jugadas
tile-moves-missing = Faltan jugadas
tile-out-of-place = Piezas mal puestas
to-begin = Para empezar
out-of-step = Desajuste
left-unfinished = La partida quedó sin terminar
game-so-far = La partida hasta ahora
trying-a-line = Los jugadores prueban una variante
turning-points = Momentos clave
clock-paused = en pausa
clock-used = tiempo usado
follow-live = Síguela en directo
take-it-home = Llévate la partida

a-piece =
    { $role ->
        [pawn] un peón
        [knight] un caballo
        [bishop] un alfil
        [rook] una torre
        [queen] la dama
       *[king] el rey
    }
deed-moves = { player } mueven { a-piece }
deed-takes = { player } capturan { a-piece }
deed-castles = { player } enrocan
deed-promotes =
    { $role ->
        [queen] { player } coronan una dama
       *[other] { player } coronan { a-piece }
    }
deed-mates = { player } dan jaque mate
deed-with-check = { $deed } con jaque
deed-and-standing =
    { $standing ->
        [far-behind] { $deed }, pero van muy por detrás
        [behind] { $deed }, pero van por detrás
        [ahead] { $deed } y llevan ventaja
        [well-ahead] { $deed } y llevan clara ventaja
       *[even] { $deed }; la partida está igualada
    }

moment-sacrifice = Un sacrificio: { player } entregan { a-piece }
moment-check = Jaque
moment-rook = Cae una torre
moment-queen = Cae la dama
moment-promotion = Un peón corona
moment-mate = Jaque mate
moment-last = La última jugada
moment-mistake =
    { $mark ->
        [Inaccuracy] Imprecisión: { verdict }
        [Mistake] Error: { verdict }
       *[Blunder] Error grave: { verdict }
    }
verdict =
    { $verdict ->
        [BlackIsWinning] las negras están ganando
        [BlackIsBetter] las negras están mejor
        [WhiteIsBetter] las blancas están mejor
        [WhiteIsWinning] las blancas están ganando
       *[Equal] la partida está igualada
    }

guide-out-of-place = Hay piezas mal colocadas
guide-like-picture = Coloca las piezas como en la imagen y sigue jugando.
guide-as-shown = Mueve las piezas como se indica y sigue jugando.
guide-ends-in = Si no, la partida termina en { $time }
guide-put-back = Vuelve a colocar las piezas
guide-new-game = Cuando estén todas, empieza una partida nueva.
guide-in-place = { $count } de { $all } en su sitio
guide-find-it = búscala
guide-off-board = fuera del tablero
illegal-turn =
    { $side ->
        [white] Les toca a las blancas.
       *[black] Les toca a las negras.
    }
illegal-pattern =
    { $role ->
        [pawn] El peón avanza recto y captura en diagonal.
        [knight] El caballo salta dos casillas y luego una hacia un lado.
        [bishop] El alfil se mueve en diagonal.
        [rook] La torre se mueve en línea recta, nunca en diagonal.
        [queen] La dama se mueve en línea recta o en diagonal.
       *[king] El rey se mueve una sola casilla.
    }
illegal-blocked = Solo el caballo puede saltar sobre otras piezas.
illegal-check-ignored = El rey está en jaque y primero hay que salvarlo.
illegal-king-exposed = Eso dejaría a tu propio rey en jaque.

offer-title = ¿Juegas contra la máquina?
offer-move = Haz su jugada: { $described }
offer-decline = ¿Sois dos? Haz otra jugada.
offer-way-out = ¿Sois dos? Ignora a la máquina y sigue.
offer-move-for =
    { $side ->
        [white] Mueve por las blancas
       *[black] Mueve por las negras
    }

list-pairings = Emparejamientos
list-standings = Clasificación
list-teams = Equipos
list-board = Mesa
list-white = Blancas
list-black = Negras
list-bye = Descansa
list-rank = Puesto
list-name = Nombre
list-points = Puntos
list-buchholz = Buchholz
list-sonneborn-berger = S-B
list-team = Equipo
list-matches = Encuentros
list-boards = Tableros
