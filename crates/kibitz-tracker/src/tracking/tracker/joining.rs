//! Joining a game in progress, and going on after a gap.
//!
//! While no game explains the board, its first clear picture is scanned and followed in the
//! background. That becomes a game once somebody has played on it.

use std::num::NonZeroU32;

use shakmaty::{Board, Color, Position, Square};

use super::Tracker;
use crate::decoder::{CLEAN, DOUBTFUL, MAX_RESTING_ARM, OpenStart, Prior, STRAINED, Setup};
use crate::orientation::Orientation;
use crate::placement::{PlacementScorer, differing_sides};
use crate::tracking::TrackerEvent;
use crate::tracking::follower::{Follower, Gap, Outcome};
use crate::tracking::scan::{Reading, Sighting};
use crate::tracking::setup::{Beginning, in_front, is_same_board};
use crate::vision::{Comparison, Grid, ImageScorer, Probes, Turns};
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{Game, Start};

/// The plies that show that somebody plays. After a result it takes more, since players analyse.
const PLIES_OF_PLAY: usize = 2;
const PLIES_OF_PLAY_AFTER_A_RESULT: usize = 4;
/// Seconds between checks that a video's board is still, and between scans of it.
const CHECK_INTERVAL: f64 = 0.3;
const SCAN_INTERVAL: f64 = 1.5;
/// The share of a board's probes that change when a piece is moved, at the least.
const MIN_CHANGE: f32 = 0.004;
/// A hand at work changes more than this share from one check to the next.
const MAX_CHANGE_WHEN_STILL: f32 = 0.02;
/// A board that is never still is scanned after so many seconds all the same: the camera may shake.
const MAX_WAIT_FOR_STILLNESS: f64 = 2.0;
/// A position is of another game if that makes it this much likelier.
const OTHER_GAME: f32 = 10.0;
/// What the colours that were learnt from the picture count for against the recogniser.
const COLOUR_WEIGHT: f32 = 0.4;
const MAX_COLOUR_COST: f32 = 8.0;
/// The plies at which a game's pictures are kept, to recognise its set by.
const PLIES_TO_LEARN_AT: [usize; 3] = [2, 14, 30];

#[derive(Default)]
pub(super) struct Joining {
    candidate: Option<Candidate>,
    /// The board at the last check and at the last scan, each with its stamp.
    checked: Option<(Probes, f64)>,
    scanned: Option<(Probes, f64)>,
    still_at: f64,
    /// The board when it last passed for a start, and the recogniser saw another position.
    refuted: Option<Probes>,
    /// Whether a person has closed a game, so that only the starting position begins another.
    pub awaits_start: bool,
    /// How many of the current game's pictures have been kept.
    pictures_kept: usize,
}

struct Candidate {
    beginning: Beginning,
    /// Whether it is the last game going on, and no other.
    follows_gap: bool,
}

impl Joining {
    pub fn follower(&mut self) -> Option<&mut Follower> {
        Some(&mut self.candidate.as_mut()?.beginning.follower)
    }

    /// The pieces that the last scan was sure of, by the grid that it chose, while none has moved.
    pub fn recognised(&self) -> Option<(&Board, Grid)> {
        let follower = &self.candidate.as_ref()?.beginning.follower;
        let is_unmoved = follower.is_in_step() && follower.beam.best().line.len() == 0;
        is_unmoved.then(|| (&follower.joined.first_sight, follower.observer.grid()))
    }
}

impl Tracker {
    /// Takes a frame after the current game has.
    pub(super) fn join(&mut self, frame: &Frame) -> Option<Vec<TrackerEvent>> {
        let is_explained = |it: &Follower| it.is_in_step() && !it.is_out_of_sight();
        if self.current().is_some_and(is_explained) {
            (self.joining.candidate, self.joining.scanned) = (None, None);
            return None;
        }
        if let Some(follower) = self.joining.follower() {
            let outcome = follower.see(frame, self.options.finder);
            if outcome == Outcome::Explained && follower.shows_position_clearly() {
                follower.look_again(frame, &self.known_set);
            }
            let is_lost = follower.lost().is_some() || follower.is_out_of_sight();
            if !is_lost && (follower.is_playing() || follower.account().is_followed()) {
                return self.begin_joined(false);
            }
        }
        if self.is_astray()
            && let Some((grid, turns)) = self.board_to_scan(frame)
            && let Some(candidate) = self.candidate(frame, &grid, turns)
        {
            self.joining.candidate = Some(candidate);
        }
        None
    }

    /// Whether a picture that is about the start shows a game in progress. From a low view, rough
    /// outlines cannot tell the two apart.
    pub(super) fn is_in_progress(&mut self, frame: &Frame, beginning: &Beginning) -> bool {
        let (follower, best) = (&beginning.follower, beginning.follower.beam.best());
        if (beginning.misfit == 0.0 && !beginning.is_late) || !follower.start().is_usual() {
            return false;
        }
        let grid = follower.observer.grid();
        let probes = Probes::of_board(&frame.picture, &grid);
        let is_same = |old: &Probes| probes.changed_fraction(old) < MAX_CHANGE_WHEN_STILL;
        let sees_other = || {
            let seen = Sighting::new(&frame.picture, &grid, &Default::default(), false);
            seen.refutes(&best.setup.orientation.board(&best.shown))
        };
        let is_refuted = self.joining.refuted.as_ref().is_some_and(is_same) || sees_other();
        self.joining.refuted = is_refuted.then_some(probes);
        is_refuted
    }

    /// Whether the board may show a game in progress that nothing follows.
    fn is_astray(&self) -> bool {
        let Some(current) = self.current() else {
            let may_join = self.options.start.is_usual() || !self.followers.is_empty();
            return may_join && !self.joining.awaits_start && !self.seems_to_resume();
        };
        let account = current.account();
        // An illegal move that leaves a legal position gets its sequel with no scan.
        let has_sequel =
            !current.is_joined() && account.excursion().is_some_and(|it| it.resumed.is_some());
        let is_unread = !account.is_followed() || (current.lost().is_some() && !has_sequel);
        let is_new_game = self
            .next
            .as_ref()
            .is_some_and(|(next, _)| next.follower.is_playing());
        !is_new_game && (current.is_out_of_sight() || (is_unread && !account.is_tidied()))
    }

    /// The board, if it is still and has changed since it was last scanned.
    fn board_to_scan(&mut self, frame: &Frame) -> Option<(Grid, Turns)> {
        let is_photo = frame.kind == FrameKind::Photo;
        let is_due = |last: &Option<(Probes, f64)>, interval: f64| {
            is_photo
                || last
                    .as_ref()
                    .is_none_or(|last| frame.at - last.1 >= interval)
        };
        let joining = &self.joining;
        (is_due(&joining.checked, CHECK_INTERVAL) && is_due(&joining.scanned, SCAN_INTERVAL))
            .then_some(())?;
        let (grid, turns) = match self.current() {
            Some(current) if !current.is_out_of_sight() => (current.grid(), Turns::Any),
            Some(current) => {
                let others = &current.observer.neighbours;
                let is_own = |it: &&Grid| others.iter().all(|other| !is_same_board(it, other));
                (*in_front(&self.found_boards).find(is_own)?, Turns::Any)
            }
            None if self.options.corners.is_some() && self.followers.is_empty() => {
                (self.idle_board?, Turns::AsGiven)
            }
            None => (self.idle_board?, Turns::Any),
        };
        // A game that has the board in sight already knows whether it is still.
        let in_sight = self.current().filter(|it| !it.is_out_of_sight());
        let is_seen_still = in_sight.is_some_and(|it| it.observer.is_still());
        let (probes, joining) = (Probes::of_board(&frame.picture, &grid), &mut self.joining);
        let change = |old: &(Probes, f64)| probes.changed_fraction(&old.0);
        // A recording may begin a moment before a move, so its first frame is worth a try.
        let is_first = self.followers.is_empty() && joining.checked.is_none();
        let was_checked = joining.checked.replace((probes.clone(), frame.at));
        let is_resumed = was_checked
            .as_ref()
            .is_none_or(|old| frame.at - old.1 > SCAN_INTERVAL);
        if is_resumed {
            joining.still_at = frame.at;
        }
        let is_still = is_seen_still
            || was_checked.is_some_and(|old| change(&old) < MAX_CHANGE_WHEN_STILL)
            || frame.at - joining.still_at > MAX_WAIT_FOR_STILLNESS;
        let is_new = joining
            .scanned
            .as_ref()
            .is_none_or(|old| change(old) > MIN_CHANGE);
        if is_still {
            joining.still_at = frame.at;
        }
        (is_photo || ((is_still || is_first) && is_new)).then(|| {
            joining.scanned = Some((probes, frame.at));
            (grid, turns)
        })
    }

    fn candidate(&self, frame: &Frame, grid: &Grid, turns: Turns) -> Option<Candidate> {
        let last = self.followers.last();
        let is_swapped =
            last.is_some_and(|it| it.beam.best().setup.orientation.has_colours_swapped);
        let white_is_darker = self.options.white_is_darker != is_swapped;
        let seen = Sighting::new(
            &frame.picture,
            grid,
            &self.known_set.examples(),
            white_is_darker,
        );
        (seen.covered().count() <= MAX_RESTING_ARM / 2).then_some(())?;
        let mut reading = seen.read(turns, &Prior::of_any_game(seen.pieces()))?;
        let is_unfinished = |game: &&Game| game.ending.is_none() && !game.plies.is_empty();
        let is_before = |game: &&Game| {
            let reachable = Prior::reachable_from(game.position().board(), seen.pieces());
            seen.read(turns, &reachable)
                .is_some_and(|it| it.cost < reading.cost + OTHER_GAME)
        };
        let earlier = self.games.last().or(self.offered_game());
        let earlier = earlier.filter(is_unfinished).filter(is_before);
        let (follows_gap, before) = (
            earlier.is_some(),
            earlier.map(Game::position).unwrap_or_default(),
        );
        // A guess must not limit what can follow it.
        if earlier.is_some_and(|game| game.guessed_squares().unwrap_or_default().is_empty()) {
            reading = seen.read(turns, &Prior::after_gap(before.board(), seen.pieces()))?;
            reading.open.castling_rights = before.castles().castling_rights();
        }
        reading.is_position.then_some(())?;
        let moved = moves_between(before.board(), reading.setup.start.position().board());
        reading.open.fullmoves = NonZeroU32::saturating_add(before.fullmoves(), moved);
        let beginning = learnt(frame, reading)?;
        let others = self
            .followers
            .last()
            .map_or(&self.found_boards, |it| &it.observer.neighbours);
        Some(Candidate {
            beginning: beginning.among(others),
            follows_gap,
        })
    }

    /// Makes the candidate a game, if somebody has played on it.
    pub(super) fn begin_joined(&mut self, is_last_frame: bool) -> Option<Vec<TrackerEvent>> {
        let has_result = self.games.last().is_some_and(|game| game.ending.is_some());
        let Candidate {
            mut beginning,
            follows_gap,
        } = self.joining.candidate.take_if(|it| {
            let needed = match (is_last_frame && it.follows_gap, has_result) {
                (true, _) => 1,
                (false, true) => PLIES_OF_PLAY_AFTER_A_RESULT,
                (false, false) => PLIES_OF_PLAY,
            };
            plies_of_play(&it.beginning.follower, is_last_frame) >= needed
        })?;
        let mut events = self.give_up_resuming().unwrap_or_default();
        let is_open = self.current().is_some();
        if let Some(last) = self.followers.last_mut().filter(|_| is_open || follows_gap) {
            let illegal_move = last.lost().filter(|it| it.starts_with("illegal move"));
            let reason = illegal_move.unwrap_or_else(|| Gap::REASON.to_owned());
            if follows_gap || has_result || !last.has_begun() {
                let reason = follows_gap.then_some(reason);
                last.gap = Some(Gap { reason });
            } else {
                last.beam.note_loss("the board went on to another game");
            }
            last.is_succeeded = true;
            events.extend(self.report(self.followers.len(), false));
        }
        beginning.is_continuation = follows_gap;
        events.extend(self.begin(beginning));
        Some(events)
    }

    /// Keeps a few of a game's sure pictures. The frame must be the one that was read last.
    pub(super) fn learn_set(&mut self, frame: &Frame) -> Option<()> {
        let follower = self.followers.last()?;
        let (best, game) = (follower.beam.best(), self.games.last()?);
        let is_due = best.line.len() >= *PLIES_TO_LEARN_AT.get(self.joining.pictures_kept)?;
        let is_sure = best.played.is_none()
            && best.misfit <= CLEAN
            && best.line.promoted().is_empty()
            && game
                .guessed_squares()
                .is_none_or(|guesses| guesses.is_empty())
            && game.plies.last().is_some_and(|last| last.doubt.is_none());
        let latest = follower.archive.get(follower.archive.latest())?;
        (is_due && is_sure && latest.hand.is_empty()).then(|| {
            let shows = best.setup.orientation.board(best.line.position().board());
            let grid = follower.observer.grid();
            self.known_set
                .add(&frame.picture, &grid, &latest.evidence, &shows);
            self.joining.pictures_kept += 1;
            self.has_learnt = true;
        })
    }
}

/// About how many moves lie between two placements. A capture hides a move of the piece taken.
fn moves_between(earlier: &Board, later: &Board) -> u32 {
    let arrivals = |side| (later.by_color(side) & !earlier.by_color(side)).count() as u32;
    let taken = earlier
        .occupied()
        .count()
        .saturating_sub(later.occupied().count());
    arrivals(Color::White).max(arrivals(Color::Black)) + taken as u32
}

/// Learns the board from a reading. The colours that it learns may show a piece that the recogniser
/// has missed or made up, and then the board is learnt once more.
fn learnt(frame: &Frame, reading: Reading) -> Option<Beginning> {
    let Reading { grid, mut open, .. } = reading;
    let solved = |open: &OpenStart| open.solve(&[], Orientation::default());
    let learn = |setup: &Setup| {
        let start = Start::new(setup.start.position().clone());
        Beginning::new(frame, &grid, &start, Turns::AsGiven, true)
    };
    let first = solved(&open)?;
    let (mut beginning, board) = (learn(&first)?, first.start.placement());
    let comparison = Comparison::alone(&beginning.follower.archive.first()?.evidence);
    let mut scorer = ImageScorer::new(comparison, &board);
    for square in Square::ALL {
        let role = board.role_at(square).unwrap_or(shakmaty::Role::Pawn);
        let sides = [None, Some(Color::White), Some(Color::Black)];
        let gains = sides.map(|side| scorer.gain_of(square, side.map(|side| role.of(side))));
        let best = gains.into_iter().fold(f32::MIN, f32::max);
        open.add_occupancy(square, |side| {
            let gain = gains[side.map_or(0, |side| side.fold_wb(1, 2))];
            (COLOUR_WEIGHT * (best - gain)).min(MAX_COLOUR_COST)
        });
    }
    let setup = solved(&open)?;
    if differing_sides(&board, setup.start.position().board()).any() {
        beginning = learn(&setup)?;
    }
    beginning.follower.open_start(open, &setup);
    beginning.is_set_up().then_some(beginning)
}

/// How many of a candidate's plies are signs of play: each seen well and by itself, and none a piece
/// that goes home, as when two people set up the board.
fn plies_of_play(follower: &Follower, is_last_frame: bool) -> usize {
    let best = follower.beam.best();
    let is_contested = follower.beam.hypotheses().iter().any(|other| {
        other.cost < DOUBTFUL / 2.0 && (other.is_tidied() || other.excursion().is_some())
    });
    if !follower.is_in_step() || best.played.is_some() || (is_contested && !is_last_frame) {
        return 0;
    }
    let mut plies = best.line.certain_part().after(0);
    plies.dedup_by_key(|(_, origin)| origin.picture);
    let (home, mut side) = (Board::default(), !best.setup.start.position().turn());
    plies.retain(|(legal, origin)| {
        side = !side;
        let goes_home =
            !legal.is_castle() && home.piece_at(legal.to()) == Some(legal.role().of(side));
        origin.misfit < STRAINED && (!goes_home || is_last_frame)
    });
    plies.len()
}
