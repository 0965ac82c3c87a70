//! The built-in pieces and pages, and the user's files that replace them.

use std::borrow::Cow;

use super::file::{config_folder, read_text};

macro_rules! built_in {
    ($folder:literal: $($name:literal)*) => {
        [$(Asset {
            folder: $folder,
            name: $name,
            built_in: include_str!(concat!("../../../../assets/", $folder, "/", $name)),
        }),*]
    };
}

/// A text file of `assets/`. One at the same place in the user's config folder replaces it.
#[derive(Clone, Copy)]
pub struct Asset {
    pub folder: &'static str,
    pub name: &'static str,
    pub built_in: &'static str,
}

impl Asset {
    /// The 2D set.
    pub const PIECES: [Self; 12] = built_in! { "pieces":
        "white-pawn.svg" "white-knight.svg" "white-bishop.svg" "white-rook.svg" "white-queen.svg" "white-king.svg"
        "black-pawn.svg" "black-knight.svg" "black-bishop.svg" "black-rook.svg" "black-queen.svg" "black-king.svg"
    };

    /// The live page.
    pub const PAGE: [Self; 15] = built_in! { "page":
        "index.html" "overlay.html" "page.css" "board.js" "card.js" "game.js" "index.js" "overlay.js" "round.js"
        "clock.js" "connection.js" "list.js" "standings.js" "text.js" "words.js"
    };

    /// The page that makes a phone a camera.
    pub const PHONE: [Self; 10] = built_in! { "phone":
        "index.html" "phone.css" "camera.js" "index.js" "motion.js" "outbox.js" "power.js" "remote.js" "server.js"
        "view.js"
    };

    pub fn piece(piece: shakmaty::Piece) -> Self {
        Self::PIECES[piece.color.fold_wb(0, 6) + usize::from(piece.role) - 1]
    }

    /// The user's text, or else the built-in one. A file that cannot be read is a warning.
    pub fn text(self) -> Cow<'static, str> {
        let file = config_folder().map(|config| config.join(self.folder).join(self.name));
        let own = file.filter(|file| file.exists()).and_then(|file| {
            let text = read_text(&file, "the replacement");
            text.inspect_err(|error| tracing::warn!("{error}")).ok()
        });
        own.map_or(self.built_in.into(), Cow::Owned)
    }
}
