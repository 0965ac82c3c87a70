//! What the panels see of a table in one frame, and what they ask of it. No drawing.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position, Role, Square};

use crate::table::Place;
use crate::table::{GameState, ReplayCursor};
use crate::tracking::Correction;

/// Moves that are being tried on the board and have not been sent.
#[derive(Debug, Default)]
pub(super) struct Draft {
    pub sketch: Sketch,
    /// The variation that the sketch's moves come from, when it is only being looked at.
    pub variation: Option<usize>,
    /// A pawn's move that waits for the choice of a piece.
    pub promoting: Option<(Square, Square)>,
    /// The game, ply and position that all this starts from.
    base: Option<(usize, usize, Chess)>,
}

pub(super) struct Desk<'a> {
    pub state: &'a GameState,
    pub place: Place<'a>,
    pub draft: &'a mut Draft,
    /// Where the panels want to look next.
    pub cursor: Option<ReplayCursor>,
    /// What they want corrected, with each game's number.
    pub corrections: Vec<(usize, Correction)>,
}

impl<'a> Desk<'a> {
    /// Drops the draft if the position that it starts from is no longer the one shown.
    pub fn new(state: &'a GameState, cursor: ReplayCursor, draft: &'a mut Draft) -> Self {
        let place = cursor.place(state);
        let base = Some((place.number, place.ply, place.positions[place.ply].clone()));
        if draft.base != base {
            *draft = Draft {
                base,
                ..Draft::default()
            };
        }
        Self {
            state,
            place,
            draft,
            cursor: None,
            corrections: Vec::new(),
        }
    }

    /// The position on the board, with the draft's moves.
    pub fn position(&self) -> Chess {
        let base = &self.place.positions[self.place.ply];
        let mut position = base.clone();
        for uci in &self.draft.sketch.moves {
            crate::game::advance(&mut position, *uci);
        }
        position
    }

    /// Corrects the game that is shown.
    pub fn correct(&mut self, correction: Correction) {
        self.corrections.push((self.place.number, correction));
        self.drop_draft();
    }

    /// Puts `moves` in place of one ply.
    pub fn replace(&mut self, ply: usize, moves: Vec<UciMove>) {
        self.correct(Correction::Replace { ply, moves });
    }

    pub fn drop_draft(&mut self) {
        *self.draft = Draft {
            base: self.draft.base.take(),
            ..Draft::default()
        };
    }

    /// Shows the position after a ply. The last one of the current game follows the game.
    pub fn look_at(&mut self, ply: usize) {
        let ply = (ply < self.place.end()).then_some(ply);
        let follows = ply.is_none() && self.place.number == self.state.number();
        let game = (!follows).then_some(self.place.number);
        self.look(ReplayCursor {
            game,
            ply,
            path: Vec::new(),
        });
    }

    /// Shows the end of a game.
    pub fn look_at_game(&mut self, number: usize) {
        let game = (number != self.state.number()).then_some(number);
        self.look(ReplayCursor {
            game,
            ply: None,
            path: Vec::new(),
        });
    }

    pub fn return_to_live(&mut self) {
        self.look(ReplayCursor::default());
    }

    fn look(&mut self, cursor: ReplayCursor) {
        self.cursor = Some(cursor);
        self.drop_draft();
    }

    /// Shows a variation after its first `plies` moves.
    pub fn look_at_variation(&mut self, index: usize, plies: usize) {
        let Some(variation) = self.place.game.variations.get(index) else {
            return;
        };
        self.look_at(variation.after);
        let base = self.place.positions.get(variation.after).cloned();
        self.draft.base = base.map(|base| (self.place.number, variation.after, base));
        self.draft.sketch.moves = variation.moves().into_iter().take(plies).collect();
        self.draft.variation = (plies > 0).then_some(index);
    }

    /// Goes one move forward or back, along the game or the variation that is shown.
    pub fn step(&mut self, by: isize) {
        let drafted = self.draft.sketch.moves.len();
        match self.draft.variation {
            Some(index) => self.look_at_variation(index, drafted.saturating_add_signed(by)),
            None if drafted == 0 => self.look_at(self.place.ply.saturating_add_signed(by)),
            None => {
                self.draft
                    .sketch
                    .moves
                    .truncate(drafted.saturating_add_signed(by));
                (self.draft.sketch.picked, self.draft.promoting) = (None, None);
            }
        }
    }

    /// The plies that are unsure, in order.
    pub fn unsure(&self) -> impl Iterator<Item = usize> + use<'a> {
        let plies = (1..).zip(&self.place.game.plies);
        plies
            .filter(|(_, ply)| ply.doubt.is_some())
            .map(|(number, _)| number)
    }

    /// Shows the next unsure move, or after the last one the first.
    pub fn look_at_next_unsure(&mut self) {
        let later = self.unsure().find(|&ply| ply > self.place.ply);
        if let Some(ply) = later.or(self.unsure().next()) {
            self.look_at(ply);
        }
    }

    /// Takes a click on the board. `squares` are those that it may mean, likeliest first.
    pub fn click(&mut self, squares: &[Square]) {
        let position = self.position();
        let picked = self.draft.sketch.picked.take();
        self.draft.promoting = None;
        for &square in squares {
            if let Some(from) = picked
                && let Some(legal) = move_between(&position, from, square)
            {
                if legal.is_promotion() {
                    (self.draft.sketch.picked, self.draft.promoting) =
                        (picked, Some((from, square)));
                } else {
                    self.play(legal.to_uci(position.castles().mode()));
                }
                return;
            }
            if position.us().contains(square) {
                self.draft.sketch.picked = Some(square).filter(|_| picked != Some(square));
                return;
            }
        }
    }

    /// Names the piece of the promotion being played, or else of the latest one shown.
    pub fn promote(&mut self, role: Role) {
        let promotion = Some(role);
        if let Some((from, to)) = self.draft.promoting.take() {
            return self.play(UciMove::Normal {
                from,
                to,
                promotion,
            });
        }
        let played = &self.place.game.plies[..self.place.ply];
        if let Some(index) = played.iter().rposition(|ply| ply.uci.is_promotion())
            && let UciMove::Normal { from, to, .. } = played[index].uci
            && self.draft.sketch.moves.is_empty()
        {
            self.replace(
                index + 1,
                vec![UciMove::Normal {
                    from,
                    to,
                    promotion,
                }],
            );
        }
    }

    /// At the end of the game a move is added at once; anywhere else it joins the draft.
    fn play(&mut self, uci: UciMove) {
        if self.place.ply == self.place.end() && self.draft.sketch.moves.is_empty() {
            return self.correct(Correction::Play(uci));
        }
        self.draft.sketch.moves.push(uci);
        (self.draft.sketch.picked, self.draft.variation) = (None, None);
    }
}

/// The legal move that two clicks mean. To castle, the king goes to its square or to its rook.
fn move_between(position: &Chess, from: Square, to: Square) -> Option<Move> {
    let mode = position.castles().mode();
    let means = |legal: &Move| legal.to() == to || legal.to_uci(mode).to() == Some(to);
    position
        .legal_moves()
        .into_iter()
        .find(|legal| legal.from() == Some(from) && means(legal))
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Sketch {
    pub moves: Vec<UciMove>,
    pub picked: Option<Square>,
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use shakmaty::Square::*;

    use super::*;
    use crate::game::{Game, Variation};

    fn line(moves: &str) -> Vec<UciMove> {
        moves
            .split_whitespace()
            .map(|uci| uci.parse().unwrap())
            .collect()
    }

    /// A person at the window. Each act is a frame of its own.
    #[derive(Default)]
    struct Person {
        state: GameState,
        cursor: ReplayCursor,
        draft: Draft,
        sent: Vec<(usize, Correction)>,
    }

    impl Person {
        fn watching(moves: &str) -> Self {
            let mut person = Self::default();
            for uci in line(moves) {
                person.state.game.play(uci).unwrap();
            }
            person
        }

        fn act(&mut self, act: impl FnOnce(&mut Desk)) -> &mut Self {
            let mut desk = Desk::new(&self.state, self.cursor.clone(), &mut self.draft);
            act(&mut desk);
            self.cursor = desk.cursor.unwrap_or(self.cursor.clone());
            self.sent.extend(desk.corrections);
            self
        }

        fn clicks(&mut self, squares: &[Square]) -> &mut Self {
            squares.iter().fold(self, |person, &square| {
                person.act(|desk| desk.click(&[square]))
            })
        }
    }

    const BEFORE_PROMOTION: &str = "a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 g8f6";

    #[test]
    fn two_clicks_at_the_end_add_a_move_and_an_illegal_pair_adds_none() {
        let mut person = Person::watching("e2e4");
        person.clicks(&[E7, E4, D2, D4, G8, C7, C5]);
        assert_eq!(person.sent, [(1, Correction::Play(line("c7c5")[0]))]);
    }

    #[test]
    fn castling_is_the_king_to_its_square_or_to_its_rook() {
        for target in [G1, H1] {
            let mut person = Person::watching("e2e4 e7e5 g1f3 g8f6 f1c4 f8c5");
            assert_eq!(
                person.clicks(&[E1, target]).sent,
                [(1, Correction::Play(line("e1g1")[0]))]
            );
        }
    }

    #[test]
    fn moves_in_an_earlier_position_are_collected_while_the_game_goes_on() {
        let mut person = Person::watching("e2e4 e7e5");
        person.act(|desk| desk.step(-1)).clicks(&[A7, A6]);
        person.state.game.play(line("g1f3")[0]).unwrap();
        person.clicks(&[A2, A3]);
        assert_eq!(
            (person.draft.sketch.moves, person.sent),
            (line("a7a6 a2a3"), vec![])
        );
    }

    #[test]
    fn a_draft_is_dropped_when_the_moves_before_it_are_revised() {
        let mut person = Person::watching("e2e4 e7e5");
        person.act(|desk| desk.step(-1)).clicks(&[A7, A6]);
        person.state = Person::watching("d2d4 d7d5").state;
        assert_eq!(person.act(|_| {}).draft.sketch.moves, []);
    }

    #[test]
    fn a_pawn_on_the_last_rank_waits_for_its_piece() {
        let mut person = Person::watching(BEFORE_PROMOTION);
        assert_eq!(person.clicks(&[B7, A8]).sent, []);
        person.act(|desk| desk.promote(Role::Rook));
        assert_eq!(person.sent, [(1, Correction::Play(line("b7a8r")[0]))]);
    }

    #[test]
    fn a_promotion_key_changes_the_latest_promotion_if_there_is_one() {
        assert_eq!(
            Person::watching("e2e4")
                .act(|desk| desk.promote(Role::Rook))
                .sent,
            []
        );
        let mut person = Person::watching(&format!("{BEFORE_PROMOTION} b7a8q e7e6"));
        person.act(|desk| desk.promote(Role::Knight));
        assert_eq!(
            person.sent,
            [(
                1,
                Correction::Replace {
                    ply: 9,
                    moves: line("b7a8n")
                }
            )]
        );
    }

    #[test]
    fn stepping_forward_to_the_last_move_follows_the_game_again() {
        let mut person = Person::watching("e2e4 e7e5");
        assert_eq!(person.act(|desk| desk.step(-1)).cursor.ply, Some(1));
        assert_eq!(
            person.act(|desk| desk.step(1)).cursor,
            ReplayCursor::default()
        );
    }

    #[test]
    fn the_arrows_walk_along_a_variation_and_back_into_the_game() {
        let mut person = Person::watching("e2e4 e7e5");
        person
            .state
            .game
            .variations
            .push(Variation::new(1, line("c7c5 g1f3")));
        person
            .act(|desk| desk.look_at_variation(0, 1))
            .act(|desk| desk.step(1));
        assert_eq!(person.draft.sketch.moves, line("c7c5 g1f3"));
        person.act(|desk| desk.step(-1)).act(|desk| desk.step(-1));
        assert_eq!((person.cursor.ply, person.draft.variation), (Some(1), None));
    }

    #[test]
    fn a_correction_goes_to_the_game_that_is_shown() {
        let mut person = Person::watching("e2e4");
        person.state.earlier.push(Arc::new(Game::default()));
        person.act(|desk| desk.look_at_game(1)).clicks(&[D2, D4]);
        assert_eq!(person.sent, [(1, Correction::Play(line("d2d4")[0]))]);
    }
}
