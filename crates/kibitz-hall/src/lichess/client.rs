//! Requests to Lichess.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request, Response, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, BodyReader};
use url::form_urlencoded::Serializer;

use super::{LichessError, Site};
use crate::secret::Secret;
use crate::tls::install_cryptography;

const TIMEOUT: Duration = Duration::from_secs(20);
/// A stream is opened again after this long. That also ends the reader of one that has gone silent.
const STREAM_LIFETIME: Duration = Duration::from_secs(3600);
/// The most characters of a Lichess error that a warning quotes.
const MAX_QUOTE: usize = 200;

/// Why a request has failed.
pub(crate) struct Failure {
    /// `None` if there was no response.
    pub status: Option<u16>,
    pub cause: String,
}

/// What a request sends, which also decides its method.
#[derive(Clone, Copy)]
pub(crate) enum Body<'a> {
    /// A `GET`.
    None,
    Text(&'a str),
    Form(&'a [(&'a str, String)]),
    /// A `DELETE`.
    Removal,
}

#[derive(Clone)]
pub(crate) struct Client {
    agent: Agent,
    pub site: Site,
    token: Option<Secret>,
}

impl Client {
    pub fn new(site: Site, token: Option<Secret>) -> Result<Self, LichessError> {
        let is_word = |it: &Secret| !it.0.is_empty() && it.0.bytes().all(|c| c.is_ascii_graphic());
        if !token.iter().all(is_word) {
            return Err(LichessError::BadToken);
        }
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
            .timeout_resolve(Some(TIMEOUT))
            .timeout_connect(Some(TIMEOUT));
        if site.is_local {
            config = config.proxy(None);
        }
        let agent = config.build().into();
        Ok(Self { agent, site, token })
    }

    /// Asks for a path below `/api/`, and reads the answer.
    pub fn request<T: DeserializeOwned>(&self, path: &str, body: Body) -> Result<T, Failure> {
        let mut response = self.send(path, body, false)?;
        let status = response.status().as_u16();
        let answer = read_json(&mut response);
        T::deserialize(&answer).map_err(|_| self.failure(status, &answer))
    }

    /// The same for an answer that goes on, line by line.
    pub fn open(&self, path: &str, body: Body) -> Result<BodyReader<'static>, Failure> {
        Ok(self.send(path, body, true)?.into_body().into_reader())
    }

    fn send(
        &self,
        path: &str,
        body: Body,
        is_stream: bool,
    ) -> Result<Response<ureq::Body>, Failure> {
        let (method, content) = match body {
            Body::None => (Method::GET, None),
            Body::Removal => (Method::DELETE, None),
            Body::Text(text) => (
                Method::POST,
                Some(("text/plain; charset=utf-8", text.to_owned())),
            ),
            Body::Form(fields) => {
                let form = Serializer::new(String::new()).extend_pairs(fields).finish();
                (
                    Method::POST,
                    Some(("application/x-www-form-urlencoded", form)),
                )
            }
        };
        let url = format!("{}/api/{path}", self.site.origin);
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = &self.token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {}", token.0));
        }
        let response = match content {
            Some((kind, text)) => self.run(
                request.header(header::CONTENT_TYPE, kind).body(text),
                is_stream,
            ),
            None => self.run(request.body(()), is_stream),
        };
        let mut response = response.map_err(|error| Failure {
            status: None,
            cause: self.quote(&error.to_string()),
        })?;
        if response.status().is_success() {
            return Ok(response);
        }
        Err(self.failure(response.status().as_u16(), &read_json(&mut response)))
    }

    fn run(
        &self,
        request: ureq::http::Result<Request<impl ureq::AsSendBody>>,
        is_stream: bool,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let request = self.agent.configure_request(request?);
        let request = if is_stream {
            let request = request.timeout_recv_response(Some(TIMEOUT));
            request.timeout_recv_body(Some(STREAM_LIFETIME))
        } else {
            request.timeout_global(Some(TIMEOUT))
        };
        self.agent.run(request.build())
    }

    fn failure(&self, status: u16, answer: &Value) -> Failure {
        Failure {
            status: Some(status),
            cause: match &answer["error"] {
                Value::Null => format!("status {status}"),
                Value::String(words) => self.quote(words),
                other => self.quote(&other.to_string()),
            },
        }
    }

    /// Prepares text from Lichess for the log. The text could contain the token.
    pub fn quote(&self, words: &str) -> String {
        let words = match &self.token {
            Some(token) => words.replace(&token.0, "…"),
            None => words.to_owned(),
        };
        words.chars().take(MAX_QUOTE).collect()
    }
}

fn read_json(response: &mut Response<ureq::Body>) -> Value {
    let bytes = response.body_mut().read_to_vec().unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
