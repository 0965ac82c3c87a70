//! What it counts for that colour mode's blobs name a move.

use shakmaty::Move;

use super::Candidate;
use crate::tracking::archive::{Archive, Exhibit};
use crate::tracking::costs;
use crate::tracking::naming::{Traffic, named_move};

/// Favours the move that is named for the leading story. The candidates are sorted, best first.
pub(super) fn heed(candidates: &mut [Candidate], archive: &Archive, now: &Exhibit) {
    let story = candidates[0].story;
    let named = (archive.get(story.picture))
        .filter(|_| !now.has_hand)
        .and_then(|before| Traffic::of_pictures(&story.shown, &before.evidence, &now.evidence))
        .and_then(|traffic| named_move(story.line.position(), traffic));
    if let Some(named) = named {
        put_first(candidates, named);
    }
}

/// Where the scores prefer another move, the named one leads by too little to be sure, and a later
/// picture can overturn it. Where they see no move, or plainly contradict it, they decide.
fn put_first(candidates: &mut [Candidate], named: Move) {
    let best = &candidates[0];
    let is_named = |candidate: &Candidate| {
        let ends = |legal: &Move| (legal.from(), legal.to());
        std::ptr::eq(candidate.story, best.story)
            && candidate.continuation.kept == best.story.line.len()
            && (candidate.continuation.moves.iter().map(ends)).eq([ends(&named)])
    };
    if let Some(rank @ 1..) = candidates.iter().position(is_named) {
        let gap = best.merit() - candidates[rank].merit();
        if gap < costs::STRAINED && !best.continuation.moves.is_empty() {
            candidates[rank].continuation.cost -= gap + costs::NAMED_LEAD;
            candidates[..=rank].rotate_right(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::uci::UciMove;
    use shakmaty::{Board, Chess};

    use super::*;
    use crate::tracking::continuations::Continuation;
    use crate::tracking::line::Line;
    use crate::tracking::story::Story;

    fn legal(uci: &str) -> Move {
        let uci: UciMove = uci.parse().unwrap();
        uci.to_move(&Chess::default()).unwrap()
    }

    /// The first of two scored readings, and its lead, once the blobs have named e2e4.
    fn decided(scored: [(&str, f32); 2]) -> (Vec<Move>, f32) {
        let story = Story::new(Line::new(Chess::default()), 0);
        let mut candidates = scored.map(|(moves, score)| Candidate {
            story: &story,
            scorer: 0,
            continuation: Continuation {
                kept: 0,
                moves: moves.split_whitespace().map(legal).collect(),
                signal: None,
                board: Board::default(),
                is_interim: false,
                cost: 0.0,
                score,
            },
        });
        put_first(&mut candidates, legal("e2e4"));
        let lead = candidates[0].merit() - candidates[1].merit();
        (candidates[0].continuation.moves.clone(), lead)
    }

    #[test]
    fn a_named_move_that_the_scores_do_not_prefer_is_shown_but_unsure() {
        let (moves, lead) = decided([("e2e3", 40.0), ("e2e4", 33.0)]);
        assert_eq!(moves, [legal("e2e4")]);
        assert!(costs::FIRM < lead && lead < costs::DOUBTFUL, "{lead}");
    }

    #[test]
    fn a_name_takes_away_no_doubt_and_beats_no_plain_evidence() {
        let [e3, e4] = ["e2e3", "e2e4"].map(|uci| vec![legal(uci)]);
        assert_eq!(decided([("e2e4", 40.0), ("e2e3", 39.0)]), (e4, 1.0));
        assert_eq!(decided([("e2e3", 40.0), ("e2e4", 10.0)]), (e3, 30.0));
        assert_eq!(decided([("", 40.0), ("e2e4", 39.0)]), (vec![], 1.0));
    }
}
