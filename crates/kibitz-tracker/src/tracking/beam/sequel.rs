//! What a story becomes by one continuation.

use shakmaty::{Bitboard, Board, Role};

use super::Candidate;
use crate::tracking::archive::Exhibit;
use crate::tracking::costs;
use crate::tracking::interim::Interim;
use crate::tracking::line::{Line, Origin};
use crate::tracking::story::{Rival, Story};
use crate::vision::{differing, with_piece};
use kibitz_game::{Ending, Reason};

/// A story after a continuation, at its old cost.
pub(super) fn continued(
    candidate: &Candidate,
    picture: usize,
    now: &Exhibit,
    strained: Bitboard,
    is_askew: bool,
) -> Story {
    let Candidate {
        story: old,
        continuation,
        ..
    } = candidate;
    let settled = old.settled();
    let mut story = Story {
        picture,
        interim: continuation.is_interim.then(|| Interim {
            board: continuation.board.clone(),
            settled: (settled.0, settled.1.clone()),
        }),
        ..(*old).clone()
    };
    if let Some(result) = continuation.signal {
        story.line = old.line.cut(continuation.kept).clone();
        story.played = Some(story.line.clone());
        story.declared = Some(Ending {
            result,
            reason: Reason::KingsInCentre,
        });
        // A king's step that is struck out may have been the last move after all, and one that is
        // kept may have been the king on its way.
        let is_kings = |line: &&Line| {
            line.last()
                .is_some_and(|(last, _)| last.role() == Role::King && !last.is_castle())
        };
        let shorter = Some(&story.line)
            .filter(is_kings)
            .and_then(Line::parent)
            .cloned();
        for line in shorter.into_iter().chain([old.line.clone()]) {
            story.remember(Rival {
                line,
                gap: costs::FIRM,
            });
        }
    } else if continuation.kept < old.line.len() {
        story.wind_back(continuation.kept, now.at);
    }
    // What fitted badly may have been the first half of these moves.
    story.strained = (story.strained & !differing(&old.shown, &continuation.board)) | strained;
    if !continuation.moves.is_empty() {
        let origin = Origin {
            before: settled.0,
            picture,
            at: now.at,
            together: continuation.moves.len(),
            strained: story.strained.any(),
            is_askew,
            has_hand: now.has_hand,
            vouched: false,
        };
        let moves = continuation.moves.iter();
        story.advance(moves.fold(story.line.clone(), |line, legal| line.then(*legal, origin)));
    }
    story.shown = as_shown(&continuation.board, &old.shown, now.evidence.hidden);
    story
}

/// A placement as a picture holds it: hidden squares are as they were last seen.
fn as_shown(board: &Board, earlier: &Board, hidden: Bitboard) -> Board {
    (hidden.into_iter()).fold(board.clone(), |board, square| {
        with_piece(&board, square, earlier.piece_at(square))
    })
}
