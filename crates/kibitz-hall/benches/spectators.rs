//! How soon moves reach 500 spectators on loopback.
//!
//! `cargo bench --workspace --profile dev --bench spectators [-- SPECTATORS [SECONDS]]`
//!
//! The server has 100 boards, ten moves a second and the update rate of `kibitz track`. The
//! spectators are a second process. A move's time runs from the moment at which a tracker would
//! have left it for the next update until a spectator has read its event.

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, io, net, thread};

use bevy::prelude::*;
use kibitz_ecs::settings::{Scores, Settings};
use kibitz_ecs::table::{GameState, KibitzPlugins, Table};
use kibitz_game::Game;
use kibitz_hall::broadcast::Broadcast;
use shakmaty::{CastlingMode, Position};

const BOARDS: usize = 100;
const PLIES_BEFORE: usize = 40;
const MOVES_A_SECOND: usize = 10;
const UPDATE_INTERVAL: Duration = Duration::from_millis(40);
/// Further clients, which never read.
const STALLED: usize = 20;
const TARGET_MS: f64 = 250.0;
/// Names the server to the spectators' process.
const SERVER: &str = "KIBITZ_BENCH_SERVER";
const REQUEST: &[u8] = b"GET /events HTTP/1.0\r\n\r\n";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn now() -> f64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs_f64()
}

fn main() -> Outcome<ExitCode> {
    let mut numbers = env::args().filter_map(|word| word.parse().ok());
    let (spectators, seconds) = (numbers.next().unwrap_or(500), numbers.next().unwrap_or(30));
    match env::var(SERVER) {
        Ok(address) => watch(&address, spectators, seconds * MOVES_A_SECOND),
        Err(_) => serve(spectators, seconds * MOVES_A_SECOND),
    }
}

fn play(game: &mut Game, rng: &mut fastrand::Rng) {
    if let Some(legal) = rng.choice(&game.position().legal_moves()) {
        let _ = game.play(legal.to_uci(CastlingMode::Standard));
    }
}

fn serve(spectators: usize, moves: usize) -> Outcome<ExitCode> {
    let (mut settings, mut rng) = (Settings::default().broadcast, fastrand::Rng::with_seed(1));
    (settings.scores, settings.connections) = (Scores::Never, (spectators + STALLED).try_into()?);
    let broadcast = Broadcast::new(&settings).serving("0")?;
    let address = broadcast.address().ok_or("no address")?.to_string();
    let mut app = App::new();
    app.add_plugins((KibitzPlugins, MinimalPlugins));
    broadcast.install(&mut app)?;
    let spawn = |board| {
        let mut state = GameState::default();
        (0..PLIES_BEFORE).for_each(|_| play(&mut state.game, &mut rng));
        app.world_mut().spawn((Table { board }, state)).id()
    };
    let tables: Vec<Entity> = (1..=BOARDS).map(spawn).collect();
    app.finish();
    app.cleanup();
    app.update();

    let mut command = Command::new(env::current_exe()?);
    command.args(env::args().skip(1)).env(SERVER, address);
    let mut crowd = command.stdout(Stdio::piped()).spawn()?;
    let mut report = io::BufReader::new(crowd.stdout.take().ok_or("no pipe")?);
    io::BufRead::read_line(&mut report, &mut String::new())?;
    let began = now();
    let due = |index: usize| began + (index as f64 + rng.f64()) / MOVES_A_SECOND as f64;
    let mut schedule = (0..moves)
        .map(due)
        .collect::<Vec<_>>()
        .into_iter()
        .enumerate()
        .peekable();
    while schedule.peek().is_some() {
        thread::sleep(UPDATE_INTERVAL);
        while let Some((index, due)) = schedule.next_if(|(_, due)| *due <= now()) {
            let state = app.world_mut().get_mut::<GameState>(tables[index % BOARDS]);
            let game = &mut state.ok_or("no table")?.into_inner().game;
            play(game, &mut rng);
            game.set_tag("Event", due.to_string());
        }
        app.update();
    }
    thread::sleep(Duration::from_secs(2));
    drop(app);
    io::copy(&mut report, &mut io::stdout())?;
    Ok(u8::from(!crowd.wait()?.success()).into())
}

fn watch(address: &str, spectators: usize, moves: usize) -> Outcome<ExitCode> {
    let connect = |_| {
        let mut connection = net::TcpStream::connect(address)?;
        connection.write_all(REQUEST)?;
        connection.set_nonblocking(true).map(|()| connection)
    };
    let _stalled = (0..STALLED).map(connect).collect::<io::Result<Vec<_>>>()?;
    let connections = (0..spectators)
        .map(connect)
        .collect::<io::Result<Vec<_>>>()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let mut lags: Vec<f64> = runtime.block_on(async {
        let (seated, mut arrivals) = tokio::sync::mpsc::channel::<()>(1);
        let follow = |connection| tokio::spawn(follow(connection, seated.clone()));
        let tasks: Vec<_> = connections.into_iter().map(follow).collect();
        drop(seated);
        arrivals.recv().await;
        println!("all have the round");
        let lags = futures_util::future::join_all(tasks).await;
        lags.into_iter().flatten().flatten().flatten().collect()
    });
    let (heard, expected) = (lags.len(), spectators * moves);
    lags.resize(expected, f64::INFINITY);
    lags.sort_by(f64::total_cmp);
    let lag = |share: f64| lags[((expected - 1) as f64 * share) as usize];
    let in_time = lags.partition_point(|lag| *lag <= TARGET_MS) as f64 / expected as f64;
    println!("{spectators} spectators heard {heard} of {expected} moves");
    println!(
        "median {:.0} ms, 99% {:.0} ms, slowest {:.0} ms",
        lag(0.5),
        lag(0.99),
        lag(1.0)
    );
    println!("within {TARGET_MS} ms: {:.2}%", in_time * 100.0);
    Ok(u8::from(in_time < 0.99).into())
}

/// Each move's lag in milliseconds. `seated` is dropped once the whole round has come.
async fn follow(
    connection: net::TcpStream,
    seated: tokio::sync::mpsc::Sender<()>,
) -> io::Result<Vec<f64>> {
    let connection = tokio::net::TcpStream::from_std(connection)?;
    let (mut seated, mut games, mut lags) = (Some(seated), 0, Vec::new());
    let (mut text, mut bytes) = (String::new(), vec![0; 1 << 15]);
    loop {
        connection.readable().await?;
        match connection.try_read(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
            Ok(0) | Err(_) => return Ok(lags),
            Ok(length) => text += &String::from_utf8_lossy(&bytes[..length]),
        }
        let whole = text.rfind('\n').map_or(0, |end| end + 1);
        for line in text[..whole].lines() {
            games += usize::from(line == "event: game");
            let stamp = (games > BOARDS)
                .then(|| line.split_once("\"event\":\""))
                .flatten();
            let due = stamp.and_then(|(_, rest)| rest.split('"').next()?.parse::<f64>().ok());
            lags.extend(due.map(|due| (now() - due) * 1000.0));
        }
        text.drain(..whole);
        seated.take_if(|_| games >= BOARDS);
    }
}
