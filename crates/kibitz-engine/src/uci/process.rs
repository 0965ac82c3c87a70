//! An engine's process, with non-blocking input and output. It never outlives Kibitz.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::EngineCommand;
use super::error::EngineFault;

/// A line of 250 plies takes under 2,000 bytes.
const MAX_LINE: u64 = 1 << 16;
/// How many lines may wait in either direction. An engine that writes more is held up.
const MAX_QUEUED_LINES: usize = 256;
/// How long the last words of an engine that has failed may take to arrive.
const LAST_WORDS_WAIT: Duration = Duration::from_millis(200);
/// The most characters of them that a message quotes.
const MAX_QUOTE: usize = 200;
/// At this niceness an engine gets a tenth of a core that tracking or drawing wants.
#[cfg(unix)]
const NICENESS: i32 = 10;

pub(super) struct Process {
    engine: Child,
    guard: GroupGuard,
    input: Sender<String>,
    output: Receiver<Result<String, EngineFault>>,
    /// The last line of its stderr, once that has closed.
    last_words: Receiver<String>,
}

impl Process {
    pub fn spawn(command: &EngineCommand) -> Result<Self, EngineFault> {
        let unstartable = |error: io::Error| EngineFault::Unstartable(error.kind().to_string());
        let mut program = Command::new(command.locate().ok_or(EngineFault::Missing)?);
        program
            .args(&command.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let guard = GroupGuard::of(&mut program).map_err(unstartable)?;
        let mut engine = program.spawn().map_err(unstartable)?;
        let pipes = engine.stdin.take().zip(engine.stdout.take());
        let ((input, commands), (lines, output)) =
            (bounded(MAX_QUEUED_LINES), bounded(MAX_QUEUED_LINES));
        let (stderr, (words, last_words)) = (engine.stderr.take(), bounded(1));
        let process = Self {
            engine,
            guard,
            input,
            output,
            last_words,
        };
        let (mut stdin, stdout) = pipes.ok_or(EngineFault::Crashed)?;
        let write = move || {
            commands
                .iter()
                .try_for_each(|text| stdin.write_all(text.as_bytes()))
        };
        let named = |name: &str| thread::Builder::new().name(name.to_owned());
        named("to engine").spawn(write).map_err(unstartable)?;
        let read = move || read_lines(stdout, &lines);
        named("from engine").spawn(read).map_err(unstartable)?;
        let listen = move || words.send(stderr.map(last_line).unwrap_or_default());
        named("engine's stderr")
            .spawn(listen)
            .map_err(unstartable)?;
        Ok(process)
    }

    /// Sends whole lines. If the engine has died, the next `receive` reports it.
    pub fn send(&self, lines: impl Into<String>) {
        let _ = self.input.try_send(lines.into() + "\n");
    }

    /// The next line, or `None` if there is none by then.
    pub fn receive(&self, deadline: Instant) -> Result<Option<String>, EngineFault> {
        match self.output.recv_deadline(deadline) {
            Ok(line) => line.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(EngineFault::Crashed),
        }
    }

    /// Ends the engine, and adds what it last wrote to stderr to its fault.
    pub fn explain(self, fault: EngineFault) -> EngineFault {
        let last_words = self.last_words.clone();
        drop(self);
        match last_words.recv_timeout(LAST_WORDS_WAIT) {
            Ok(words) if !words.is_empty() => EngineFault::Explained(Box::new(fault), words),
            _ => fault,
        }
    }

    /// Lowers the priority of the engine, with its threads and child processes.
    pub fn lower_priority(&self) {
        self.guard.lower_priority();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the engine has ended already.
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}

/// Gives the calling thread an engine's priority. Other systems have none for a single thread.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, NICENESS);
}

fn last_line(stderr: impl Read) -> String {
    let (mut reader, mut line, mut last) = (BufReader::new(stderr), Vec::new(), Vec::new());
    while let Ok(1..) = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line) {
        if !line.trim_ascii().is_empty() {
            std::mem::swap(&mut line, &mut last);
        }
        line.clear();
    }
    let text = String::from_utf8_lossy(last.trim_ascii());
    text.chars().take(MAX_QUOTE).collect()
}

fn read_lines(stdout: impl Read, lines: &Sender<Result<String, EngineFault>>) {
    let mut reader = BufReader::new(stdout);
    loop {
        let mut bytes = Vec::new();
        let line = match reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes) {
            Ok(0) | Err(_) => return,
            Ok(length) if length as u64 == MAX_LINE => Err(EngineFault::Flooded),
            Ok(_) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        };
        if lines.send(line).is_err() {
            return;
        }
    }
}

/// A shell that leads the engine's process group, and kills the group when its input closes.
///
/// The kernel closes that pipe however Kibitz ends, so even a hung engine, or one behind a wrapper
/// script, cannot outlive a SIGKILL. The group also keeps the terminal's Ctrl-C from the engine.
#[cfg(unix)]
struct GroupGuard(Child);

#[cfg(unix)]
impl GroupGuard {
    fn of(engine: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let shell = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        engine.process_group(shell.id().cast_signed());
        Ok(Self(shell))
    }

    fn lower_priority(&self) {
        let group = rustix::process::Pid::from_child(&self.0);
        // It is refused only where the priority is lower still.
        let _ = rustix::process::setpriority_pgrp(Some(group), NICENESS);
    }
}

#[cfg(unix)]
impl Drop for GroupGuard {
    fn drop(&mut self) {
        let group = rustix::process::Pid::from_child(&self.0);
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        let _ = self.0.wait();
    }
}

/// Elsewhere an engine that Kibitz could not kill ends when its own input closes.
#[cfg(not(unix))]
struct GroupGuard;

#[cfg(not(unix))]
impl GroupGuard {
    fn of(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    fn lower_priority(&self) {}
}
