//! Logging in through the user's browser, by OAuth with PKCE.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use axum::Router;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::routing::get;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use serde::Deserialize;
use tokio::sync::mpsc;
use url::form_urlencoded::Serializer;

use super::{Body, Client, LichessError, Site, account};
use kibitz_game::cause;

const CLIENT_ID: &str = "kibitz";
const SCOPES: &str = "board:play study:write";
/// How long the user has to answer in the browser.
const PATIENCE: Duration = Duration::from_secs(600);
/// Time for the browser to get its page before the listener closes.
const LINGER: Duration = Duration::from_millis(300);

#[derive(Deserialize)]
struct Grant {
    access_token: String,
}

pub(super) struct Login {
    site: Site,
    listener: TcpListener,
    redirect: String,
    verifier: String,
    state: String,
}

fn failed(error: io::Error) -> LichessError {
    LichessError::Login(cause(&error))
}

fn random_word() -> Result<String, LichessError> {
    let bytes = generate::<[u8; 48]>(&SystemRandom::new());
    let bytes = bytes.map_err(|_| LichessError::Login("no random numbers".to_owned()))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes.expose()))
}

impl Login {
    /// Listens on loopback for the browser's return.
    pub fn begin(site: Site) -> Result<Self, LichessError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        Ok(Self {
            site,
            redirect: format!("http://{}/", listener.local_addr().map_err(failed)?),
            listener,
            verifier: random_word()?,
            state: random_word()?,
        })
    }

    /// The page on which the user allows it.
    pub fn url(&self) -> String {
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, self.verifier.as_bytes()));
        let fields = [
            ("response_type", "code"),
            ("client_id", CLIENT_ID),
            ("redirect_uri", &self.redirect),
            ("code_challenge_method", "S256"),
            ("code_challenge", &challenge),
            ("scope", SCOPES),
            ("state", &self.state),
        ];
        let query = Serializer::new(String::new()).extend_pairs(fields).finish();
        format!("{}/oauth?{query}", self.site.origin)
    }

    /// Waits for the user's answer, and saves the token.
    pub fn finish(self) -> Result<Client, LichessError> {
        let runtime = crate::runtime().map_err(failed)?;
        let code = runtime.block_on(await_code(self.listener, self.state))?;
        let fields = [
            ("grant_type", "authorization_code".to_owned()),
            ("code", code),
            ("code_verifier", self.verifier),
            ("redirect_uri", self.redirect),
            ("client_id", CLIENT_ID.to_owned()),
        ];
        let grant = Client::new(self.site.clone(), None)?.request("token", Body::Form(&fields));
        let Grant { access_token } = grant.map_err(|it| LichessError::Login(it.cause))?;
        account::remember(self.site, &access_token)
    }
}

async fn await_code(listener: TcpListener, state: String) -> Result<String, LichessError> {
    let (answer, mut answers) = mpsc::unbounded_channel();
    let page = async move |Query(mut fields): Query<HashMap<String, String>>| {
        // Any page in the browser can send it here, but only Lichess knows the state.
        if fields.get("state") != Some(&state) {
            return (StatusCode::BAD_REQUEST, "This is not Kibitz's login.");
        }
        drop(answer.send(fields.remove("code")));
        (StatusCode::OK, "Close this tab, and go back to Kibitz.")
    };
    let listener = tokio::net::TcpListener::from_std(listener).map_err(failed)?;
    tokio::spawn(axum::serve(listener, Router::new().route("/", get(page))).into_future());
    let code = tokio::time::timeout(PATIENCE, answers.recv()).await;
    tokio::time::sleep(LINGER).await;
    let code = code.ok().flatten().flatten();
    code.ok_or_else(|| LichessError::Login("it was not allowed in the browser".to_owned()))
}
