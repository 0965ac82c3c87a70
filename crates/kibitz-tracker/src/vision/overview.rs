//! Several boards in one picture: finding them all, telling them apart after a bump, and cutting
//! a picture for each in which no other board shows.

mod cutting;
mod likeness;
mod matching;
mod order;
mod searching;

use self::cutting::Window;
use self::likeness::Look;
pub use self::order::reading_order;
use super::{Corners, Finder, Grid, ImagePoint};
use kibitz_capture::{Frame, FrameKind, Picture};

/// The likeness to its picture at the last search from which a board is still in its place. A
/// whole game leaves more, and a shift of a third of a square less.
const IN_PLACE: f32 = 0.5;
/// The likeness to the frame before below which a board's pieces have changed all at once.
const SUDDEN_CHANGE: f32 = 0.5;
/// Seconds between searches while the camera may have moved.
const SHAKEN_INTERVAL: f64 = 0.29;
/// Seconds after which a camera that shows no board that can be found is left to the trackers.
const MAX_SHAKE: f64 = 2.0;
/// The seconds between searches for a missing board double from the first to the longest, so that
/// one that has been packed away costs little.
const FIRST_INTERVAL: f64 = 0.5;
const MAX_INTERVAL: f64 = 4.0;

/// A board that has been seen, or that is expected.
struct Place {
    grid: Grid,
    /// Which of the overview's pictures shows it. A board beyond those wanted has none.
    part: Option<usize>,
    window: Window,
    /// Whether a person has said that it is there, so that its part goes to no other board.
    is_given: bool,
    /// How it looked when it was last found, and when it was last in its place.
    looks: Option<[Look; 2]>,
    is_in_place: bool,
}

impl Place {
    fn new(grid: Grid, part: Option<usize>) -> Self {
        Self {
            grid,
            part,
            window: Window::round(&grid),
            is_given: false,
            looks: None,
            is_in_place: false,
        }
    }

    fn settle(&mut self, picture: &Picture, grid: Grid) {
        if self.looks.is_some() || self.is_given {
            self.window.follow(&grid)
        } else {
            self.window = Window::round(&grid)
        }
        let look = Look::of(picture, &grid);
        (self.grid, self.is_in_place) = (grid, true);
        self.looks = Some([look.clone(), look]);
    }
}

/// What is known of one of a picture's boards beforehand.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Expected {
    #[default]
    Anywhere,
    /// It was here on another day.
    Remembered(Corners),
    /// A person says that it is here.
    Given(Corners),
}

/// Keeps hold of the boards that one camera sees. The same frames give the same pictures.
pub struct Overview {
    wanted: usize,
    finder: Finder,
    places: Vec<Place>,
    /// Since when the camera may have moved, and which places held their boards until then.
    shaken: Option<(f64, Vec<usize>)>,
    /// Whether a board has left its place since the last search. Of a row of boards that has
    /// moved by one, only the last may show it.
    has_lost_one: bool,
    last_search: f64,
    interval: f64,
}

impl Overview {
    pub fn new(boards: &[Expected], finder: Finder) -> Self {
        let place = |(part, expected): (usize, &Expected)| match *expected {
            Expected::Anywhere => None,
            Expected::Remembered(corners) | Expected::Given(corners) => Some(Place {
                is_given: matches!(expected, Expected::Given(_)),
                ..Place::new(Grid::from_corners(corners), Some(part))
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
        let origin = Window::round(&Grid::from_corners(corners)).origin();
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
        let in_place = |place: &&Place| place.part.is_some() && place.is_in_place;
        let is_missing = self.places.iter().filter(in_place).count() < self.wanted;
        let since_search = frame.at - self.last_search;
        let is_doubted = |(since, _): &(f64, _)| frame.at - since < MAX_SHAKE;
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
                own.window.blank(picture)
            } else {
                own.window
                    .cut(picture, &own.grid, others.map(|other| &other.grid))
            }
        };
        (0..self.wanted).map(cut).collect()
    }

    fn place_of(&self, part: usize) -> Option<&Place> {
        let is_it = |place: &&Place| place.part == Some(part) && place.looks.is_some();
        self.places.iter().find(is_it)
    }

    /// Looks at each place, and notes whether the camera may have moved.
    fn check(&mut self, frame: &Frame) {
        let (mut held, mut upset, mut looks) = (Vec::new(), 0, Vec::new());
        for (index, place) in self.places.iter_mut().enumerate() {
            let Some([found, recent]) = &place.looks else {
                if place.is_given {
                    place.settle(&frame.picture, place.grid);
                }
                continue;
            };
            let look = Look::of(&frame.picture, &place.grid);
            let is_in_place = look.likeness(found) >= IN_PLACE;
            if std::mem::replace(&mut place.is_in_place, is_in_place) {
                held.push(index);
                self.has_lost_one |= !is_in_place;
                let is_steady = is_in_place && look.likeness_of_pieces(recent) >= SUDDEN_CHANGE;
                upset += usize::from(!is_steady);
            }
            looks.extend(is_in_place.then_some((index, look)));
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
        // Until a search has told, a board that seems to be in its place may be its neighbour.
        if self.shaken.is_none() && !self.has_lost_one {
            for (index, look) in looks {
                if let Some([_, recent]) = &mut self.places[index].looks {
                    *recent = look;
                }
            }
        }
    }

    fn search(&mut self, frame: &Frame) {
        let picture = &*frame.picture;
        let has_vacancy = (0..self.wanted).any(|part| self.place_of(part).is_none());
        let least = if has_vacancy { self.wanted } else { 0 };
        let found = searching::all_boards(picture, self.finder, least);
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
        let matched = matching::matched(picture, &self.places, &found, is_anchored);
        for (place, fate) in self.places.iter_mut().zip(&matched.fates) {
            match *fate {
                matching::Fate::Found(grid) => place.settle(picture, grid),
                // It is looked for where the others say that it has gone.
                matching::Fate::Carried(grid) => {
                    place.window.follow(&grid);
                    (place.grid, place.is_in_place) = (grid, false);
                }
                matching::Fate::Unseen => {}
            }
        }
        self.admit(picture, matched.strangers);
    }

    /// Gives the parts that have no board to the best of the new boards, in reading order.
    fn admit(&mut self, picture: &Picture, mut strangers: Vec<Grid>) {
        let free: Vec<usize> = (0..self.wanted)
            .filter(|part| self.place_of(*part).is_none())
            .collect();
        let spare = strangers.split_off(free.len().min(strangers.len()));
        let ordered = reading_order(&strangers).into_iter().map(|i| strangers[i]);
        let numbered = ordered.zip(free.into_iter().map(Some));
        for (grid, part) in numbered.chain(spare.into_iter().map(|grid| (grid, None))) {
            self.places.retain(|old| part.is_none() || old.part != part);
            let mut place = Place::new(grid, part);
            place.settle(picture, grid);
            self.places.push(place);
        }
        // A spare board that has gone is forgotten, or a long day would heap them up.
        self.places
            .retain(|place| place.part.is_some() || place.is_in_place);
    }
}

/// The length of a board's side in pixels, were it seen from above.
fn side(grid: &Grid) -> f64 {
    grid.area().sqrt()
}
