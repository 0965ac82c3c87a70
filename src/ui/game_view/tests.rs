use std::sync::Arc;

use shakmaty::Role;
use shakmaty::Square::{self, *};

use super::*;
use kibitz_game::PgnReader;

fn line(moves: &str) -> Vec<UciMove> {
    let words = moves.split_whitespace();
    words.map(|uci| uci.parse().unwrap()).collect()
}

/// A user at the window of a tracked game. Each action takes one frame.
#[derive(Default)]
struct User {
    state: GameState,
    cursor: ReplayCursor,
    memory: ViewMemory,
    sent: Vec<(usize, Correction)>,
}

impl User {
    fn watching(movetext: &str) -> Self {
        let entry = PgnReader::new(movetext.as_bytes()).next().unwrap();
        Self {
            state: GameState::from_games(entry.unwrap().game),
            ..Self::default()
        }
    }

    fn correcting(movetext: &str) -> Self {
        let mut user = Self::watching(movetext);
        user.act(|view| view.toggle_correcting());
        user
    }

    fn ask<T>(&mut self, act: impl FnOnce(&mut GameView) -> T) -> T {
        let can = Capabilities {
            is_live: true,
            takes_corrections: true,
            takes_moves: false,
        };
        let mut view = GameView::new(&self.state, &self.cursor, can, &mut self.memory);
        let answer = act(&mut view);
        self.cursor = view.memory.cursor.take().unwrap_or(self.cursor.clone());
        self.sent.append(&mut view.memory.corrections);
        for (_, annotation) in std::mem::take(&mut view.memory.annotations) {
            self.state.game.annotate(&annotation).unwrap();
        }
        answer
    }

    fn act(&mut self, act: impl FnOnce(&mut GameView)) -> &mut Self {
        self.ask(act);
        self
    }

    fn back(&mut self) -> &mut Self {
        self.act(|view| view.step(false))
    }

    fn clicks(&mut self, squares: &[Square]) -> &mut Self {
        for &square in squares {
            self.ask(|view| view.press(&[square]));
        }
        self
    }

    fn sees(&mut self, uci: &str) -> &mut Self {
        self.state.game.play(uci.parse().unwrap()).unwrap();
        self.act(|_| {})
    }

    fn line(&mut self) -> Vec<UciMove> {
        self.ask(|view| view.place.line())
    }

    fn movetext(&self) -> String {
        self.state.game.to_pgn().lines().last().unwrap().to_owned()
    }
}

const BEFORE_PROMOTION: &str = "1. a4 b5 2. axb5 a6 3. bxa6 Bb7 4. axb7 Nf6";

#[test]
fn moves_on_the_board_are_variations_and_never_corrections() {
    let mut user = User::watching("1. e4 e5");
    user.back().clicks(&[C7, C5, G1, F3]);
    user.back().clicks(&[C2, C3]);
    user.act(|view| view.return_to_live()).clicks(&[F2, F4]);
    let expected = "1. e4 e5 (1... c5 2. Nf3 (2. c3)) (1... e5 2. f4) *";
    assert_eq!((user.movetext(), user.sent), (expected.into(), vec![]));
}

#[test]
fn the_games_own_move_only_steps_on() {
    let mut user = User::watching("1. e4 e5");
    user.back().clicks(&[E7, E5]);
    assert_eq!(user.cursor, ReplayCursor::default());
    assert_eq!(user.movetext(), "1. e4 e5 *");
}

#[test]
fn while_correcting_two_clicks_at_the_end_add_a_move_and_an_illegal_pair_adds_none() {
    let mut user = User::correcting("1. e4");
    user.clicks(&[E7, E4, D2, D4, G8, C7, C5]);
    assert_eq!(user.sent, [(1, Correction::Play(line("c7c5")[0]))]);
}

#[test]
fn castling_is_the_king_to_its_square_or_to_its_rook() {
    for target in [G1, H1] {
        let mut user = User::correcting("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5");
        let castling = Correction::Play(line("e1g1")[0]);
        assert_eq!(user.clicks(&[E1, target]).sent, [(1, castling)]);
    }
}

#[test]
fn a_correction_is_collected_while_the_game_goes_on_and_leaves_no_variation() {
    let mut user = User::correcting("1. e4 e5");
    user.back().clicks(&[A7, A6]).sees("g1f3");
    assert_eq!(user.clicks(&[A2, A3]).sent, []);
    user.act(|view| view.enter_path(false));
    let (ply, moves) = (2, line("a7a6 a2a3"));
    assert_eq!(user.sent, [(1, Correction::Insert { ply, moves })]);
    assert_eq!(user.state.game.variations, []);
}

#[test]
fn a_correction_is_dropped_when_the_moves_before_it_are_revised() {
    let mut user = User::correcting("1. e4 e5");
    user.back().clicks(&[A7, A6]);
    user.state = User::watching("1. d4 d5").state;
    assert_eq!(user.line(), line("d2d4"));
}

#[test]
fn a_pawn_on_the_last_rank_waits_for_its_piece() {
    let mut user = User::correcting(BEFORE_PROMOTION);
    assert_eq!(user.clicks(&[B7, A8]).sent, []);
    user.act(|view| view.promote(Role::Rook));
    assert_eq!(user.sent, [(1, Correction::Play(line("b7a8r")[0]))]);
}

#[test]
fn a_promotion_key_changes_the_latest_promotion_if_there_is_one() {
    let mut user = User::watching("1. e4");
    assert_eq!(user.act(|view| view.promote(Role::Rook)).sent, []);
    let mut user = User::watching(&format!("{BEFORE_PROMOTION} 5. bxa8=Q e6"));
    user.act(|view| view.promote(Role::Knight));
    let (ply, moves) = (9, line("b7a8n"));
    assert_eq!(user.sent, [(1, Correction::Replace { ply, moves })]);
}

#[test]
fn a_correction_goes_to_the_game_that_is_shown() {
    let mut user = User::correcting("1. e4");
    user.state.earlier.push(Arc::new(Game::default()));
    user.act(|view| view.go_to_game(1)).clicks(&[D2, D4]);
    assert_eq!(user.sent, [(1, Correction::Play(line("d2d4")[0]))]);
}

#[test]
fn new_moves_are_counted_until_the_live_position_is_shown_again() {
    let mut user = User::watching("1. e4 e5");
    user.back().sees("g1f3").sees("b8c6");
    assert_eq!(user.line(), line("e2e4"));
    assert_eq!(user.ask(|view| view.new_moves()), 2);
    (0..3).for_each(|_| user.ask(|view| view.step(true)));
    assert_eq!(user.cursor, ReplayCursor::default());
    assert_eq!(user.back().ask(|view| view.new_moves()), 0);
}

#[test]
fn keys_lead_into_nested_variations_between_them_and_out() {
    let mut user = User::watching("1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) d6) 2. f4");
    user.act(|view| view.go_to_ply(1));
    user.act(|view| view.enter_variation());
    user.act(|view| view.step(true));
    user.act(|view| view.switch_variation(true));
    user.act(|view| view.step(true));
    assert_eq!(user.line(), line("e2e4 c7c5 c2c3 d7d5"));
    user.act(|view| view.leave_variation());
    assert_eq!(user.line(), line("e2e4 c7c5"));
    user.act(|view| view.leave_variation());
    assert_eq!(user.cursor, ReplayCursor::at(1, 1));
}

#[test]
fn a_variation_that_was_deleted_comes_back_with_its_comment() {
    let game = "1. e4 e5 (1... c5 {Sharper.} 2. Nf3) *";
    let mut user = User::watching(game);
    user.back().act(|view| view.enter_variation());
    user.act(|view| view.remove(view.node().unwrap()));
    assert_eq!(user.line(), line("e2e4"));
    assert_eq!(user.movetext(), "1. e4 e5 *");
    assert_eq!(user.act(|view| view.undo()).movetext(), game);
}

#[test]
fn jumps_go_round_the_mistakes_both_ways() {
    let mut user = User::watching("1. f3?! e5! 2. g4?? Nc6? 3. e3");
    let plies = [true, true, true, true, false].map(|is_forward| {
        user.act(|view| view.jump_among(&view.mistakes(), is_forward));
        user.line().len()
    });
    assert_eq!(plies, [1, 3, 4, 1, 4]);
}

#[test]
fn playback_keeps_the_real_pace_and_ends_live() {
    let mut user = User::watching("1. e4 {[%emt 0:00:03]} e5 {[%emt 0:00:40]}");
    user.memory.playback.change_pace(-9);
    user.act(|view| view.toggle_playback(100.0));
    let steps = [102.0, 103.0, 142.0, 143.0].map(|now| {
        let wait = user.ask(|view| view.play_back(now));
        (user.line().len(), wait.map(|wait| wait.as_secs()))
    });
    let expected = [(0, Some(1)), (1, Some(40)), (1, Some(1)), (2, None)];
    assert_eq!((steps, user.cursor), (expected, ReplayCursor::default()));
}
