//! `--opponent lichess`, against a stand-in on loopback.

use std::time::Duration;

use kibitz_game::{Ending, Game, Start};
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, Running, pgn, wait_until};
use serde_json::json;
use shakmaty::Color;

use crate::support::board_api::{BoardApi, Fault, GAME, Site, TOKEN};
use crate::support::program::Program;
use crate::support::visitor::{Visitor, await_words};

const MOVES: &str = "POST /api/board/game/gAmE0001/move/";

struct Player {
    home: Home,
    lichess: BoardApi,
    visitor: Visitor,
}

impl Player {
    fn new(more_settings: &str) -> Self {
        let (home, lichess) = (Home::new(), BoardApi::start());
        let settings = format!(
            "(broadcast: (lichess: \"{}\"), {more_settings})",
            lichess.address
        );
        home.write(".config/kibitz/config.ron", settings);
        Self {
            home,
            lichess,
            visitor: Visitor::new(&Start::default()),
        }
    }

    fn start(&self, flags: &str) -> Running {
        let words = [
            "track",
            &self.visitor.camera.url,
            "--events",
            "events",
            "--out",
            "games",
        ];
        let words = Vec::from_iter(words.into_iter().chain(flags.split_whitespace()));
        Running::new(self.home.command(&words).env("LICHESS_TOKEN", TOKEN))
    }

    fn until(&self, what: &str, is_so: impl Fn(&Site) -> bool) {
        wait_until(what, 20, || is_so(&self.lichess.site()));
    }

    /// Waits until Kibitz has taken the board for the Lichess game's.
    fn await_board(&self) {
        await_words(&self.home, "against Other", 1);
        await_words(&self.home, "Your move", 1);
    }

    /// Makes a move, and carries out the reply that Lichess then gives.
    fn exchange(&mut self, own: &str, reply: &str) {
        self.visitor.play(own);
        self.reply(reply);
    }

    fn reply(&mut self, reply: &str) {
        let plies = self.visitor.player.script().truth()[0].plies.len();
        self.until("the move", |site| {
            site.moves().split_whitespace().count() == plies
        });
        self.lichess.site().play(reply).unwrap();
        assert_eq!(self.visitor.obey(&self.home), reply);
    }

    fn saved(&self) -> Game {
        pgn::games(&self.home.saved_pgns("games").concat())
            .pop()
            .unwrap_or_default()
    }
}

#[test]
fn a_game_survives_drops_a_429_and_a_kill_and_no_move_is_taken_twice() {
    let mut player = Player::new("");
    let kibitz = player.start("--opponent lichess --seek --time-control 10+5");
    player.until("the seek", |site| {
        !site.requested("POST /api/board/seek").is_empty()
    });
    player.lichess.site().begin(Color::White);
    player.await_board();
    player.lichess.site().faults.extend([
        Fault::TakenUnanswered,
        Fault::Lost,
        Fault::Status(502),
        Fault::Status(429),
    ]);
    player.exchange("e2e4", "e7e5");
    player.exchange("f1c4", "b8c6");
    player.lichess.site().connection += 1;
    player.visitor.play("d1h5");
    player.until("the third move", |site| site.moves().ends_with("d1h5"));
    drop(kibitz);
    player.lichess.site().play("g8f6").unwrap();

    // The saved game is enough to bring Lichess back.
    let kibitz = player.start("");
    assert_eq!(player.visitor.obey(&player.home), "g8f6");
    player.visitor.play("h5f7");
    wait_until("the result", 20, || {
        player.saved().ending.is_some() && player.saved().tag("NoAdvice").is_none()
    });
    kibitz.signal("INT");
    let ran = player.home.finish(kibitz);
    let (game, site) = (pgn::first_game(&ran.stdout), player.lichess.site());
    assert_eq!(pgn::moves(&game), "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7");
    assert_eq!(pgn::tags(&game, "White Black BlackElo"), "User|Other|1600");
    assert_eq!(
        site.requested(MOVES),
        ["e2e4", "f1c4", "f1c4", "f1c4", "f1c4", "d1h5", "h5f7"]
    );
    assert_eq!(
        site.requested("POST /api/board/seek"),
        ["rated=false&time=10&increment=5"]
    );
    let is_move = |index: &usize| site.requests[*index].1.starts_with(MOVES);
    let limited = (0..site.requests.len()).filter(is_move).nth(3).unwrap();
    assert!(site.requests[limited + 1].0 - site.requests[limited].0 >= Duration::from_secs(60));
    assert!(!ran.stderr.contains(TOKEN));
}

/// `script` gives the program a terminal, from which it takes its keys.
#[cfg(target_os = "linux")]
#[test]
fn a_refused_move_a_takeback_and_an_opponent_who_leaves_are_settled_by_one_key() {
    use std::io::Write;

    let mut player = Player::new("");
    let challenge = json!({"id": GAME, "challenger": {"id": "other", "name": "Other"}, "rated": false,
        "variant": {"key": "standard"}, "timeControl": {"show": "5+3"}});
    player
        .lichess
        .site()
        .events
        .push(json!({"type": "challenge", "challenge": challenge}));
    let (program, url) = (env!("CARGO_BIN_EXE_kibitz"), &player.visitor.camera.url);
    let line = format!(
        "exec {program} track {url} --opponent lichess --events events --out games 2>stderr"
    );
    let mut terminal = std::process::Command::new("script");
    terminal
        .args(["-qec", &line, "/dev/null"])
        .current_dir(player.home.folder());
    terminal
        .env("HOME", player.home.folder())
        .env_remove("XDG_CONFIG_HOME")
        .env("LICHESS_TOKEN", TOKEN);
    let mut terminal = Running::new(
        terminal
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::null()),
    );
    let mut keys = terminal.0.stdin.take().unwrap();
    let mut accept = |player: &Player, words: &str| {
        await_words(&player.home, words, 1);
        keys.write_all(b"y").unwrap();
    };
    accept(
        &player,
        "Other challenges you to a casual game, with 5+3. Press Y",
    );
    player.await_board();
    player.lichess.site().faults.push_back(Fault::Status(400));
    player.visitor.play("e2e4");
    accept(&player, "Lichess has refused it (Not now)");
    player.reply("e7e5");
    player.lichess.site().state.insert("btakeback", json!(true));
    accept(&player, "Other asks for a takeback");
    await_words(
        &player.home,
        "Take the moves back. Move the pawn from e5 to e7.",
        1,
    );
    player.visitor.act(|script| script.take_back(1));
    player.lichess.site().play("c7c5").unwrap();
    await_words(&player.home, "Black plays c5", 1);
    player.visitor.obey(&player.home);
    let gone = json!({"type": "opponentGone", "gone": true, "claimWinInSeconds": 1});
    player.lichess.site().game_events.push(gone);
    accept(&player, "you can claim the win");
    wait_until("the result", 20, || player.saved().ending.is_some());
    assert_eq!(pgn::moves(&player.saved()), "e2e4 c7c5");
    assert_eq!(
        player.saved().ending.unwrap().result,
        Ending::resignation(Color::Black).result
    );
    assert_eq!(player.lichess.site().requested(MOVES), ["e2e4", "e2e4"]);
}

#[test]
fn no_output_carries_advice_while_the_game_is_on_whatever_the_settings() {
    let program = env!("CARGO_BIN_EXE_kibitz");
    let engine = format!(
        "program: \"/bin/sh\", arguments: [\"-c\", \"/usr/bin/tee -a asked | {program} uci\"]"
    );
    let mut player = Player::new(&format!("advice: Shown, engine: ({engine})"));
    let port = reserve_port();
    let _kibitz = player.start(&format!(
        "--opponent lichess --challenge ai --level 2 --serve {port} --folder public --scores always"
    ));
    player.await_board();
    player.exchange("e2e4", "c7c5");
    player.exchange("g1f3", "d7d6");
    let outputs = |player: &Player| {
        let get = |path| {
            ureq::get(format!("http://127.0.0.1:{port}/{path}"))
                .call()
                .unwrap()
                .body_mut()
                .read_to_string()
                .unwrap()
        };
        let home = &player.home;
        let saved = home.saved_pgns("games").concat();
        let link = player.saved().lichess_link().url;
        [
            get("games.json"),
            get("games.pgn"),
            home.read("public/games.pgn"),
            saved,
            link,
            home.read("events"),
            home.read("stderr"),
        ]
    };
    let advice = ["%eval", "/analysis", "Sicilian"];
    wait_until("the public's last move", 20, || {
        outputs(&player)[..4].iter().all(|it| it.contains("d6"))
    });
    for output in outputs(&player) {
        assert!(!advice.iter().any(|sign| output.contains(sign)), "{output}");
    }
    // The engine is given positions as FENs, and every one of this game has a pawn on e4.
    let was_searched = |player: &Player| player.home.read("asked").contains("/4P3/");
    assert!(!was_searched(&player));
    let json: serde_json::Value = serde_json::from_str(&outputs(&player)[0]).unwrap();
    assert_eq!(
        json["games"][0]["clock"]["black"].as_f64().map(f64::round),
        Some(321.0),
        "{json}"
    );
    let request = "level=2&clock.limit=900&clock.increment=10";
    assert_eq!(
        player.lichess.site().requested("POST /api/challenge/ai"),
        [request]
    );

    // The same outputs do carry advice once it is over, so the check above can fail.
    player
        .lichess
        .site()
        .state
        .extend([("status", json!("resign")), ("winner", json!("white"))]);
    wait_until("the advice", 20, || {
        let all = outputs(&player);
        all[0].contains("/analysis") && all[2].contains("%eval") && all[4].contains("/analysis")
    });
    wait_until("the engine's search", 20, || was_searched(&player));
    assert_eq!(
        player.saved().ending,
        Some(Ending::resignation(Color::Black))
    );
}

#[test]
fn a_game_goes_to_a_study_and_an_error_in_a_200_is_a_failure() {
    let player = Player::new("");
    let login = format!(
        "(version: 1, site: \"{}\", token: \"{TOKEN}\")",
        player.lichess.address
    );
    player.home.write(".config/kibitz/lichess.ron", &login);
    player.home.write("game.pgn", "1. e4 e5 *");
    let export = |study| {
        player
            .home
            .kibitz(&["export", "game.pgn", "--study", study])
    };
    let url = export("https://lichess.example/study/sTuDy001/cHaPtEr0").quietly();
    assert_eq!(
        url.trim(),
        format!("{}/study/sTuDy001", player.lichess.address)
    );
    assert!(player.lichess.site().requested("POST /api/study/sTuDy001/")[0].contains("e4+e5"));
    export("fUlL0064").refused(1, "Too many chapters");
    export("../account").refused(1, "names no study");
    // A login is never sent to another site than its own.
    player.home.write(
        ".config/kibitz/lichess.ron",
        login.replace("127.0.0.1", "localhost"),
    );
    export("sTuDy001").refused(1, "no Lichess login");
}

#[cfg(feature = "display")]
#[test]
fn the_window_logs_in_through_the_browser_and_keeps_the_token_private() {
    let browser =
        r#"browser_command: ["/bin/sh", "-c", "echo $0 > page"], view: Flat, advice: Never"#;
    let (player, screen) = (Player::new(browser), crate::support::screen::Screen::new());
    let mut command = player.home.command(&["watch", &player.visitor.camera.url]);
    let _kibitz = Running::new(command.env("DISPLAY", &screen.display));
    // Play…, On Lichess…, and the dialog's first button. A click that comes too early is repeated.
    wait_until("the login's page", 500, || {
        screen.press("Escape");
        for point in ["1175 185", "1040 356", "515 367"] {
            screen.xdotool(&format!("mousemove {point} sleep 0.5 click 1 sleep 0.5"));
        }
        player.home.read("page").ends_with('\n')
    });
    let page = player.home.read("page");
    let back = url::Url::parse(page.trim()).unwrap();
    let (_, back) = back
        .query_pairs()
        .find(|it| it.0 == "redirect_uri")
        .unwrap();
    assert!(
        ureq::get(format!("{back}?code=forged&state=wrong"))
            .call()
            .is_err()
    );
    let mut answer = ureq::get(page.trim()).call().unwrap();
    assert!(
        answer
            .body_mut()
            .read_to_string()
            .unwrap()
            .contains("back to Kibitz")
    );
    await_words(&player.home, "Connected to Lichess as User", 1);
    assert!(
        player
            .home
            .read(".config/kibitz/lichess.ron")
            .contains(TOKEN)
    );
    assert!(!player.home.read("stderr").contains(TOKEN));
}
