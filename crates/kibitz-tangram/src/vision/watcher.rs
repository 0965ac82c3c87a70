//! Tracks a table over time, so that a hand passing over it changes nothing.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::detection::{Detection, see_with_sizes};
use super::field::Field;
use super::figure::Figure;
use super::matching::{Method, Odds};
use super::piece::{Piece, corner_error, lacking};
use super::polygon::least_by;
use kibitz_capture::{Frame, FrameKind, Picture};

/// How long a piece must be seen in a new place before it is confirmed, in seconds.
const ARRIVING_SECONDS: f64 = 0.15;

/// How long a piece must be seen slightly displaced to count as slid, and not as misread because of
/// a finger.
const SLIDING_SECONDS: f64 = 0.25;

/// A piece that has been followed for this long was not just being carried past.
const RESTING_SECONDS: f64 = 1.5;

/// How long the bare table must show in a piece's place before the piece counts as gone.
const LEAVING_SECONDS: f64 = 0.6;

/// How long an occluded piece is remembered.
const HIDDEN_SECONDS: f64 = 15.0;

/// How long another figure must lead before it is named.
const LEADING_SECONDS: f64 = 0.4;

/// The time constant for smoothing the probabilities and a resting piece's place.
const SMOOTHING_SECONDS: f64 = 0.25;

/// A piece that is seen within so many units of where it was is the same piece.
const SAME_PIECE: f32 = 0.6;

/// A piece that is seen further off than this, in units, has been moved. Less is jitter.
const MOVED: f32 = 0.15;

/// What is known of one side.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    /// The pieces, with those that are hidden for now.
    pub sight: Detection,
    /// The probability of each figure.
    pub odds: Odds,
    /// The figure that is being made.
    pub figure: Option<usize>,
    /// How many times a piece has come, gone or moved.
    pub changes: u64,
}

/// Reads the frames of one source in order. The same frames give the same readings.
pub struct Watcher {
    field: Field,
    figures: Arc<[Figure]>,
    sides: Vec<SideTracker>,
    /// The stamp and the width of the last frame.
    last: Option<(f64, usize)>,
}

#[derive(Clone, Default)]
struct SideTracker {
    reading: Reading,
    tracks: Vec<PieceTrack>,
    /// When the figure that is named last led.
    led_at: f64,
}

#[derive(Clone)]
struct PieceTrack {
    piece: Piece,
    first_seen: f64,
    last_seen: f64,
    /// When its place last showed something other than the table.
    last_covered: f64,
    /// When it was last seen where it is thought to be.
    last_still: f64,
}

impl PieceTrack {
    fn is_confirmed(&self) -> bool {
        self.last_seen - self.first_seen >= ARRIVING_SECONDS
    }
}

impl Watcher {
    /// A watcher that has seen nothing.
    pub fn new(field: Field, figures: Arc<[Figure]>) -> Self {
        Self {
            sides: vec![SideTracker::default(); field.sides.len()],
            field,
            figures,
            last: None,
        }
    }

    /// What is on each of the field's sides now. A photo is read by itself.
    pub fn look(&mut self, frame: &Frame) -> Vec<Reading> {
        let width = frame.picture.width();
        let before = self.last.replace((frame.at, width));
        let before = before.filter(|last| frame.kind == FrameKind::Video && last.1 == width);
        let usual = |side: &SideTracker| before.and(side.reading.sight.unit());
        let units: Vec<_> = self.sides.iter().map(usual).collect();
        let sights = see_with_sizes(&frame.picture, &self.field, &units);
        for (side, sight) in self.sides.iter_mut().zip(sights) {
            let share = before.map_or(1.0, |(at, _)| {
                -((at - frame.at) / SMOOTHING_SECONDS).exp_m1()
            });
            match before {
                Some((before, _)) => side.follow(sight, frame, before, share as f32),
                None => side.begin(sight, frame.at),
            }
            let odds = Odds::of(&side.reading.sight.pieces, &self.figures, Method::Combined);
            side.weigh(&odds, frame.at, share as f32, before.is_none());
        }
        self.sides.iter().map(|side| side.reading.clone()).collect()
    }
}

impl SideTracker {
    fn begin(&mut self, sight: Detection, now: f64) {
        let track = |&piece| PieceTrack {
            piece,
            first_seen: f64::NEG_INFINITY,
            last_seen: now,
            last_covered: now,
            last_still: now,
        };
        self.tracks = sight.pieces.iter().map(track).collect();
        self.reading.sight = sight;
        self.reading.changes += 1;
    }

    fn follow(&mut self, sight: Detection, frame: &Frame, before: f64, share: f32) {
        let (picture, now) = (&*frame.picture, frame.at);
        let mut has_changed = false;
        for piece in self.adopt(&sight, share) {
            let error =
                |track: &PieceTrack| corner_error(&track.piece.corners(), &piece.corners()).0;
            let alike = self
                .tracks
                .iter_mut()
                .filter(|track| track.piece.shape == piece.shape && track.last_seen < now);
            match least_by(alike, |track| error(track)).filter(|track| error(track) < SAME_PIECE) {
                Some(track) => {
                    if error(track) <= MOVED {
                        track.piece = track.piece.towards(&piece, share);
                        track.last_still = now;
                    } else if track.last_seen < before {
                        // When it comes out from under a hand, its first detections may be
                        // inaccurate.
                        track.last_still = now;
                    } else if now - track.last_still >= SLIDING_SECONDS {
                        has_changed |= track.is_confirmed();
                        track.piece = piece;
                    }
                    (track.last_seen, track.last_covered) = (now, now);
                }
                None => self.tracks.push(PieceTrack {
                    piece,
                    first_seen: now,
                    last_seen: now,
                    last_covered: now,
                    last_still: now,
                }),
            }
        }
        self.forget(picture, now);
        let believed = self.tracks.iter().filter(|track| track.is_confirmed());
        let mut pieces: Vec<Piece> = believed.map(|track| track.piece).collect();
        pieces.sort_by_key(|piece| piece.shape);
        let before = std::mem::replace(&mut self.reading.sight.pieces, pieces);
        let has_arrived = |piece: &Piece| {
            let is_it = |old: &Piece| old.centre.distance(piece.centre) < SAME_PIECE;
            !before.iter().any(is_it)
        };
        has_changed |= self.reading.sight.pieces.iter().any(has_arrived);
        self.reading.changes += u64::from(has_changed);
    }

    /// Updates the size and the table's colour from a detection that is at least as good as the
    /// remembered one, and returns its pieces in the resulting units.
    fn adopt(&mut self, sight: &Detection, share: f32) -> Vec<Piece> {
        let known = &mut self.reading.sight;
        if !sight.pieces.is_empty() && sight.pieces.len() >= known.pieces.len() {
            let (old, new) = (known.picture_from_table, sight.picture_from_table);
            let share = if known.pieces.is_empty() { 1.0 } else { share };
            let matrix = old.matrix2 * (1.0 - share) + new.matrix2 * share;
            // Scale about the pieces' centre, so that they do not drift.
            let centres = known.pieces.iter().map(|piece| piece.centre);
            let middle = centres.sum::<Vec2>() / known.pieces.len().max(1) as f32;
            let shift = old.transform_point2(middle) - matrix * middle;
            known.picture_from_table = Affine2::from_mat2_translation(matrix, shift);
            known.ground = known.ground.lerp(sight.ground, share);
            let change = known.picture_from_table.inverse() * old;
            for piece in self
                .tracks
                .iter_mut()
                .map(|t| &mut t.piece)
                .chain(&mut known.pieces)
            {
                piece.centre = change.transform_point2(piece.centre);
            }
        }
        let change = known.picture_from_table.inverse() * sight.picture_from_table;
        // Something of another size is no piece of this set.
        let is_same_size = (0.7..1.4).contains(&change.matrix2.determinant());
        let convert = |piece: &Piece| Piece {
            centre: change.transform_point2(piece.centre),
            ..*piece
        };
        sight
            .pieces
            .iter()
            .filter(|_| is_same_size)
            .map(convert)
            .collect()
    }

    /// Drops the pieces that are gone, that have turned up elsewhere, or that others have replaced.
    fn forget(&mut self, picture: &Picture, now: f64) {
        let mut surest_first: Vec<_> = self.tracks.drain(..).enumerate().collect();
        // Of two identical hidden pieces, prefer one that lay still to one that was briefly seen
        // moving.
        let rank = |track: &PieceTrack| {
            let has_rested = track.last_seen - track.first_seen >= RESTING_SECONDS;
            (
                track.last_seen == now,
                has_rested,
                (track.last_seen * 1000.0) as i64,
            )
        };
        surest_first.sort_by_key(|(_, track)| std::cmp::Reverse(rank(track)));
        let mut kept: Vec<(usize, PieceTrack)> = Vec::new();
        for (age, mut track) in surest_first {
            if track.last_seen < now && !self.reading.sight.is_bare(&track.piece, picture) {
                track.last_covered = now;
            }
            let believed = || {
                kept.iter()
                    .filter(|(_, t)| t.is_confirmed())
                    .map(|(_, t)| t.piece)
            };
            let is_under =
                |other: Piece| other.corners().overlap(&track.piece.corners()) > SAME_PIECE / 2.0;
            let stays = if !track.is_confirmed() {
                track.last_seen == now
            } else {
                now - track.last_covered < LEAVING_SECONDS
                    && now - track.last_seen < HIDDEN_SECONDS
                    && lacking(track.piece.shape, believed().map(|piece| piece.shape)) > 0
                    && (track.last_seen == now || !believed().any(is_under))
            };
            if stays {
                kept.push((age, track));
            }
        }
        // Identical pieces keep their order, so that ties are decided the same way in each frame.
        kept.sort_by_key(|(age, _)| *age);
        self.tracks.extend(kept.into_iter().map(|(_, track)| track));
    }

    fn weigh(&mut self, odds: &Odds, now: f64, share: f32, is_first: bool) {
        let reading = &mut self.reading;
        reading.odds.0.resize(odds.0.len(), 0.0);
        for (shown, seen) in reading.odds.0.iter_mut().zip(&odds.0) {
            *shown += (seen - *shown) * share;
        }
        let leader = reading.odds.likeliest();
        if is_first || leader == reading.figure || now - self.led_at >= LEADING_SECONDS {
            (reading.figure, self.led_at) = (leader, now);
        }
    }
}
