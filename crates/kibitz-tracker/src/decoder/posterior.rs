//! Writing the best hypothesis down as a game. A move's doubt is the posterior's mass on others.

use kibitz_game::{Doubt, Game, Ply, Reason, Start, Variation, sans};
use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Move, Position, Role};

use super::beam::Beam;
use super::costs::{CLEAN, DOUBTFUL, FIRM, STRAINED, TEMPERATURE};
use super::hypothesis::{Activity, Alternative, Hypothesis};
use super::line::{Line, MAX_ROUTINE_GAP, Origin};
use super::proposals::goes_home;
use super::trace::{Origins, Trace};

/// The most other readings that a doubt names, and the most moves of each.
const MAX_READINGS: usize = 3;
const MAX_READING_PLIES: usize = 6;
/// A game that has left the rules may have been misread wherever another move was conceivable, so
/// its alternatives count as if they were this many times closer.
const LOST_TEMPERATURE: f32 = 1.5;

/// A game may have stopped because its last move was illegal, and no later move confirms that one.
/// So its piece has to fit its square by this much better than any square beside it.
const MAX_ASKEW_OF_LAST: f32 = -CLEAN;

/// What is no hypothesis of the beam, and may yet have happened: how far each is behind the best,
/// and the reason that it gives.
const BAD_FIT: (f32, &str) = (3.5, "the picture does not quite fit");
const NEXT_BAD_FIT: (f32, &str) = (5.0, "the next move does not quite fit");
const UNSEEN_ORDER: (f32, &str) = (4.5, "several moves had no picture between them");
const ASKEW: (f32, &str) = (3.5, "the piece or its square looks wrong");
const HELD: (f32, &str) = (4.0, "it was seen only while a hand was at work");
const TIDYING: (f32, &str) = (2.5, "it may be the first step of setting up again");
const MAY_BE_TURNED: (f32, &str) = (2.5, "the picture may be mirrored, or the board turned");
const GUESSED_PIECE: (f32, &str) = (2.5, Doubt::GUESSED_PIECE);
const LAST_BAD_FIT: (f32, &str) = (3.5, "the board after it does not quite fit");

/// Whether more pictures will come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finality {
    /// They will, so a move that is not yet clear can wait for them.
    Open,
    /// They will not. The last may have been passed over.
    Closed { has_passed_over: bool },
}

/// One way in which a ply may be wrong.
struct Objection {
    gap: f32,
    reason: &'static str,
    /// The moves that replace it, where they can be given.
    reading: Option<Vec<UciMove>>,
}

impl From<(f32, &'static str)> for Objection {
    fn from((gap, reason): (f32, &'static str)) -> Self {
        Self {
            gap,
            reason,
            reading: None,
        }
    }
}

/// The best hypothesis's game. `lost` says why the board is out of step with it, if so.
pub(crate) fn transcribe(beam: &Beam, finality: Finality, lost: Option<String>) -> Game {
    let best = beam.best();
    let line = match finality {
        Finality::Open => firm_part(beam),
        Finality::Closed { .. } => best.game(),
    };
    let is_closed = finality != Finality::Open || best.played.is_some();
    let mut objections = unmodelled(line, is_closed, lost.is_some());
    for alternative in beam.alternatives() {
        let gap = alternative.gap
            / if lost.is_some() {
                LOST_TEMPERATURE
            } else {
                1.0
            };
        object(
            line,
            best,
            &Alternative { gap, ..alternative },
            is_closed,
            None,
            &mut objections,
        );
    }
    if is_closed {
        let last = objections.iter_mut().rev().take(plies_going_home(best));
        last.for_each(|objections| objections.push(TIDYING.into()));
    }
    let mut is_set_up_for_sure = true;
    for alternative in beam.other_setups() {
        is_set_up_for_sure &= alternative.gap >= DOUBTFUL;
        object(
            line,
            best,
            &alternative,
            false,
            Some(MAY_BE_TURNED.1),
            &mut objections,
        );
    }
    let mut comments: Vec<String> = best
        .setup
        .note()
        .filter(|_| is_set_up_for_sure)
        .into_iter()
        .collect();
    if let (Finality::Closed { has_passed_over }, None) = (finality, &lost) {
        let ending = doubts_of_the_end(beam, has_passed_over);
        match objections.last_mut() {
            Some(last) => last.extend(ending),
            None if ending.iter().any(|it| it.gap < DOUBTFUL) => {
                comments.push("unsure: a first move may have been missed".to_owned())
            }
            None => {}
        }
    }
    let guesses = beam.open_start().map(|open| {
        let guesses = open.guesses(&best.setup, line);
        object_to_guesses(line, guesses, open.may_be_sideways, &mut objections);
        guesses
    });
    let plies = line.after(0).into_iter().zip(objections);
    let variation = |tried: &Line| {
        Variation::new(
            tried.shared_len(line),
            tried.ucis_after(tried.shared_len(line)),
        )
    };
    let mut game = Game::new(Start::new(line.cut(0).position().clone()));
    game.plies = plies
        .map(|((legal, origin), objections)| ply(line.uci(legal), origin, objections))
        .collect();
    game.variations = best.all_variations().iter().map(variation).collect();
    (game.comments, game.ending, game.lost) =
        (comments, best.declared.or_else(|| line.ending()), lost);
    if let Some(guesses) = guesses {
        game.note_joined(guesses);
        drop_illegal_readings(&mut game);
    }
    game
}

/// Doubts the moves of a joined game that may be written with the wrong piece or squares.
fn object_to_guesses(
    line: &Line,
    guesses: Bitboard,
    may_be_sideways: bool,
    objections: &mut [Vec<Objection>],
) {
    let (moves, mut origins) = (line.after(0), Origins::after(&[]));
    let has_direction = moves
        .iter()
        .any(|(it, _)| it.role() == Role::Pawn || it.is_castle());
    for (index, ((legal, _), objections)) in moves.iter().zip(objections).enumerate() {
        let trace = Trace::of(*legal);
        // A piece that is taken may be of the wrong side, and then another move was played.
        let taken = legal
            .is_capture()
            .then(|| trace.also_left.unwrap_or(trace.to));
        let is_guess = std::iter::once(trace.from)
            .chain(taken)
            .filter_map(|square| origins.of(square))
            .any(|at| guesses.contains(at));
        // Any wrong piece can make a mate of a check.
        let is_end = guesses.any() && index + 1 == line.len() && line.ending().is_some();
        objections.extend((is_guess || is_end).then(|| GUESSED_PIECE.into()));
        objections.extend((may_be_sideways && !has_direction).then(|| MAY_BE_TURNED.into()));
        origins.play(trace);
    }
}

/// Another reading of a joined game may need another start, and then cannot be offered.
fn drop_illegal_readings(game: &mut Game) {
    for (before, ply) in game.positions().iter().zip(&mut game.plies) {
        if let Some(doubt) = &mut ply.doubt {
            doubt
                .readings
                .retain(|it| sans(before, it.iter().copied()).len() == it.len());
        }
    }
}

/// The best line, less the last moves while they may still turn out to be no moves.
pub(crate) fn firm_part(beam: &Beam) -> &Line {
    let best = beam.best();
    let is_firm = |line: &&Line| {
        let Some((_, origin)) = line.last().filter(|_| best.played.is_none()) else {
            return true;
        };
        let contests = |other: &Hypothesis| {
            other.cost < FIRM && other.game().len() < line.len() && other.game().leads_to(line)
        };
        let has_landed = line.len() < best.line.len() || !origin.is_held;
        origin.vouched || (has_landed && !beam.hypotheses().iter().any(contests))
    };
    best.game().ancestry().find(is_firm).unwrap_or(best.game())
}

/// For each ply, the signs that no hypothesis has it right.
fn unmodelled(line: &Line, is_closed: bool, is_lost: bool) -> Vec<Vec<Objection>> {
    let moves = line.after(0);
    let of_ply = |index: usize| {
        let ((legal, origin), later) = (moves[index], &moves[index + 1..]);
        // A piece that later leaves the square, or is taken on it, was there.
        let moves_on = || {
            later.iter().any(|(next, origin)| {
                origin.misfit < STRAINED
                    && (next.from() == Some(legal.to()) || next.to() == legal.to())
            })
        };
        let is_last = is_closed && later.is_empty();
        let max_askew = if is_last && line.ending().is_none() {
            MAX_ASKEW_OF_LAST
        } else {
            CLEAN
        };
        let signs = [
            (
                origin.together >= if is_lost { 2 } else { MAX_ROUTINE_GAP },
                UNSEEN_ORDER,
            ),
            (origin.misfit >= STRAINED, BAD_FIT),
            (origin.askew > Some(max_askew) && !moves_on(), ASKEW),
            (origin.is_held && is_last, HELD),
            (
                later.first().is_some_and(|(_, next)| next.is_guess()),
                NEXT_BAD_FIT,
            ),
        ];
        signs
            .into_iter()
            .filter(|sign| sign.0)
            .map(|sign| sign.1.into())
            .collect()
    };
    (0..moves.len()).map(of_ply).collect()
}

/// How many of the last plies take a piece home, in a game that is then given up with no result.
fn plies_going_home(best: &Hypothesis) -> usize {
    if best.ending().is_some() || (best.is_at_rest() && !best.has_restarted) {
        return 0;
    }
    let set = best.setup.start.position().board();
    let is_going_home = |line: &&Line| {
        line.last().is_some_and(|(last, _)| {
            // The picture tells whose piece has come home, and hardly which.
            let is_home = |role: Role| goes_home(role.of(!line.position().turn()), last.to(), set);
            !last.is_capture() && !last.is_castle() && Role::ALL.into_iter().any(is_home)
        })
    };
    best.game().ancestry().take_while(is_going_home).count()
}

/// Adds an alternative to the plies in which it differs. If it only goes further than a game that is
/// closed, or ends it otherwise, that counts against the last ply.
fn object(
    line: &Line,
    best: &Hypothesis,
    other: &Alternative,
    is_closed: bool,
    reason: Option<&'static str>,
    objections: &mut [Vec<Objection>],
) {
    let (fork, gap) = (other.line.shared_len(line), other.gap);
    let (own, theirs) = (line.after(fork), other.line.after(fork));
    let is_same = |a: &(Move, Origin), b: &(Move, Origin)| line.uci(a.0) == line.uci(b.0);
    let (own, mut theirs) = (
        &own[..own.len().min(other.rejoins_at.saturating_sub(fork))],
        &theirs[..],
    );
    // Where one of the two has more moves, those that they end with are still the same.
    let is_shifted = other.line.len() != other.rejoins_at && fork + own.len() == other.rejoins_at;
    let alike = own
        .iter()
        .rev()
        .zip(theirs.iter().rev())
        .take_while(|(a, b)| is_shifted && is_same(a, b))
        .count();
    let alike = alike.min(own.len().saturating_sub(1));
    theirs = &theirs[..theirs.len() - alike];
    let own = &own[..own.len() - alike];
    let differing: Vec<usize> = (0..own.len())
        .filter(|&at| theirs.get(at).is_none_or(|other| !is_same(other, &own[at])))
        .collect();
    if differing.is_empty() && fork == line.len() && is_closed && other.rejoins_at == fork {
        if let Some(last) = objections.last_mut() {
            if !theirs.is_empty() {
                let reading = Some(other.line.ucis_after(fork - 1));
                last.push(Objection {
                    gap,
                    reason: "another move may have followed it",
                    reading,
                });
            } else if other.declared != best.declared
                && best
                    .declared
                    .is_none_or(|end| end.reason == Reason::KingsInCentre)
            {
                last.push((gap, "the result is hard to tell").into());
            }
        }
        return;
    }
    for &at in &differing {
        let (legal, origin) = own[at];
        let is_promotion = theirs.get(at).is_some_and(|(other, _)| {
            (other.from(), other.to()) == (legal.from(), legal.to()) && other.is_promotion()
        });
        let is_setup = reason.is_some();
        let reason = reason.unwrap_or(match () {
            () if is_promotion => "the promoted piece is hard to tell",
            () if origin.together > 1 => UNSEEN_ORDER.1,
            () => "another reading fits almost as well",
        });
        let reading = (at == 0).then(|| {
            let plies = if theirs.len() == own.len() {
                differing[differing.len() - 1] + 1
            } else {
                theirs.len()
            };
            other
                .line
                .ucis_after(fork)
                .into_iter()
                .take(if is_setup {
                    1
                } else {
                    plies.min(MAX_READING_PLIES)
                })
                .collect()
        });
        objections[fork + at].push(Objection {
            gap,
            reason,
            reading,
        });
    }
}

/// What may have happened after the last move of a game that seems to be in step.
fn doubts_of_the_end(beam: &Beam, has_passed_over: bool) -> Vec<Objection> {
    let best = beam.best();
    if best.ending().is_some() || best.played.is_some() {
        return Vec::new();
    }
    let is_illegal =
        |it: &&Hypothesis| it.loss.is_some() || (!best.is_cleared() && it.out_of_step().is_some());
    let illegal = beam.hypotheses().iter().find(is_illegal);
    let first_move = beam
        .alternatives()
        .filter(|it| best.line.len() == 0 && it.line.len() > 0);
    let fits_badly = has_passed_over
        || (best.misfit >= STRAINED && !matches!(best.activity, Activity::Clearing));
    let objections = illegal
        .map(|it| (it.cost, "an illegal move may have followed it"))
        .into_iter();
    objections
        .chain(first_move.map(|it| (it.gap, "")))
        .chain(fits_badly.then_some(LAST_BAD_FIT))
        .map(Objection::from)
        .collect()
}

fn ply(uci: UciMove, origin: Origin, mut objections: Vec<Objection>) -> Ply {
    let mut ply = Ply::new(uci);
    ply.at = origin.at;
    if origin.vouched {
        return ply;
    }
    // The best of those with the same move stands for them all, as the best hypothesis does for its own.
    objections.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    let mut distinct: Vec<Objection> = Vec::new();
    for objection in objections {
        let first = |it: &Objection| {
            it.reading
                .as_ref()
                .map(|moves| moves.first().copied())
                .ok_or(it.reason)
        };
        if distinct
            .iter()
            .all(|other| first(other) != first(&objection))
        {
            distinct.push(objection);
        }
    }
    let odds_against: f32 = distinct
        .iter()
        .map(|it| (-it.gap / TEMPERATURE).exp())
        .sum();
    ply.confidence = 1.0 / (1.0 + odds_against);
    distinct.retain(|it| it.gap < DOUBTFUL);
    let reason = distinct.first().map(|strongest| strongest.reason);
    let readings = distinct
        .into_iter()
        .filter_map(|it| it.reading)
        .take(MAX_READINGS);
    ply.doubt = reason.map(|reason| Doubt::new(reason, readings.collect()));
    ply
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Square, uci::UciMove};

    use super::*;

    #[test]
    fn a_move_is_doubted_if_the_piece_that_moves_or_is_taken_is_a_guess() {
        let mut line = Line::new(Chess::default());
        for uci in ["e2e4", "d7d5", "e4d5", "g8f6", "b1c3", "e7e5", "d5e6"] {
            let legal = uci.parse::<UciMove>().unwrap().to_move(line.position());
            line = line.then(legal.unwrap(), Origin::default());
        }
        let doubted = |guess: Square| {
            let mut objections = Vec::from_iter((0..line.len()).map(|_| Vec::new()));
            object_to_guesses(&line, guess.into(), false, &mut objections);
            Vec::from_iter((0..line.len()).filter(|ply| !objections[*ply].is_empty()))
        };
        assert_eq!(doubted(Square::D7), [1, 2]);
        assert_eq!(doubted(Square::E7), [5, 6]);
        assert_eq!(doubted(Square::G8), [3]);
    }
}
