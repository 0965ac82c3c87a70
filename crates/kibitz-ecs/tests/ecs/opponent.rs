//! An opponent on a real board, through a simulated camera that obeys its replies.

use bevy::prelude::*;
use crossbeam_channel::Sender;
use kibitz_ecs::feed::{Frame, Supply};
use kibitz_ecs::table::*;
use kibitz_engine::{Analyst, GameLine, Level, Limit};
use kibitz_game::{Reason, Start};
use kibitz_sim::{Manner, Player, Script};
use kibitz_testing::{pgn, wait_until};
use shakmaty::{Color, Position, Square};

use crate::support::online::{Seat, play};
use crate::support::table::Board;

/// A table whose frames come from a player, one for each update.
struct Room {
    board: Board,
    player: Player,
    frames: Sender<Frame>,
}

impl Room {
    fn new(start: &Start) -> Self {
        let (mut board, (frames, camera)) = (
            Board::new(Outputs::default()),
            crossbeam_channel::bounded(0),
        );
        let world = board.app.world_mut();
        let source = world
            .spawn(Supply::frames("player", camera.into_iter()).flat_out())
            .id();
        let setup = Setup::default().overruled(|profile| profile.start = start.clone());
        world
            .entity_mut(board.table)
            .insert((SeenBy(source), setup));
        board.app.update();
        let mut room = Self {
            board,
            player: Player::careful(start),
            frames,
        };
        room.until(|board| !board.get::<GameState>().id.is_empty());
        room
    }

    fn invite(&mut self, user: Color, role: EngineRole) {
        let mut request = PlayOnBoard::new(self.board.table, user);
        (request.level, request.role) = (Some(Level::WEAKEST), role);
        self.board.send(request);
    }

    /// Films until the player has done all, and the condition holds.
    fn until(&mut self, is_so: impl Fn(&Board) -> bool) {
        wait_until("a state of the match", 0, || {
            let is_done = self.player.is_idle();
            self.frames.send(self.player.next().unwrap()).unwrap();
            self.board.app.update();
            is_done && is_so(&self.board)
        });
    }

    fn act(&mut self, steps: impl FnOnce(Script) -> Script, is_so: impl Fn(&Board) -> bool) {
        self.player.act(steps);
        self.until(is_so);
    }

    fn await_reply(&mut self) -> String {
        self.until(|board| matches!(prompt(board), Some(Prompt::Reply(..))));
        let line = self.board.get::<BoardMatch>().line();
        line.ucis_from(line.plies() - 1)[0].to_string()
    }

    /// A legal move that is not the reply.
    fn other_than(&self, reply: &str) -> String {
        let legal = self.player.script().position().legal_moves().into_iter();
        let mut names = legal.map(|it| it.to_uci(shakmaty::CastlingMode::Standard).to_string());
        names
            .find(|it| it[..2] != reply[..2] && it[2..] != reply[2..])
            .unwrap()
    }
}

fn prompt(board: &Board) -> Option<&Prompt> {
    board
        .app
        .world()
        .get::<BoardMatch>(board.table)
        .map(BoardMatch::prompt)
}

fn is_users_turn(board: &Board) -> bool {
    prompt(board) == Some(&Prompt::YourMove)
}

#[test]
fn a_whole_game_against_the_engine_is_played_on_the_board_and_recorded() {
    let (mut room, mut analyst) = (Room::new(&Start::default()), Analyst::new(default()));
    room.invite(Color::Black, EngineRole::Chosen);
    let is_over = |room: &Room| room.player.script().truth()[0].result.is_some();
    while !is_over(&room) {
        let reply = room.await_reply();
        room.player.act(|script| script.play(&reply));
        let truth = &room.player.script().truth()[0];
        let line = GameLine::new(truth.start.position(), truth.moves());
        let query = line.query(line.end(), Limit::depth(5));
        let own = analyst.search(&query, &false.into(), &mut |_| {}).chosen;
        // A key would name any other piece.
        let own = own.map(|it| it.to_string()).map(|it| {
            if it.len() > 4 {
                format!("{}q", &it[..4])
            } else {
                it
            }
        });
        if let Some(own) = own.filter(|_| !is_over(&room)) {
            room.player.act(|script| script.play(&own));
        }
        let plies = room.player.script().truth()[0].plies.len();
        room.until(|board| board.game().plies.len() == plies);
    }
    room.until(|board| prompt(board) == Some(&Prompt::Over));
    let (game, truth) = (room.board.game(), &room.player.script().truth()[0]);
    assert_eq!(pgn::ucis(&pgn::moves(game)), truth.moves());
    assert_eq!(game.ending.map(|it| it.result), truth.result);
    assert_eq!(
        pgn::tags(game, "White WhiteType"),
        "Kibitz, level 1|program"
    );
}

#[test]
fn a_wrong_reply_is_mended_a_move_is_taken_back_and_the_engine_is_not_charged_for_the_carrying() {
    let mut room = Room::new(&Start::default());
    let (table, input) = (room.board.table, ClockInput::SetControl("600".parse().ok()));
    room.board.send(ClockEvent { table, input });
    room.invite(Color::White, EngineRole::Chosen);
    room.player.act(|script| script.play("e2e4"));
    let reply = room.await_reply();
    let is_paused = |board: &Board| board.get::<GameClock>().reading().unwrap().is_paused;
    room.until(is_paused);
    let wrong = room.other_than(&reply);
    let is_wrong =
        |board: &Board| matches!(prompt(board), Some(Prompt::Mend(MendCause::WrongReply, _)));
    room.act(|script| script.play(&wrong), is_wrong);
    room.act(
        |script| script.take_back(1).play(&reply),
        |it| is_users_turn(it) && !is_paused(it),
    );
    assert_eq!(pgn::moves(room.board.game()), format!("e2e4 {reply}"));

    room.board.send(MatchCommand(table, MatchRequest::TakeBack));
    room.until(|board| matches!(prompt(board), Some(Prompt::Mend(MendCause::Takeback, _))));
    room.act(
        |script| script.take_back(2),
        |it| is_users_turn(it) && it.game().plies.is_empty(),
    );
    room.player.act(|script| script.play("d2d4"));
    room.await_reply();
    let correction = Correction::End(kibitz_game::Ending::resignation(Color::White));
    room.board.send(GameCommand {
        table,
        game: 1,
        correction,
    });
    room.until(|board| prompt(board) == Some(&Prompt::Over));
    assert_eq!(
        room.board.game().ending.unwrap().reason,
        Reason::Resignation
    );
}

#[test]
fn an_offered_engine_is_declined_by_another_move_and_leaves_two_who_play_on_without_it() {
    for accepts in [false, true] {
        let mut room = Room::new(&Start::default());
        room.act(
            |script| script.play("e2e4"),
            |board| board.game().plies.len() == 1,
        );
        room.invite(Color::White, EngineRole::Offered);
        let mut reply = room.await_reply();
        assert_eq!(room.board.game().tag("Black"), None);
        if accepts {
            room.act(
                |script| script.play(&reply),
                |board| board.game().tag("Black").is_some(),
            );
            room.player.act(|script| script.play("h2h3"));
            reply = room.await_reply();
        }
        let other = room.other_than(&reply);
        room.player.act(|script| script.play(&other));
        if accepts {
            room.until(|board| matches!(prompt(board), Some(Prompt::Mend(..))));
            let next = room.other_than("none");
            room.player.act(|script| script.play(&next));
        }
        room.until(|board| prompt(board).is_none() && board.game().tag("Black").is_none());
        assert_eq!(
            pgn::ucis(&pgn::moves(room.board.game())),
            room.player.script().truth()[0].moves()
        );
    }
}

#[test]
fn castling_rook_first_and_a_slow_slide_send_only_the_whole_move() {
    let start: Start = "r3k2r/pp3ppp/8/8/8/8/PP3PPP/R3K2R w KQkq - 0 1"
        .parse()
        .unwrap();
    for (uci, manner) in [
        ("e1g1", Manner::RookFirst(9.0)),
        ("e1c1", Manner::KingFirst(9.0)),
        ("a1c1", Manner::Slid),
    ] {
        let mut options = kibitz_tracker::tracking::TrackerOptions::default();
        options.start = start.clone();
        let (mut seat, mut player) = (Seat::new(options, Color::White), Player::careful(&start));
        player.act(|script| script.play_in(uci, manner).think(2.0));
        let mut sent = Vec::new();
        while !player.is_idle() {
            seat.see(&player.next().unwrap());
            sent.extend(seat.board_match.outgoing().map(|it| it.1.to_string()));
        }
        sent.dedup();
        assert_eq!(sent, [uci], "{manner:?}");
    }
}

#[test]
fn a_pawn_that_is_left_on_the_last_rank_is_not_sent_as_a_queen() {
    let start: Start = "7k/1P4pp/8/8/8/8/q4PPP/3Q2K1 w - - 0 1".parse().unwrap();
    let mut options = kibitz_tracker::tracking::TrackerOptions::default();
    options.start = start.clone();
    let (mut seat, mut player) = (Seat::new(options, Color::White), Player::careful(&start));
    player.act(|script| script.illegal(Square::B7, Square::B8).think(8.0));
    while !player.is_idle() {
        seat.see(&player.next().unwrap());
        assert_eq!(seat.board_match.outgoing(), None);
    }
    assert!(seat.board_match.prompt().needs_action());
}

#[test]
fn games_with_mishaps_send_no_wrong_move() {
    for seed in 0..4 {
        let tally = play(Player::random(seed), Color::from_white(seed < 2), 6);
        assert_eq!((tally.moves, &tally.wrong[..]), (6, &[][..]), "{tally:?}");
    }
}

#[test]
fn the_offer_comes_once_ten_seconds_after_a_first_move_that_stands_alone() {
    let state = |moves: &str| {
        let mut state =
            GameState::from_games([pgn::clean(format!("[Event \"Visit\"]\n\n{moves} *"))]);
        state.id = "one".to_owned();
        state
    };
    let mut timer = exhibit::OfferTimer::default();
    let looks = [
        (0.0, ""),
        (20.0, "e4"),
        (29.0, "e4"),
        (30.0, "e4"),
        (50.0, "e4"),
        (51.0, "e4 e5"),
        (99.0, "e4 e5"),
    ];
    let offers = looks.map(|(now, moves)| timer.watch(now, &state(moves)));
    assert_eq!(offers, [false, false, false, true, false, false, false]);
}
