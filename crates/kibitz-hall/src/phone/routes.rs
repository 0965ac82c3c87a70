//! The routes that a phone calls. Without a token there is only the empty page, and pairing.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{FromRequestParts, Query, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::link::PhoneLink;
use super::pairing::TokenHash;
use super::timing::{FrameHeading, MAX_REQUESTS_PER_SECOND};
use crate::broadcast::now;
use crate::http::{JSON, PGN, PageText, Slot, add_security_headers, served_file};
use kibitz_capture::jpeg_size;
use kibitz_ecs::feed::{MAX_PHONE_MEGAPIXELS, lock};
use kibitz_ecs::settings::Asset;
use kibitz_language::Language;

/// About ten times a usual frame.
const MAX_FRAME_BYTES: usize = 1 << 20;
/// For a code or a command.
const MAX_TEXT_BYTES: usize = 4096;

const BODY_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a request for news is held while there is none.
const NEWS_TIMEOUT: Duration = Duration::from_secs(5);

/// The phones of one listener, once they are known.
pub(super) type Links = Arc<Mutex<Option<Vec<Arc<PhoneLink>>>>>;

fn known(links: &Links) -> Result<Vec<Arc<PhoneLink>>, Rejection> {
    lock(links).clone().ok_or(Rejection::Busy)
}

/// Why a request is refused. The page shows the text.
#[derive(Debug, thiserror::Error)]
enum Rejection {
    #[error("This code has been used, or has expired. Ask for a new one at the computer.")]
    WrongCode,
    #[error("This phone is not paired. Scan the code that Kibitz shows.")]
    Unpaired,
    #[error("Here the phone is a camera only.")]
    CameraOnly,
    #[error("That is more than {0} bytes.")]
    TooLarge(usize),
    #[error("A frame may have at most {MAX_PHONE_MEGAPIXELS} megapixels.")]
    TooManyPixels,
    #[error("A phone may send at most {MAX_REQUESTS_PER_SECOND} requests a second.")]
    TooFast,
    #[error("That is no {0}.")]
    Malformed(&'static str),
    #[error("The request took too long. Send it again.")]
    TooSlow,
    #[error("Kibitz is busy. Send it again.")]
    Busy,
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Unpaired => StatusCode::UNAUTHORIZED,
            Self::WrongCode | Self::CameraOnly => StatusCode::FORBIDDEN,
            Self::TooLarge(_) | Self::TooManyPixels => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooFast => StatusCode::TOO_MANY_REQUESTS,
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, self.to_string()).into_response()
    }
}

pub(super) fn router(links: Links, language: &Language) -> Router {
    let mut router = Router::new()
        .route("/pair", post(pair))
        .route("/frame", post(frame))
        .route("/view", get(view))
        .route("/command", post(command))
        .route("/games.pgn", get(pgn));
    use Rejection::{Busy, CameraOnly, Unpaired, WrongCode};
    let refusals = [WrongCode, Unpaired, CameraOnly, Busy].map(|it| it.to_string());
    let refusals = refusals
        .into_iter()
        .map(|it| (it.clone(), language.translate(&it)));
    let text = PageText::new(language, refusals);
    let served_file = |file| served_file(file, &text);
    let is_shared = |it: &Asset| matches!(it.name, "clock.js" | "text.js");
    let shared = Asset::PAGE.into_iter().filter(is_shared).map(served_file);
    let shared = shared.map(|(path, kind, content)| (format!("/page{path}"), kind, content));
    for (path, kind, content) in shared.chain(Asset::PHONE.map(served_file)) {
        router = router.route(&path, get(async move || ([(CONTENT_TYPE, kind)], content)));
    }
    let router = router.layer(map_response(add_security_headers));
    router.with_state(links)
}

/// The phone whose token a request has, if it keeps to the rate.
struct Paired {
    link: Arc<PhoneLink>,
    token: TokenHash,
}

impl FromRequestParts<Links> for Paired {
    type Rejection = Rejection;

    async fn from_request_parts(request: &mut Parts, links: &Links) -> Result<Self, Rejection> {
        let header = request.headers.get(AUTHORIZATION);
        let token = header.and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
        let token = TokenHash::of(token.ok_or(Rejection::Unpaired)?);
        let is_its = |link: &Arc<PhoneLink>| lock(&link.pairing).admits(&token);
        let link = known(links)?.into_iter().find(is_its);
        let link = link.ok_or(Rejection::Unpaired)?;
        if !lock(&link.rate).admits(Instant::now()) {
            return Err(Rejection::TooFast);
        }
        // A full listener then closes the connections of strangers, and not this one.
        if let Some(slot) = request.extensions.get::<Arc<Slot>>() {
            slot.confirm();
        }
        Ok(Self { link, token })
    }
}

impl Paired {
    /// The operator may have unpaired the phone while its request was waiting.
    fn check_again(&self) -> Result<(), Rejection> {
        let is_paired = lock(&self.link.pairing).admits(&self.token);
        is_paired.then_some(()).ok_or(Rejection::Unpaired)
    }
}

/// Refuses a body that announces too many bytes without reading any.
async fn read_body(body: Body, max_bytes: usize) -> Result<Bytes, Rejection> {
    let announced = body.size_hint().exact();
    if announced.is_some_and(|bytes| bytes > max_bytes as u64) {
        return Err(Rejection::TooLarge(max_bytes));
    }
    match timeout(BODY_TIMEOUT, to_bytes(body, max_bytes)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) if announced.is_none() => Err(Rejection::TooLarge(max_bytes)),
        _ => Err(Rejection::TooSlow),
    }
}

fn private(kind: &'static str, text: String) -> Response {
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-store")], text).into_response()
}

async fn pair(State(links): State<Links>, body: Body) -> Result<Response, Rejection> {
    let code = read_body(body, MAX_TEXT_BYTES).await?;
    let code = String::from_utf8_lossy(&code);
    let token = known(&links)?.iter().find_map(|link| {
        let token = lock(&link.pairing).pair(code.trim())?;
        link.waker.wake();
        Some(token)
    });
    let token = token.ok_or(Rejection::WrongCode)?;
    Ok(private(JSON, json!({ "token": token }).to_string()))
}

async fn frame(
    phone: Paired,
    Query(heading): Query<FrameHeading>,
    body: Body,
) -> Result<StatusCode, Rejection> {
    let arrived = Instant::now();
    let jpeg = read_body(body, MAX_FRAME_BYTES).await?;
    phone.check_again()?;
    let (width, height) = jpeg_size(&jpeg).ok_or(Rejection::Malformed("JPEG"))?;
    if u64::from(width) * u64::from(height) > MAX_PHONE_MEGAPIXELS * 1_000_000 {
        return Err(Rejection::TooManyPixels);
    }
    let is_taken = phone.link.take_frame(&heading, jpeg.into(), arrived);
    is_taken
        .then_some(StatusCode::NO_CONTENT)
        .ok_or(Rejection::Busy)
}

#[derive(Deserialize)]
struct ViewQuery {
    /// The number of the view that the phone has.
    after: Option<u32>,
}

async fn view(phone: Paired, Query(query): Query<ViewQuery>) -> Result<Response, Rejection> {
    let mut views = phone.link.view.subscribe();
    let news = views.wait_for(|(number, _)| Some(*number) != query.after);
    let _ = timeout(NEWS_TIMEOUT, news).await.map(drop);
    phone.check_again()?;
    let (number, view) = &*views.borrow();
    let answer = json!({ "number": number, "now": now(), "view": view });
    Ok(private(JSON, answer.to_string()))
}

async fn command(phone: Paired, body: Body) -> Result<StatusCode, Rejection> {
    let text = read_body(body, MAX_TEXT_BYTES).await?;
    phone.check_again()?;
    let link = phone.link;
    if link.view.borrow().1.remote.is_none() {
        return Err(Rejection::CameraOnly);
    }
    let command = serde_json::from_slice(&text).map_err(|_| Rejection::Malformed("command"))?;
    let queued = link.commands.0.try_send(command);
    link.waker.wake();
    queued
        .map(|()| StatusCode::ACCEPTED)
        .map_err(|_| Rejection::Busy)
}

async fn pgn(phone: Paired) -> Result<Response, Rejection> {
    let (_, view) = &*phone.link.view.borrow();
    let games = &view.remote.as_ref().ok_or(Rejection::CameraOnly)?.games;
    let pgns = Vec::from_iter(games.iter().map(|game| game.to_pgn()));
    Ok(private(PGN, pgns.join("\n")))
}
