### The page that makes a phone a camera. Those that begin with `phone-` cannot select by a variable.

phone-title = Kibitz camera
phone-welcome = This phone will film the board for the computer that showed you the code. Stand it high at one side, with all 64 squares in view, and plug it in for a long game.
phone-start = Start the camera
phone-picture = What the camera sees
phone-more = Names, result and PGN
phone-save-names = Save the names
phone-result = Result
phone-no-result = None
phone-download = Download the PGN
phone-scan = Scan the code that Kibitz shows to pair this phone.
phone-catching-up = Catching up…
phone-filming = Filming
phone-no-connection = No connection. Play on: the moves are kept.
phone-no-answer = The computer does not answer. Check the Wi-Fi, and try again.
phone-boards = Boards { $numbers }
phone-ready = The view is good. Play when you are ready.
phone-which = { $move } is unsure: { $reason }. Which was played?
phone-camera-forbidden = The camera is not allowed. Allow it for this page in the browser's settings, and try again.
phone-camera-missing = This device has no camera. Open the code on a phone.
phone-camera-busy = Another app is using the camera. Close it, and try again.
phone-camera-fails = The camera does not start. Open this page in Safari or Chrome, and try again.
phone-battery = The battery is at { $percent }%. Plug the phone in.
phone-keep-awake = Tap here to keep the screen on, or turn off the phone's automatic lock.
reading-none = No move
aim-point = Point the phone at the board, with all 64 squares in view.
aim-set-up = The board is in view. Set up the pieces.
aim-raise = Raise the phone, so that it looks down on the board.
aim-closer = Move the phone closer to the board.
aim-cut-off = { aim-part } is cut off. Move the phone back or turn it.
aim-part =
    { $part ->
        [rank-1] The first rank
        [rank-8] The eighth rank
        [file-a] The a-file
        [file-h] The h-file
        [edge] An edge of the board
        [corner] A corner of the board
       *[other] The corner at { $part }
    }
