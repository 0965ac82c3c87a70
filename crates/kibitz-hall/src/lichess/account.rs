//! Finds, keeps and forgets the user's token.

use serde_json::Value;

use super::{Body, Client, LichessError, Site};
use crate::secret::Secret;
use kibitz_ecs::settings::{BroadcastSettings, LichessLogin};

pub(crate) const TOKEN_VARIABLE: &str = "LICHESS_TOKEN";

fn saved_token(site: &Site) -> Result<Option<Secret>, LichessError> {
    let file = LichessLogin::usual_file();
    let login = file
        .map(|it| LichessLogin::load(&it))
        .transpose()?
        .flatten();
    Ok(login
        .filter(|it| it.site == site.origin)
        .map(|it| Secret(it.token)))
}

/// With the token of the environment, or else of the saved login, or else of `token_file`.
pub(super) fn client(settings: &BroadcastSettings) -> Result<Client, LichessError> {
    let site = Site::of(&settings.lichess)?;
    let token = match Secret::of_variable(TOKEN_VARIABLE) {
        None => saved_token(&site)?,
        given => given,
    };
    let token = match token {
        None => Secret::find(TOKEN_VARIABLE, &settings.token_file, "token_file")?,
        found => found,
    };
    Client::new(site, Some(token.ok_or(LichessError::NoLogin)?))
}

/// Keeps a token for later runs.
pub(super) fn remember(site: Site, token: &str) -> Result<Client, LichessError> {
    let (origin, token) = (site.origin.clone(), token.trim().to_owned());
    let client = Client::new(site, Some(Secret(token.clone())))?;
    if let Some(file) = LichessLogin::usual_file() {
        LichessLogin::save(&file, origin, token)?;
    }
    Ok(client)
}

/// Removes the saved login, and has Lichess revoke its token.
pub(super) fn forget(settings: &BroadcastSettings) -> Result<(), LichessError> {
    let site = Site::of(&settings.lichess)?;
    let Some((file, token)) = LichessLogin::usual_file().zip(saved_token(&site)?) else {
        return Ok(());
    };
    let failed = LichessError::Logout;
    std::fs::remove_file(file).map_err(|error| failed(kibitz_game::cause(&error)))?;
    let revoked = Client::new(site, Some(token))?.request::<Value>("token", Body::Removal);
    match revoked {
        Err(failure) if failure.status != Some(401) => Err(failed(failure.cause)),
        _ => Ok(()),
    }
}
