//! Proposals that are no legal moves: half moves, lifted pieces, illegal moves, kings in the centre.

use kibitz_game::GameResult;
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use super::halves::all_halves;
use super::{Kind, Proposal, Reach};
use crate::decoder::excursion::Step;
use crate::decoder::hypothesis::{Activity, Hypothesis};
use crate::decoder::line::Line;
use crate::decoder::scorer::Scorer;
use crate::placement::{PlacementScorer, differing_sides, with_piece};

/// How many of the likeliest squares are tried as each end of a step.
const LIKELIEST_ENDS: usize = 3;

pub(super) fn propose<S: PlacementScorer>(
    from: &Hypothesis,
    scorer: &mut Scorer<S>,
    reach: Reach,
    found: &mut Vec<Proposal>,
) {
    if !matches!(from.activity, Activity::AtRest) {
        found.push(Proposal::new(from, Kind::Stay, from.board.clone()));
    }
    let base = match &from.activity {
        Activity::OffRules(excursion) => excursion.board(),
        Activity::KingsInCentre => from.board.clone(),
        _ => from.line.placement(),
    };
    if from.excursion().is_some() && base != from.board {
        found.push(Proposal::new(from, Kind::Stay, base.clone()));
    }
    if reach.is_wide {
        signals(from, scorer, found);
    }
    if !from.is_followed() || !(reach.is_wide || from.excursion().is_some()) {
        return;
    }
    let is_on_line = matches!(from.activity, Activity::AtRest | Activity::MidMove { .. });
    if is_on_line {
        let halves = all_halves(&from.line)
            .into_iter()
            .filter(|half| *half != from.board);
        found.extend(halves.map(|half| Proposal::new(from, Kind::HalfMove, half)));
    }
    let mut tried = Vec::new();
    for base in &origins(from, base) {
        let steps = steps(base, scorer).into_iter();
        tried.extend(steps.map(|step| (step, step.made_on(base))));
    }
    for (step, board) in tried {
        // What a move or a takeback explains needs no other explanation.
        let is_known = |other: &Proposal| {
            let undone = from.line.len() - other.kept;
            other.moves.len() + undone <= 1 && differing_sides(&other.board, &board).is_empty()
        };
        let is_hidden = step.to.is_some()
            && differing_sides(scorer.earlier(), &board).intersects(scorer.hidden);
        if is_hidden || found.iter().any(is_known) {
            continue;
        }
        let is_in_hand = is_on_line || scorer.near_hand.any();
        let kind = if step.to.is_none() && is_in_hand {
            Kind::Lifted
        } else {
            Kind::Step(step)
        };
        let mut proposal = Proposal::new(from, kind, board);
        // A piece that the hand never left has made no move.
        let held = from
            .line
            .last()
            .filter(|(last, origin)| origin.is_held && !last.is_capture() && !last.is_castle());
        if is_on_line
            && held.is_some_and(|(last, _)| last.to() == step.from)
            && proposal.kept > reach.limits.floor
        {
            let before = from.line.cut(proposal.kept - 1).placement();
            let whole = held.and_then(|(last, _)| Step::on(&before, last.from()?, step.to));
            if let (Kind::Step(step), Some(whole)) = (&mut proposal.kind, whole) {
                *step = whole;
            }
            (proposal.kept, proposal.is_misread) = (proposal.kept - 1, true);
        }
        found.push(proposal);
    }
}

/// The placements from which a step may start. Off the rules, a piece that was lifted may stay off
/// the board while another moves.
fn origins(from: &Hypothesis, base: Board) -> Vec<Board> {
    let lifted = base.occupied() & !from.board.occupied();
    let mut all = Vec::new();
    if from.excursion().is_some() && lifted.any() {
        all.push(from.board.clone());
        let put_back = |square| with_piece(&from.board, square, base.piece_at(square));
        all.extend(lifted.into_iter().map(put_back).filter(|it| *it != base));
    }
    all.push(base);
    all
}

/// The steps of one piece for which the picture speaks at both ends.
fn steps<S: PlacementScorer>(board: &Board, scorer: &mut Scorer<S>) -> Vec<Step> {
    let mut likeliest = |squares: Bitboard, piece: Option<Piece>| {
        let mut gain = |square| {
            // What the picture before showed there needs no new evidence.
            if piece == scorer.earlier().piece_at(square) {
                f32::INFINITY
            } else {
                scorer.gain_of(square, piece)
            }
        };
        let mut gains: Vec<(f32, Square)> = squares
            .into_iter()
            .map(|square| (gain(square), square))
            .collect();
        gains.retain(|(gain, _)| *gain > 0.0);
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        gains
            .into_iter()
            .take(LIKELIEST_ENDS)
            .map(|(_, square)| square)
            .collect::<Vec<_>>()
    };
    let mut steps = Vec::new();
    for from in likeliest(board.occupied(), None) {
        let own = board
            .color_at(from)
            .map_or(Bitboard::EMPTY, |side| board.by_color(side));
        let ends = likeliest(!own, board.piece_at(from)).into_iter().map(Some);
        steps.extend(
            ends.chain([None])
                .filter_map(|to| Step::on(board, from, to)),
        );
    }
    steps
}

/// Adds the ways to put both kings in the centre. The first to go there may have been read as a move.
fn signals<S: PlacementScorer>(
    from: &Hypothesis,
    scorer: &mut Scorer<S>,
    found: &mut Vec<Proposal>,
) {
    let is_open = from.ending().is_none() && from.played.is_none();
    if !(is_open || matches!(from.activity, Activity::KingsInCentre))
        || scorer.hidden.intersects(Bitboard::CENTER)
    {
        return;
    }
    let ends_in_kings_step = |line: &Line| {
        line.last().is_some_and(|(last, origin)| {
            let is_to_centre = Bitboard::CENTER.contains(last.to());
            last.role() == Role::King && !origin.vouched && (is_to_centre || !origin.is_certain())
        })
    };
    let struck = from
        .line
        .ancestry()
        .take(2)
        .take_while(|line| ends_in_kings_step(line))
        .count();
    for line in from.line.ancestry().take(struck + 1) {
        let placement = line.placement();
        let lift = |board, king| with_piece(&board, king, None);
        let without_kings = placement.kings().into_iter().fold(placement.clone(), lift);
        for white in Bitboard::CENTER {
            for black in Bitboard::CENTER.without(white) {
                let board = with_piece(&without_kings, white, Some(Color::White.king()));
                let board = with_piece(&board, black, Some(Color::Black.king()));
                let result = match (white.is_light(), black.is_light()) {
                    (true, true) => GameResult::WhiteWins,
                    (false, false) => GameResult::BlackWins,
                    _ => GameResult::Draw,
                };
                if board != placement && scorer.estimate(&board).0 > -crate::decoder::STRAINED {
                    let signal = Proposal::new(from, Kind::KingsInCentre(result), board);
                    found.push(Proposal {
                        kept: line.len(),
                        is_misread: true,
                        ..signal
                    });
                }
            }
        }
    }
}
