//! What is saved of a game besides its record: a few pictures, and which move each one showed.
//!
//! This form is a promise to later releases, so it holds only what was seen, and no score.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{Board, Position};

use super::Status;
use super::follower::Follower;
use crate::decoder::{Origin, STRAINED};
use crate::orientation::Orientation;
use crate::vision::Framing;
use kibitz_capture::Frame;
use kibitz_game::{Game, PictureFile};

/// The newest form that this release reads.
pub(super) const VERSION: u32 = 1;
/// Pictures that show no move are saved while there are under two a ply and this many more.
const SPARE_PICTURES: usize = 10;
/// The same while no legal line fits: enough to put the rest of a long game right from them.
const SPARE_PICTURES_WHEN_LOST: usize = 300;

/// The tracker's part of a journal.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedEvidence {
    pub version: u32,
    /// By their numbers, which rise with time and have gaps.
    pub pictures: BTreeMap<usize, Still>,
    /// One for each ply.
    pub plies: Vec<PlyPictures>,
    /// If the board has left the game: how many plies of it stand, and the moves made from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub analysis: Option<(usize, Vec<UciMove>)>,
}

/// One saved picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Still {
    /// Its number and checksum, as [`file_name`] writes them.
    pub file: String,
    /// Its stamp, if it is from a video.
    pub at: Option<f64>,
    /// The placement that it was taken to show, as in a FEN; none if it was not understood.
    pub shows: Option<String>,
    #[serde(flatten)]
    pub framing: Framing,
}

/// How a ply was seen. A picture that it names may not have been saved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct PlyPictures {
    pub before: usize,
    pub after: usize,
    /// Whether the pictures fitted it badly.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub strained: bool,
    /// Whether a person gave or confirmed it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub vouched: bool,
}

impl Still {
    pub fn placement(&self) -> Option<Board> {
        self.shows.as_ref()?.parse().ok()
    }
}

pub(super) fn file_name(number: usize, jpeg: &[u8]) -> String {
    format!("{number:04}-{:08x}.jpg", crc32fast::hash(jpeg))
}

/// The pictures of one game that are saved, or may yet be.
#[derive(Default)]
pub(super) struct Album {
    pub saved: BTreeMap<usize, Still>,
    /// Those that no journal has been given yet, with their files.
    loose: BTreeMap<usize, Loose>,
    /// The number of the first picture that has not been looked at.
    pub next: usize,
    /// How the pictures' squares and sides map to those that the board was learnt with.
    orientation: Orientation,
}

struct Loose {
    still: Still,
    jpeg: Vec<u8>,
    is_wanted: bool,
}

impl Album {
    pub fn of(saved: BTreeMap<usize, Still>, next: usize) -> Self {
        Self {
            saved,
            loose: BTreeMap::new(),
            next,
            orientation: Orientation::default(),
        }
    }

    /// Gives every picture the game's own squares and sides.
    fn orient(&mut self, new: Orientation) {
        let old = std::mem::replace(&mut self.orientation, new);
        for (_, still) in self.stills_mut().filter(|_| old != new) {
            still.framing.orient(old);
            still.framing.orient(new);
            still.shows = still
                .placement()
                .map(|board| new.board(&old.board(&board)).to_string());
        }
    }

    fn stills_mut(&mut self) -> impl Iterator<Item = (usize, &mut Still)> {
        let loose = self
            .loose
            .iter_mut()
            .map(|(number, loose)| (*number, &mut loose.still));
        self.saved
            .iter_mut()
            .map(|(n, still)| (*n, still))
            .chain(loose)
    }
}

impl Follower {
    /// Encodes the newest picture if it was read from this frame, and says whether it was.
    pub fn photograph(&mut self, frame: &Frame) -> bool {
        let number = self.archive.latest();
        let Some(stored) = self
            .archive
            .get(number)
            .filter(|_| number >= self.album.next)
        else {
            return false;
        };
        self.album.next = number + 1;
        let Some((mut framing, jpeg)) =
            Framing::cut(&frame.picture, &self.observer.grid(), &stored.evidence)
        else {
            return false;
        };
        let best = self.beam.best();
        self.album.orient(best.setup.orientation);
        framing.orient(best.setup.orientation);
        let is_astray = !self.is_in_step() && !self.account().is_cleared();
        let spare = if is_astray && best.ending().is_none() {
            SPARE_PICTURES_WHEN_LOST
        } else {
            SPARE_PICTURES
        };
        let is_telling = stored.hand.is_empty() || matches!(self.status(), Status::Lost { .. });
        let loose = &mut self.album.loose;
        loose.retain(|number, _| self.archive.get(*number).is_some());
        let count = self.album.saved.len() + loose.values().filter(|l| l.is_wanted).count();
        let is_first = count == 0;
        let is_wanted = is_first || (is_telling && count < 2 * best.game().len() + spare);
        let still = Still {
            file: file_name(number, &jpeg),
            at: stored.at,
            shows: (best.settled.0 == number).then(|| best.settled.1.to_string()),
            framing,
        };
        let picture = Loose {
            still,
            jpeg,
            is_wanted,
        };
        loose.insert(number, picture);
        true
    }

    /// What to save with this record of the game, and the pictures that no earlier call has given.
    pub fn saved_evidence(&mut self, game: &Game) -> (SavedEvidence, Vec<PictureFile>) {
        let (best, album) = (self.beam.best(), &mut self.album);
        album.orient(best.setup.orientation);
        let origins = best.game().cut(game.plies.len()).after(0).into_iter();
        let plies: Vec<PlyPictures> = origins.map(|(_, origin)| origin.into()).collect();

        let (settled, shown) = (best.settled.0, Some(best.settled.1.to_string()));
        for (number, still) in album.stills_mut().filter(|still| still.0 >= settled) {
            still.shows = shown.clone().filter(|_| number == settled);
        }
        let last_saved = album
            .saved
            .values()
            .rev()
            .find_map(|still| still.shows.as_ref());
        let is_news = last_saved != shown.as_ref();
        let is_due = |number: &usize, loose: &mut Loose| {
            loose.is_wanted
                || (is_news && *number == settled)
                || plies.iter().any(|ply| ply.after == *number)
        };
        let mut files = Vec::new();
        for (number, Loose { still, jpeg, .. }) in album.loose.extract_if(.., is_due) {
            files.push((still.file.clone(), jpeg));
            album.saved.insert(number, still);
        }

        let analysis = best.played.as_ref().map(|played| {
            let standing = best.line.shared_len(played);
            (standing, best.line.ucis_after(standing))
        });
        let saved_evidence = SavedEvidence {
            version: VERSION,
            pictures: album.saved.clone(),
            plies,
            analysis: analysis
                .filter(|_| best.line.position().board() != best.game().position().board()),
        };
        (saved_evidence, files)
    }
}

impl From<Origin> for PlyPictures {
    fn from(origin: Origin) -> Self {
        Self {
            before: origin.before,
            after: origin.picture,
            strained: origin.misfit >= STRAINED,
            vouched: origin.vouched,
        }
    }
}
