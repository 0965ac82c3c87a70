//! Several boards in one picture: finding them all, telling them apart after a bump, and cutting
//! a picture for each in which no other board shows.

mod association;
mod crop;
mod order;
mod search;
mod thumbnail;

use self::crop::Crop;
pub use self::order::reading_order;
use self::thumbnail::BoardThumbnail;
use super::{Corners, Finder, Grid, ImagePoint};
use kibitz_capture::{Frame, FrameKind, Picture};

/// A board is still in its place if it is at least this similar to its picture at the last search.
/// A whole game of moves stays above it, and a shift of a third of a square falls below.
const MIN_SIMILARITY_IN_PLACE: f32 = 0.5;
/// Below this similarity to the previous frame, all of a board's pieces have changed at once.
const SUDDEN_CHANGE: f32 = 0.5;
/// Seconds between searches while the camera may have moved.
const SHAKEN_INTERVAL: f64 = 0.29;
/// After this many seconds without finding any board, the search is left to the trackers.
const MAX_SHAKE_SECONDS: f64 = 2.0;
/// The seconds between searches for a missing board double from the first to the second, so that a
/// board that was packed away costs little.
const FIRST_INTERVAL: f64 = 0.5;
const MAX_INTERVAL: f64 = 4.0;

/// A board that has been seen, or that is expected.
struct TrackedBoard {
    grid: Grid,
    /// Which of the overview's pictures shows it. A board beyond those wanted has none.
    part: Option<usize>,
    crop: Crop,
    /// Whether the user gave its corners, so that its part is never given to another board.
    is_given: bool,
    /// How it looked when it was last found, and when it was last in its place.
    thumbnails: Option<[BoardThumbnail; 2]>,
    is_in_place: bool,
}

impl TrackedBoard {
    fn new(grid: Grid, part: Option<usize>) -> Self {
        Self {
            grid,
            part,
            crop: Crop::round(&grid),
            is_given: false,
            thumbnails: None,
            is_in_place: false,
        }
    }

    fn settle(&mut self, picture: &Picture, grid: Grid) {
        if self.thumbnails.is_some() || self.is_given {
            self.crop.follow(&grid)
        } else {
            self.crop = Crop::round(&grid)
        }
        let look = BoardThumbnail::of(picture, &grid);
        (self.grid, self.is_in_place) = (grid, true);
        self.thumbnails = Some([look.clone(), look]);
    }
}

/// What is known of one of a picture's boards beforehand.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Expected {
    #[default]
    Anywhere,
    /// It was here in an earlier run.
    Remembered(Corners),
    /// The user says that it is here.
    Given(Corners),
}

/// Follows the boards that one camera sees. It is deterministic: the same frames give the same
/// pictures.
pub struct Overview {
    wanted: usize,
    finder: Finder,
    places: Vec<TrackedBoard>,
    /// Since when the camera may have moved, and which places held their boards until then.
    shaken: Option<(f64, Vec<usize>)>,
    /// Whether a board has left its place since the last search. If a row of boards has moved by
    /// one board, only the last place may show it.
    has_lost_one: bool,
    last_search: f64,
    interval: f64,
}

impl Overview {
    pub fn new(boards: &[Expected], finder: Finder) -> Self {
        let place = |(part, expected): (usize, &Expected)| match *expected {
            Expected::Anywhere => None,
            Expected::Remembered(corners) | Expected::Given(corners) => Some(TrackedBoard {
                is_given: matches!(expected, Expected::Given(_)),
                ..TrackedBoard::new(Grid::from_corners(corners), Some(part))
            }),
        };
        Self {
            wanted: boards.len(),
            finder,
            places: boards.iter().enumerate().filter_map(place).collect(),
            shaken: None,
            has_lost_one: false,
            last_search: f64::NEG_INFINITY,
            interval: FIRST_INTERVAL,
        }
    }

    /// Where [`Expected::Given`] corners lie in their board's own picture.
    pub fn corners_in_part(corners: Corners) -> Corners {
        let origin = Crop::round(&Grid::from_corners(corners)).origin();
        let moved = |point: ImagePoint| ImagePoint::from_vector(point.vector() - origin);
        Corners::new(corners.points().map(moved)).unwrap_or(corners)
    }

    /// Where each board was last seen in the whole picture.
    pub fn corners(&self) -> Vec<Option<Corners>> {
        let corners = |part| self.place_of(part)?.grid.corners().ok();
        (0..self.wanted).map(corners).collect()
    }

    /// Takes the next frame, and gives a picture of each board that has ever been found.
    pub fn see(&mut self, frame: &Frame) -> Vec<Option<Picture>> {
        let picture = &*frame.picture;
        self.check(frame);
        let in_place = |place: &&TrackedBoard| place.part.is_some() && place.is_in_place;
        let is_missing = self.places.iter().filter(in_place).count() < self.wanted;
        let since_search = frame.at - self.last_search;
        let is_doubted = |(since, _): &(f64, _)| frame.at - since < MAX_SHAKE_SECONDS;
        let is_due = match &self.shaken {
            _ if since_search.is_infinite() => true,
            _ if frame.kind == FrameKind::Photo => {
                self.shaken.is_some() || self.has_lost_one || is_missing
            }
            Some(shaken) if is_doubted(shaken) => since_search >= SHAKEN_INTERVAL,
            Some(_) => since_search >= FIRST_INTERVAL,
            None if self.has_lost_one => since_search >= SHAKEN_INTERVAL,
            None => is_missing && since_search >= self.interval,
        };
        if is_due {
            self.search(frame);
        }
        let is_blank =
            frame.kind == FrameKind::Video && self.shaken.as_ref().is_some_and(is_doubted);
        let cut = |part| {
            let own = self.place_of(part)?;
            let others = self.places.iter().filter(|other| other.part != Some(part));
            if is_blank {
                own.crop.blank(picture)
            } else {
                own.crop
                    .cut(picture, &own.grid, others.map(|other| &other.grid))
            }
        };
        (0..self.wanted).map(cut).collect()
    }

    fn place_of(&self, part: usize) -> Option<&TrackedBoard> {
        let is_it = |place: &&TrackedBoard| place.part == Some(part) && place.thumbnails.is_some();
        self.places.iter().find(is_it)
    }

    /// Looks at each place, and notes whether the camera may have moved.
    fn check(&mut self, frame: &Frame) {
        let (mut held, mut upset, mut thumbnails) = (Vec::new(), 0, Vec::new());
        for (index, place) in self.places.iter_mut().enumerate() {
            let Some([found, recent]) = &place.thumbnails else {
                if place.is_given {
                    place.settle(&frame.picture, place.grid);
                }
                continue;
            };
            let look = BoardThumbnail::of(&frame.picture, &place.grid);
            let is_in_place = look.similarity(found) >= MIN_SIMILARITY_IN_PLACE;
            if std::mem::replace(&mut place.is_in_place, is_in_place) {
                held.push(index);
                self.has_lost_one |= !is_in_place;
                let is_steady = is_in_place && look.similarity_of_pieces(recent) >= SUDDEN_CHANGE;
                upset += usize::from(!is_steady);
            }
            thumbnails.extend(is_in_place.then_some((index, look)));
        }
        let is_back = |index: &usize| self.places[*index].is_in_place;
        match &self.shaken {
            Some((_, before)) if before.iter().all(is_back) => self.shaken = None,
            None if 2 * upset > held.len() => {
                self.shaken = Some((frame.at, held));
                self.last_search = f64::NEG_INFINITY;
            }
            _ => {}
        }
        // Until a search confirms it, a board that seems to be in its place may be its neighbour.
        if self.shaken.is_none() && !self.has_lost_one {
            for (index, look) in thumbnails {
                if let Some([_, recent]) = &mut self.places[index].thumbnails {
                    *recent = look;
                }
            }
        }
    }

    fn search(&mut self, frame: &Frame) {
        let picture = &*frame.picture;
        let has_vacancy = (0..self.wanted).any(|part| self.place_of(part).is_none());
        let least = if has_vacancy { self.wanted } else { 0 };
        let found = search::all_boards(picture, self.finder, least);
        let is_news = std::mem::take(&mut self.has_lost_one);
        self.last_search = frame.at;
        self.interval = if is_news {
            FIRST_INTERVAL
        } else {
            MAX_INTERVAL.min(2.0 * self.interval)
        };
        if found.is_empty() {
            return;
        }
        let may_have_moved = self.shaken.take().is_some() || is_news;
        let is_anchored = !may_have_moved && self.places.iter().any(|place| place.is_in_place);
        let matched = association::matched(picture, &self.places, &found, is_anchored);
        for (place, result) in self.places.iter_mut().zip(&matched.results) {
            match *result {
                association::MatchResult::Found(grid) => place.settle(picture, grid),
                // Look for it where the other boards' motion says that it has gone.
                association::MatchResult::Predicted(grid) => {
                    place.crop.follow(&grid);
                    (place.grid, place.is_in_place) = (grid, false);
                }
                association::MatchResult::Unseen => {}
            }
        }
        self.assign_parts(picture, matched.new_boards);
    }

    /// Gives the parts that have no board to the best of the new boards, in reading order.
    fn assign_parts(&mut self, picture: &Picture, mut new_boards: Vec<Grid>) {
        let free: Vec<usize> = (0..self.wanted)
            .filter(|part| self.place_of(*part).is_none())
            .collect();
        let spare = new_boards.split_off(free.len().min(new_boards.len()));
        let ordered = reading_order(&new_boards)
            .into_iter()
            .map(|i| new_boards[i]);
        let numbered = ordered.zip(free.into_iter().map(Some));
        for (grid, part) in numbered.chain(spare.into_iter().map(|grid| (grid, None))) {
            self.places.retain(|old| part.is_none() || old.part != part);
            let mut place = TrackedBoard::new(grid, part);
            place.settle(picture, grid);
            self.places.push(place);
        }
        // Forget spare boards that have gone, or they would accumulate over a long day.
        self.places
            .retain(|place| place.part.is_some() || place.is_in_place);
    }
}

/// The length of a board's side in pixels, were it seen from above.
fn side(grid: &Grid) -> f64 {
    grid.area().sqrt()
}
