use std::sync::Arc;

use shakmaty::Role;
use shakmaty::Square::{self, *};

use super::*;
use kibitz_game::PgnReader;

fn line(moves: &str) -> Vec<UciMove> {
    let words = moves.split_whitespace();
    words.map(|uci| uci.parse().unwrap()).collect()
}

/// A person at the window of a tracked game. Each act is a frame of its own.
#[derive(Default)]
struct Person {
    state: GameState,
    cursor: ReplayCursor,
    draft: Draft,
    sent: Vec<(usize, Correction)>,
}

impl Person {
    fn watching(movetext: &str) -> Self {
        let entry = PgnReader::new(movetext.as_bytes()).next().unwrap();
        Self {
            state: GameState::from_games(entry.unwrap().game),
            ..Self::default()
        }
    }

    fn correcting(movetext: &str) -> Self {
        let mut person = Self::watching(movetext);
        person.act(|desk| desk.toggle_correcting());
        person
    }

    fn ask<T>(&mut self, act: impl FnOnce(&mut Desk) -> T) -> T {
        let can = Abilities {
            is_live: true,
            takes_corrections: true,
            takes_moves: false,
        };
        let mut desk = Desk::new(&self.state, &self.cursor, can, &mut self.draft);
        let answer = act(&mut desk);
        self.cursor = desk.cursor.unwrap_or(self.cursor.clone());
        self.sent.extend(desk.corrections);
        for (_, annotation) in desk.annotations {
            self.state.game.annotate(&annotation).unwrap();
        }
        answer
    }

    fn act(&mut self, act: impl FnOnce(&mut Desk)) -> &mut Self {
        self.ask(act);
        self
    }

    fn back(&mut self) -> &mut Self {
        self.act(|desk| desk.step(false))
    }

    fn clicks(&mut self, squares: &[Square]) -> &mut Self {
        for &square in squares {
            self.ask(|desk| desk.press(&[square]));
        }
        self
    }

    fn sees(&mut self, uci: &str) -> &mut Self {
        self.state.game.play(uci.parse().unwrap()).unwrap();
        self.act(|_| {})
    }

    fn line(&mut self) -> Vec<UciMove> {
        self.ask(|desk| desk.place.line())
    }

    fn movetext(&self) -> String {
        self.state.game.to_pgn().lines().last().unwrap().to_owned()
    }
}

const BEFORE_PROMOTION: &str = "1. a4 b5 2. axb5 a6 3. bxa6 Bb7 4. axb7 Nf6";

#[test]
fn moves_on_the_board_are_variations_and_never_corrections() {
    let mut person = Person::watching("1. e4 e5");
    person.back().clicks(&[C7, C5, G1, F3]);
    person.back().clicks(&[C2, C3]);
    person.act(|desk| desk.return_to_live()).clicks(&[F2, F4]);
    let expected = "1. e4 e5 (1... c5 2. Nf3 (2. c3)) (1... e5 2. f4) *";
    assert_eq!((person.movetext(), person.sent), (expected.into(), vec![]));
}

#[test]
fn the_games_own_move_only_steps_on() {
    let mut person = Person::watching("1. e4 e5");
    person.back().clicks(&[E7, E5]);
    assert_eq!(person.cursor, ReplayCursor::default());
    assert_eq!(person.movetext(), "1. e4 e5 *");
}

#[test]
fn while_correcting_two_clicks_at_the_end_add_a_move_and_an_illegal_pair_adds_none() {
    let mut person = Person::correcting("1. e4");
    person.clicks(&[E7, E4, D2, D4, G8, C7, C5]);
    assert_eq!(person.sent, [(1, Correction::Play(line("c7c5")[0]))]);
}

#[test]
fn castling_is_the_king_to_its_square_or_to_its_rook() {
    for target in [G1, H1] {
        let mut person = Person::correcting("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5");
        let castling = Correction::Play(line("e1g1")[0]);
        assert_eq!(person.clicks(&[E1, target]).sent, [(1, castling)]);
    }
}

#[test]
fn a_correction_is_collected_while_the_game_goes_on_and_leaves_no_variation() {
    let mut person = Person::correcting("1. e4 e5");
    person.back().clicks(&[A7, A6]).sees("g1f3");
    assert_eq!(person.clicks(&[A2, A3]).sent, []);
    person.act(|desk| desk.enter_path(false));
    let (ply, moves) = (2, line("a7a6 a2a3"));
    assert_eq!(person.sent, [(1, Correction::Insert { ply, moves })]);
    assert_eq!(person.state.game.variations, []);
}

#[test]
fn a_correction_is_dropped_when_the_moves_before_it_are_revised() {
    let mut person = Person::correcting("1. e4 e5");
    person.back().clicks(&[A7, A6]);
    person.state = Person::watching("1. d4 d5").state;
    assert_eq!(person.line(), line("d2d4"));
}

#[test]
fn a_pawn_on_the_last_rank_waits_for_its_piece() {
    let mut person = Person::correcting(BEFORE_PROMOTION);
    assert_eq!(person.clicks(&[B7, A8]).sent, []);
    person.act(|desk| desk.promote(Role::Rook));
    assert_eq!(person.sent, [(1, Correction::Play(line("b7a8r")[0]))]);
}

#[test]
fn a_promotion_key_changes_the_latest_promotion_if_there_is_one() {
    let mut person = Person::watching("1. e4");
    assert_eq!(person.act(|desk| desk.promote(Role::Rook)).sent, []);
    let mut person = Person::watching(&format!("{BEFORE_PROMOTION} 5. bxa8=Q e6"));
    person.act(|desk| desk.promote(Role::Knight));
    let (ply, moves) = (9, line("b7a8n"));
    assert_eq!(person.sent, [(1, Correction::Replace { ply, moves })]);
}

#[test]
fn a_correction_goes_to_the_game_that_is_shown() {
    let mut person = Person::correcting("1. e4");
    person.state.earlier.push(Arc::new(Game::default()));
    person.act(|desk| desk.look_at_game(1)).clicks(&[D2, D4]);
    assert_eq!(person.sent, [(1, Correction::Play(line("d2d4")[0]))]);
}

#[test]
fn new_moves_are_counted_until_the_live_position_is_shown_again() {
    let mut person = Person::watching("1. e4 e5");
    person.back().sees("g1f3").sees("b8c6");
    assert_eq!(person.line(), line("e2e4"));
    assert_eq!(person.ask(|desk| desk.new_moves()), 2);
    (0..3).for_each(|_| person.ask(|desk| desk.step(true)));
    assert_eq!(person.cursor, ReplayCursor::default());
    assert_eq!(person.back().ask(|desk| desk.new_moves()), 0);
}

#[test]
fn keys_lead_into_nested_variations_between_them_and_out() {
    let mut person = Person::watching("1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) d6) 2. f4");
    person.act(|desk| desk.look_at(1));
    person.act(|desk| desk.enter_variation());
    person.act(|desk| desk.step(true));
    person.act(|desk| desk.switch_variation(true));
    person.act(|desk| desk.step(true));
    assert_eq!(person.line(), line("e2e4 c7c5 c2c3 d7d5"));
    person.act(|desk| desk.leave_variation());
    assert_eq!(person.line(), line("e2e4 c7c5"));
    person.act(|desk| desk.leave_variation());
    assert_eq!(person.cursor, ReplayCursor::at(1, 1));
}

#[test]
fn a_variation_that_was_deleted_comes_back_with_its_comment() {
    let game = "1. e4 e5 (1... c5 {Sharper.} 2. Nf3) *";
    let mut person = Person::watching(game);
    person.back().act(|desk| desk.enter_variation());
    person.act(|desk| desk.remove(desk.node().unwrap()));
    assert_eq!(person.line(), line("e2e4"));
    assert_eq!(person.movetext(), "1. e4 e5 *");
    assert_eq!(person.act(|desk| desk.undo()).movetext(), game);
}

#[test]
fn jumps_go_round_the_mistakes_both_ways() {
    let mut person = Person::watching("1. f3?! e5! 2. g4?? Nc6? 3. e3");
    let plies = [true, true, true, true, false].map(|is_forward| {
        person.act(|desk| desk.jump_among(&desk.mistakes(), is_forward));
        person.line().len()
    });
    assert_eq!(plies, [1, 3, 4, 1, 4]);
}

#[test]
fn playback_keeps_the_real_pace_and_ends_live() {
    let mut person = Person::watching("1. e4 {[%emt 0:00:03]} e5 {[%emt 0:00:40]}");
    person.draft.playback.change_pace(-9);
    person.act(|desk| desk.toggle_playback(100.0));
    let steps = [102.0, 103.0, 142.0, 143.0].map(|now| {
        let wait = person.ask(|desk| desk.play_back(now));
        (person.line().len(), wait.map(|wait| wait.as_secs()))
    });
    let expected = [(0, Some(1)), (1, Some(40)), (1, Some(1)), (2, None)];
    assert_eq!((steps, person.cursor), (expected, ReplayCursor::default()));
}
