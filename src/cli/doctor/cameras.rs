//! Opens all cameras together, since those that share a bus or a network slow each other down.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Sender, bounded};

use super::finding::{CheckStatus, Finding};
use kibitz_capture::{Address, CameraSettings, Capture, cameras};
use kibitz_ecs::feed::lock;

/// A stream begins with a burst of what FFmpeg has buffered, and a camera with its exposure unset.
const WARM_UP: Duration = Duration::from_secs(1);
/// A source below this share of its own frame rate is reported as slow. The measuring error is
/// smaller.
const SLOW_SHARE: f64 = 0.75;

/// What a source has given so far.
#[derive(Clone, Copy, Default)]
struct FrameCount {
    frames: u32,
    /// The newest frame's stamp.
    at: f64,
}

/// A source that has opened.
struct OpenedSource {
    size: (usize, usize),
    is_live: bool,
}

pub(super) fn examine(
    named: &[Address],
    camera_settings: CameraSettings,
    span: Duration,
) -> Vec<Finding> {
    let mut sources: Vec<_> = named.iter().map(|a| (a.to_string(), a.clone())).collect();
    if named.is_empty() {
        sources.extend(cameras().into_iter().map(|camera| {
            let address = Address::new(camera.number.to_string());
            (format!("{address} ({})", camera.name), address)
        }));
    }
    if sources.is_empty() {
        return vec![Finding::missing(
            "no camera was found; plug one in, or name a camera or a stream after `kibitz doctor`",
        )];
    }
    let tallies = Vec::from_iter(sources.iter().map(|_| Mutex::new(FrameCount::default())));
    let is_over = &AtomicBool::new(false);
    thread::scope(|scope| {
        let answers = sources.iter().zip(&tallies).map(|((_, address), tally)| {
            let (tell, answer) = bounded(1);
            scope.spawn(move || read(address, camera_settings, &tell, tally, is_over));
            answer
        });
        // All are started before any is waited for.
        let answers: Vec<_> = answers.collect();
        let opened: Vec<_> = answers.iter().map(|answer| answer.recv()).collect();
        let is_any_live = opened
            .iter()
            .flatten()
            .flatten()
            .any(|opened| opened.is_live);
        let count_after = |wait| {
            thread::sleep(if is_any_live { wait } else { Duration::ZERO });
            (
                Vec::from_iter(tallies.iter().map(|t| *lock(t))),
                Instant::now(),
            )
        };
        let ((before, began), (after, ended)) = (count_after(WARM_UP), count_after(span));
        is_over.store(true, Ordering::Relaxed);
        let seconds = (ended - began).as_secs_f64();

        let finding = |(index, opened)| {
            let (name, address): &(String, Address) = &sources[index];
            let (before, after): (FrameCount, FrameCount) = (before[index], after[index]);
            match opened {
                Ok(Ok(OpenedSource {
                    size: (width, height),
                    is_live,
                })) => {
                    let seen = format!("{name}: {width}×{height}");
                    if !is_live {
                        return Finding::ok(format!("{seen}, a recording"));
                    }
                    let frames = f64::from(after.frames - before.frames);
                    let own_rate = if address.is_stream() {
                        frames / (after.at - before.at)
                    } else {
                        camera_settings.rate.into()
                    };
                    rate_finding(&seen, frames / seconds, own_rate, address.is_stream())
                }
                Ok(Err(fault)) => fault,
                Err(_) => Finding::fault(format!("{name}: it could not be tried; try it alone")),
            }
        };
        opened.into_iter().enumerate().map(finding).collect()
    })
}

/// Opens a source, reports the result, and counts the frames of a live one.
fn read(
    address: &Address,
    camera_settings: CameraSettings,
    tell: &Sender<Result<OpenedSource, Finding>>,
    tally: &Mutex<FrameCount>,
    is_over: &AtomicBool,
) {
    let capture = match Capture::open_with(address, camera_settings) {
        Ok(capture) => capture,
        Err(error) => return drop(tell.send(Err(Finding::fault(error)))),
    };
    let size = capture
        .first()
        .map(|f| (f.picture.width(), f.picture.height()));
    let (size, is_live) = (size.unwrap_or_default(), capture.live_slack().is_some());
    let _ = tell.send(Ok(OpenedSource { size, is_live }));
    for frame in capture.take_while(|_| is_live && !is_over.load(Ordering::Relaxed)) {
        let mut tally = lock(tally);
        (tally.frames, tally.at) = (tally.frames + 1, frame.at);
    }
}

/// `own_rate` is what a camera was asked for, or what a stream's stamps say.
fn rate_finding(seen: &str, rate: f64, own_rate: f64, is_stream: bool) -> Finding {
    let seen_at = format!("{seen} at {rate:.1} frames a second");
    let way_out = if is_stream {
        "check the network, or have the camera send smaller pictures"
    } else {
        "add light, move it to another USB controller, or ask for a smaller `camera: (size: …)`"
    };
    if rate == 0.0 {
        Finding::fault(format!(
            "{seen}, but its pictures stopped; check its cable and its power"
        ))
    } else if rate < SLOW_SHARE * own_rate {
        Finding::new(
            CheckStatus::Slow,
            format!("{seen_at}, of {own_rate:.0}; {way_out}"),
        )
    } else {
        Finding::ok(seen_at)
    }
}
