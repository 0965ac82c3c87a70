//! Why something cannot be done on Lichess.

use crate::secret::SecretError;
use kibitz_ecs::settings::SettingsError;

/// Each is one line with the cause and the way out. None quotes a token.
#[derive(Debug, thiserror::Error)]
pub enum LichessError {
    #[error(
        "there is no Lichess login; log in with Play… in the window, or put a token with the scopes \
         board:play and study:write in LICHESS_TOKEN"
    )]
    NoLogin,
    #[error("that is no Lichess token; copy all of it, and nothing else")]
    BadToken,
    #[error("the setting `lichess` names no site; write it like \"https://lichess.org\"")]
    BadSite,
    #[error("the token would travel unencrypted; use https://")]
    Unencrypted,
    #[error(transparent)]
    TokenFile(#[from] SecretError),
    #[error(transparent)]
    LoginFile(#[from] SettingsError),
    #[error("the login has failed ({0}); try again")]
    Login(String),
    #[error(
        "the token may still be valid ({0}); revoke it in your Lichess account, under API access tokens"
    )]
    Logout(String),
    #[error("that is no Lichess name; give a player's name, or `ai`")]
    BadName,
    #[error("Lichess has no such clock; give whole minutes and an increment, like 15+10")]
    BadClock,
    #[error(
        "that is too fast for a real board on Lichess; give at least {0} minutes, counting 40 \
         increments"
    )]
    TooFast(u32),
    #[error("that names no study; give its address on Lichess, or the 8 letters and digits in it")]
    NoStudy,
    #[error("the game is still being played on Lichess; send it once it is over")]
    InPlay,
    #[error(
        "the study has not taken the game ({0}); check that you may edit it, that it has under 64 \
         chapters, and that the login has the scope study:write"
    )]
    Study(String),
}
