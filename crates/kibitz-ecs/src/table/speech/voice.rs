//! The thread that runs the speech program, one sentence at a time.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use crate::feed::Waker;
use kibitz_game::cause;
use kibitz_language::Language;

/// It reads its text from standard input, so no name can pass for an option.
const DEFAULT_PROGRAM: &str = if cfg!(target_os = "macos") {
    "say"
} else {
    "espeak-ng"
};
/// A prompt that is not acted on is said again after this long, so many times.
const REPEAT_AFTER: Duration = Duration::from_secs(15);
const MAX_REPEATS: usize = 3;
/// A recording is read faster than it can be told. The oldest sentences then make way.
const MAX_WAITING: usize = 8;
/// How long the program waits at its end for the last words, which are often the result.
const MAX_CLOSING_TIME: Duration = Duration::from_secs(8);

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Utterance {
    pub words: String,
    pub repeats: bool,
}

enum Order {
    Say(String),
    /// Replaces the prompt, also if that has not been said yet.
    Prompt(Option<Utterance>),
    Silence,
}

pub(super) struct Voice {
    orders: Option<Sender<Order>>,
    /// It is disconnected once the thread has ended.
    failures: Receiver<String>,
    prompt: Option<Utterance>,
}

impl Voice {
    pub fn start(command: &[String], language: &Language, waker: Waker) -> Self {
        let ((orders, inbox), (report, failures)) = (unbounded(), bounded(1));
        let (command, own_report) = (command_line(command, language), report.clone());
        let program = command[0].clone();
        let failure = move |error: io::Error| {
            format!(
                "nothing can be said ({program}: {}); install {DEFAULT_PROGRAM}, or set \
                 `speech_command` in the settings",
                cause(&error)
            )
        };
        let own_failure = failure.clone();
        let work = move || {
            if let Err(error) = run(&inbox, |words| utter(&command, words)) {
                drop(own_report.send(own_failure(error)));
                waker.wake();
            }
        };
        if let Err(error) = thread::Builder::new().name("speech".to_owned()).spawn(work) {
            drop(report.send(failure(error)));
        }
        Self {
            orders: Some(orders),
            failures,
            prompt: None,
        }
    }

    pub fn say(&self, words: String) {
        self.order(Order::Say(words));
    }

    pub fn set_prompt(&mut self, prompt: Option<Utterance>) {
        if prompt != self.prompt {
            self.prompt.clone_from(&prompt);
            self.order(Order::Prompt(prompt));
        }
    }

    pub fn take_failure(&self) -> Option<String> {
        self.failures.try_recv().ok()
    }

    /// Ends it without waiting, and drops what has not been said.
    pub fn silence(mut self) {
        self.order(Order::Silence);
        self.orders = None;
    }

    fn order(&self, order: Order) {
        // A thread that has ended has reported why.
        if let Some(orders) = &self.orders {
            drop(orders.send(order));
        }
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        if self.orders.take().is_some()
            && let Ok(failure) = self.failures.recv_timeout(MAX_CLOSING_TIME)
        {
            tracing::warn!("{failure}");
        }
    }
}

fn run(orders: &Receiver<Order>, utter: impl Fn(&str) -> io::Result<()>) -> io::Result<()> {
    let mut waiting = VecDeque::new();
    // The prompt, and how often it has been said.
    let mut prompt: Option<(Utterance, usize)> = None;
    loop {
        let pause = match &prompt {
            _ if !waiting.is_empty() => Duration::ZERO,
            Some((_, 0)) => Duration::ZERO,
            Some((it, 1..=MAX_REPEATS)) if it.repeats => REPEAT_AFTER,
            _ => Duration::MAX,
        };
        match orders.recv_timeout(pause) {
            Ok(Order::Silence) => return Ok(()),
            Ok(Order::Prompt(new)) => prompt = new.map(|it| (it, 0)),
            Ok(Order::Say(words)) => {
                waiting.push_back(words);
                waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
            }
            Err(error) => match (waiting.pop_front(), &mut prompt) {
                (Some(words), _) => utter(&words)?,
                (None, Some((it, count))) if error == RecvTimeoutError::Timeout => {
                    utter(&it.words)?;
                    *count += 1;
                }
                _ => return Ok(()),
            },
        }
    }
}

/// The user's own command, or else the usual program with a voice for the language. Never empty.
fn command_line(own: &[String], language: &Language) -> Vec<String> {
    let code = language.code();
    let voice = code.split('-').next().unwrap_or_default();
    match own {
        // `say` names its voices after people, and takes the system's language.
        [] if cfg!(target_os = "macos") => vec![DEFAULT_PROGRAM.to_owned()],
        [] => [DEFAULT_PROGRAM, "-v", voice].map(String::from).into(),
        _ => own.to_vec(),
    }
}

fn utter(command: &[String], words: &str) -> io::Result<()> {
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = child
        .stdin
        .take()
        .map_or(Ok(()), |mut it| writeln!(it, "{words}"));
    match child.wait()? {
        status if status.success() => written,
        status => Err(io::Error::other(status.to_string())),
    }
}
