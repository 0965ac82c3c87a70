//! The continuations that are no moves: kings in the centre, half moves and stray pieces.

use shakmaty::{Bitboard, Board, Color, Role, Square};

use super::{Continuation, Reach, Scorer};
use crate::tracking::costs;
use crate::tracking::interim::{half_moves, strays};
use crate::tracking::line::Line;
use crate::tracking::story::Story;
use crate::vision::differing;
use kibitz_game::GameResult;

const CENTRE: [Square; 4] = [Square::D4, Square::E4, Square::D5, Square::E5];

impl Scorer<'_> {
    /// Adds the placements that are no position: the story's own and, if within reach, others.
    pub(super) fn add_interims(
        &mut self,
        story: &Story,
        reach: Reach,
        found: &mut Vec<Continuation>,
    ) {
        let line = &story.line;
        let mut interims: Vec<(Board, f32)> = (story.interim.iter())
            .map(|interim| (interim.board.clone(), 0.0))
            .collect();
        if reach.has_interims {
            let (lifted, astray) = strays(&line.placement(), |square, piece| {
                match piece == self.shown.piece_at(square) {
                    // What the picture before showed there needs no new evidence.
                    true => f32::INFINITY,
                    false => self.judge.gain_of(square, piece),
                }
            });
            // A promoted piece that moves as no queen does is likelier to be no queen.
            let (astray, promoted_astray) =
                (astray.into_iter()).partition(|board| line.promoted().is_subset(board.occupied()));
            let kinds = if reach.has_hand {
                vec![(lifted, costs::IN_HAND)]
            } else {
                vec![
                    (half_moves(line), costs::HALF_MOVE),
                    (lifted, costs::LIFTED),
                    (astray, costs::ASTRAY),
                    (promoted_astray, costs::ASTRAY + costs::UNDERPROMOTION),
                ]
            };
            // A move that only a picture with a hand showed may have been this piece on its way.
            let unconfirmed = (line.last().map(|(last, origin)| (last.to(), origin)))
                .filter(|(_, origin)| origin.has_hand && origin.picture == story.settled().0)
                .map(|(square, _)| square);
            let keeps_last =
                |board: &Board| unconfirmed.is_none_or(|to| board.piece_at(to).is_some());
            for (boards, cost) in kinds {
                interims.extend(
                    boards
                        .into_iter()
                        .filter(keeps_last)
                        .map(|board| (board, cost)),
                );
            }
        }
        for (board, cost) in interims {
            // What a legal move explains as cheaply needs no other explanation.
            let is_known = |other: &Continuation| {
                let sides = |board: &Board| (board.white(), board.black());
                sides(&other.board) == sides(&board)
                    && (other.is_interim || other.cost <= cost + costs::MOVE)
            };
            if cost == 0.0 || !found.iter().any(is_known) {
                let unseen = differing(&self.shown, &board) & self.hidden;
                found.push(Continuation {
                    score: self.score(&board),
                    board,
                    is_interim: true,
                    ..self.halt(line, cost + unseen.count() as f32 * costs::HIDDEN_END)
                });
            }
        }
    }

    /// Adds the ways to put both kings in the centre.
    pub(super) fn signals(&mut self, story: &Story, found: &mut Vec<Continuation>) {
        let line = &story.line;
        // The first king to be put there may have been read as a move.
        let is_first_step = |line: &&Line| {
            line.last().is_some_and(|(last, origin)| {
                last.role() == Role::King
                    && !origin.vouched
                    && (origin.strained
                        || (origin.has_hand && origin.picture == story.picture)
                        || (CENTRE.contains(&last.to()) && !last.is_capture()))
            })
        };
        let line = line
            .ancestry()
            .take(2)
            .take_while(is_first_step)
            .last()
            .and_then(Line::parent)
            .unwrap_or(line);
        for (white, black) in CENTRE
            .into_iter()
            .flat_map(|white| CENTRE.map(|black| (white, black)))
        {
            if white == black || self.hidden.intersects(Bitboard::CENTER) {
                continue;
            }
            let mut board = line.placement();
            board
                .kings()
                .into_iter()
                .for_each(|king| board.discard_piece_at(king));
            board.set_piece_at(white, Color::White.king());
            board.set_piece_at(black, Color::Black.king());
            found.push(Continuation {
                kept: line.len(),
                moves: Vec::new(),
                signal: Some(match (white.is_light(), black.is_light()) {
                    (true, true) => GameResult::WhiteWins,
                    (false, false) => GameResult::BlackWins,
                    _ => GameResult::Draw,
                }),
                score: self.estimate(&board).0,
                board,
                is_interim: false,
                cost: costs::KINGS_IN_CENTRE,
            });
        }
    }
}
