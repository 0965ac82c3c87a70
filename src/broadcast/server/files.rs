//! The page's files, which are built in.

use axum::body::Bytes;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

const HTML: &str = "text/html; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! page {
    ($name:literal) => {
        Bytes::from(include_str!(concat!("../../../assets/page/", $name)))
    };
}

macro_rules! pieces {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../assets/pieces/", $name, ".svg")))),*]
    };
}

const PIECES: [(&str, &str); 12] = pieces! {
    "white-king" "white-queen" "white-rook" "white-bishop" "white-knight" "white-pawn"
    "black-king" "black-queen" "black-rook" "black-bishop" "black-knight" "black-pawn"
};

/// Each file's path, type and content.
pub(super) fn all() -> Vec<(&'static str, &'static str, Bytes)> {
    vec![
        ("/", HTML, page!("index.html")),
        ("/overlay", HTML, page!("overlay.html")),
        ("/page.css", STYLE, page!("page.css")),
        ("/pieces.css", STYLE, pieces().into()),
        ("/board.js", SCRIPT, page!("board.js")),
        ("/card.js", SCRIPT, page!("card.js")),
        ("/game.js", SCRIPT, page!("game.js")),
        ("/index.js", SCRIPT, page!("index.js")),
        ("/overlay.js", SCRIPT, page!("overlay.js")),
        ("/round.js", SCRIPT, page!("round.js")),
    ]
}

/// All pieces in one style sheet, which spares each phone eleven requests.
fn pieces() -> String {
    let rule = |(name, svg)| {
        let svg = utf8_percent_encode(svg, NON_ALPHANUMERIC);
        format!(".{name} {{ background-image: url(\"data:image/svg+xml,{svg}\"); }}\n")
    };
    PIECES.map(rule).concat()
}
