### Translated by a language model from ../en/phone.ftl.

phone-title = Cámara de Kibitz
phone-welcome = Este teléfono filmará el tablero para el ordenador que mostró el código. Ponlo en alto a un lado, con las 64 casillas a la vista, y enchúfalo si la partida es larga.
phone-start = Iniciar la cámara
phone-picture = Lo que ve la cámara
phone-more = Nombres, resultado y PGN
phone-save-names = Guardar los nombres
phone-result = Resultado
phone-no-result = Ninguno
phone-download = Descargar el PGN
phone-scan = Escanea el código que muestra Kibitz para vincular este teléfono.
phone-catching-up = Poniéndose al día…
phone-filming = Filmando
phone-no-connection = Sin conexión. Sigue jugando: las jugadas se guardan.
phone-no-answer = El ordenador no responde. Revisa el wifi e inténtalo de nuevo.
phone-boards = Tableros { $numbers }
phone-ready = La imagen es buena. Empieza cuando quieras.
phone-which = { $move } es dudosa: { $reason }. ¿Cuál se jugó?
phone-camera-forbidden = La cámara no está permitida. Permítela para esta página en los ajustes del navegador e inténtalo de nuevo.
phone-camera-missing = Este dispositivo no tiene cámara. Abre el código en un teléfono.
phone-camera-busy = Otra aplicación usa la cámara. Ciérrala e inténtalo de nuevo.
phone-camera-fails = La cámara no arranca. Abre esta página en Safari o Chrome.
phone-battery = La batería está al { $percent } %. Enchufa el teléfono.
phone-keep-awake = Toca aquí para mantener la pantalla encendida, o desactiva el bloqueo automático.
reading-none = Ninguna jugada
aim-point = Apunta al tablero, con las 64 casillas a la vista.
aim-set-up = El tablero está a la vista. Coloca las piezas.
aim-raise = Sube el teléfono para que mire el tablero desde arriba.
aim-closer = Acerca el teléfono al tablero.
aim-cut-off = { aim-part } queda fuera de la imagen. Aleja el teléfono o gíralo.
aim-part =
    { $part ->
        [rank-1] La primera fila
        [rank-8] La octava fila
        [file-a] La columna a
        [file-h] La columna h
        [edge] Un borde del tablero
        [corner] Una esquina del tablero
       *[other] La esquina de { $part }
    }
