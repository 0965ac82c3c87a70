//! Requests to Lichess.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::RoundUrl;
use crate::broadcast::secret::Secret;
use crate::broadcast::{BroadcastError, install_cryptography};
use kibitz_ecs::settings::BroadcastSettings;

const TOKEN_VARIABLE: &str = "LICHESS_TOKEN";
const TIMEOUT: Duration = Duration::from_secs(20);
/// The most characters of a Lichess error that a warning quotes.
const MAX_QUOTE: usize = 200;

/// Why a request has failed.
pub(super) struct Failure {
    /// `None` if there was no response.
    pub status: Option<u16>,
    pub cause: String,
}

pub(super) struct Client {
    agent: Agent,
    site: String,
    token: Secret,
}

impl Client {
    pub fn new(round: &RoundUrl, settings: &BroadcastSettings) -> Result<Self, BroadcastError> {
        let token = Secret::find(TOKEN_VARIABLE, &settings.token_file, "token_file")?;
        let token = token.filter(|token| token.0.bytes().all(|c| c.is_ascii_graphic()));
        let token = token.ok_or_else(|| {
            BroadcastError(format!(
                "there is no Lichess token; put one with the scope study:write, and nothing else, \
                 in {TOKEN_VARIABLE} or in the file that `token_file` names in the settings"
            ))
        })?;
        install_cryptography();
        // The system's authorities, since a school's network may inspect TLS with one of its own.
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots = roots.iter().map(|it| Certificate::from_der(it).to_owned());
        let tls = TlsConfig::builder().root_certs(RootCerts::from(roots));
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("kibitz/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(TIMEOUT));
        if round.is_local {
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.build().into(),
            site: round.site.clone(),
            token,
        })
    }

    /// Reads a path below `/api/broadcast/`, or posts a body to it.
    pub fn request<T: DeserializeOwned>(
        &self,
        path: &str,
        body: Option<&str>,
    ) -> Result<T, Failure> {
        let url = format!("{}/api/broadcast/{path}", self.site);
        let (name, bearer) = ("Authorization", format!("Bearer {}", self.token.0));
        let response = match body {
            Some(body) => {
                let request = self.agent.post(url).header(name, bearer);
                request.content_type("text/plain; charset=utf-8").send(body)
            }
            None => self.agent.get(url).header(name, bearer).call(),
        };
        let mut response = response.map_err(|error| Failure {
            status: None,
            cause: self.quote(&error.to_string()),
        })?;
        let bytes = response.body_mut().read_to_vec().unwrap_or_default();
        let (status, answer) = (response.status().as_u16(), serde_json::from_slice(&bytes));
        let answer: Value = answer.unwrap_or_default();
        let read = T::deserialize(&answer).ok().filter(|_| status == 200);
        read.ok_or_else(|| Failure {
            status: Some(status),
            cause: match &answer["error"] {
                Value::Null => format!("status {status}"),
                Value::String(words) => self.quote(words),
                other => self.quote(&other.to_string()),
            },
        })
    }

    /// Prepares text from Lichess for the log. The text could contain the token.
    pub fn quote(&self, words: &str) -> String {
        let words = words.replace(&self.token.0, "…");
        words.chars().take(MAX_QUOTE).collect()
    }
}
