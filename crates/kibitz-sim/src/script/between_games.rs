//! What happens before, after and between games.

use shakmaty::{Board, Color, Position, Role, Square};

use super::{CALM_SECONDS, Manner, OPENING_SECONDS, Script, TrueGame};
use kibitz_game::{GameResult, Start, Variation};

/// How much of a move's time it takes to set up or clear away a piece.
const SETUP_PACE: f64 = 0.45;

/// Where the two kings may stand to signal a result: both on light squares if White won, both on
/// dark if Black did, and one on each for a draw.
fn signals(result: GameResult) -> Vec<[Square; 2]> {
    use Square::{D4, D5, E4, E5};
    match result {
        GameResult::WhiteWins => vec![[E4, D5], [D5, E4]],
        GameResult::BlackWins => vec![[D4, E5], [E5, D4]],
        _ => vec![[E4, E5], [E5, E4], [D4, D5], [D5, D4]],
    }
}

impl Script {
    /// Begins with an empty board, on which the players then set the pieces up.
    pub fn from_empty_board(start: &Start, seed: u64) -> Self {
        Self::begin(start, false, seed)
            .settle()
            .set_out(start.position().board())
    }

    /// Winds the game back by some plies, one by one, and tries these moves from there.
    pub fn wind_back(mut self, plies: usize, line: &str) -> Self {
        self = self.think(1.5);
        let positions = self.game().positions();
        assert!(
            plies < positions.len(),
            "the game is not {plies} plies long"
        );
        let after = positions.len() - 1 - plies;
        for position in positions[after..after + plies].iter().rev() {
            self.position = position.clone();
            self.mover().arrange(position.board(), &Color::ALL);
            self = self.let_go();
        }
        let mut moves = Vec::new();
        for uci in line.split_whitespace() {
            let legal = self.legal(uci);
            moves.push(self.written(legal));
            self.perform(legal, Manner::Plain);
            self.position.play_unchecked(legal);
            self = self.let_go();
        }
        if !moves.is_empty() {
            self.game().variations.push(Variation::new(after, moves));
        }
        self
    }

    /// Signals the result with the kings, one at a time, clearing their squares first if necessary.
    /// The king of the side to move goes first, by a legal step if it has one.
    pub fn kings_to_centre(mut self, result: GameResult) -> Self {
        let (turn, board) = (self.position.turn(), self.stage.board());
        let steps = self.position.legal_moves();
        let trouble = |squares: &[Square; 2]| {
            let is_step = steps
                .iter()
                .any(|step| step.role() == Role::King && step.to() == squares[0]);
            (
                !is_step,
                squares
                    .iter()
                    .filter(|&&square| board.piece_at(square).is_some())
                    .count(),
            )
        };
        let squares = signals(result).into_iter().min_by_key(trouble);
        for (colour, to) in [turn, !turn].into_iter().zip(squares.into_iter().flatten()) {
            let king = self.stage.board().king_of(colour);
            let actor = match king.and_then(|king| self.mover().pick_up(king)) {
                Some(actor) => actor,
                None => self.stage.fetch(colour.king()),
            };
            self.stage.land(actor, Some(to));
            self = self.let_go();
        }
        self.game().result = Some(result);
        self.think(2.0)
    }

    /// Both players take all the pieces off the board.
    pub fn clear_up(self) -> Self {
        self.think(1.0).set_out(&Board::empty())
    }

    /// Sets the pieces up for a new game, from wherever they are.
    pub fn new_game(mut self, start: &Start) -> Self {
        self.position = start.position().clone();
        let colours_swapped = self.stage.swapped;
        self.games.push(TrueGame {
            start: start.clone(),
            colours_swapped,
            ..TrueGame::default()
        });
        self.think(1.0).set_out(start.position().board())
    }

    /// The same, with White's pieces where Black's were. The board is not turned.
    pub fn new_game_with_colours_swapped(mut self, start: &Start) -> Self {
        self.stage.swap_colours();
        self.new_game(start)
    }

    fn set_out(mut self, target: &Board) -> Self {
        let stage = &mut self.stage;
        stage.pace = SETUP_PACE;
        if target.occupied().is_empty() || stage.board().occupied().is_empty() {
            // Neither player needs a square that the other has to free, so both work at once.
            let (from, mut until) = (stage.now, stage.now);
            for colour in Color::ALL {
                (stage.now, stage.player) = (from, colour);
                stage.arrange(target, &[colour]);
                stage.withdraw();
                until = until.max(stage.now);
            }
            stage.now = until;
        } else {
            stage.arrange(target, &Color::ALL);
            stage.withdraw();
        }
        stage.pace = 1.0;
        self.settle().think(OPENING_SECONDS - CALM_SECONDS)
    }
}
