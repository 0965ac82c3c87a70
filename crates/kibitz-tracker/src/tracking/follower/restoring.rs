//! Making a follower again from a saved game, by learning the board anew from its pictures.

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Color, File, Position, Rank, Square};

use super::joined::recalled;
use super::{Follower, Gap};
use crate::decoder::{Beam, Hypothesis, Limits, Line, Origin, STRAINED, Setup};
use crate::placement::differing_sides;
use crate::tracking::album::{Album, PlyPictures, SavedEvidence, Still, file_name};
use crate::tracking::setup::Beginning;
use crate::vision::{Grid, Turns};
use kibitz_capture::{Frame, FrameKind, Picture};
use kibitz_game::{Game, Start};

/// Gives what a picture's file holds, by its name.
pub type Load<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// A follower of the game as it stands. Pictures that are missing or damaged are passed over; with
/// none, its archive is empty and it cannot follow a board. The pictures after the last one that the
/// game explains are in the archive, and have not been read.
pub(in crate::tracking) fn restore(
    game: &Game,
    saved_evidence: &SavedEvidence,
    load: Load,
) -> Option<Beginning> {
    let last_cited = saved_evidence.plies.iter().map(|ply| ply.after);
    let last = last_cited
        .chain(saved_evidence.pictures.keys().copied())
        .max();
    let last = last.unwrap_or(0).min(u32::MAX as usize);
    let mut beginning = relearn(game, saved_evidence, load).or_else(|| blind(last))?;
    let follower = &mut beginning.follower;
    follower.restored.clone_from(&game.plies);
    follower.album = Album::of(saved_evidence.pictures.clone(), last + 1);
    follower.archive.skip_to(last + 1);
    let mut hypothesis = follower.hypothesis_of(game, saved_evidence);
    follower.beam = match game.guessed_squares() {
        Some(guesses) => {
            hypothesis.setup.is_open = true;
            let open = recalled(&hypothesis.setup, guesses);
            Beam::joined(hypothesis, open)
        }
        None => Beam::new(hypothesis, Setup::all(game.start.position(), false)),
    };
    follower.joined.part = game.part();
    let reason = game.lost.clone().filter(|reason| reason == Gap::REASON);
    follower.gap = reason.is_some().then_some(Gap { reason });
    follower.sync_with_beam();
    Some(beginning)
}

fn develop(number: usize, still: &Still, load: Load) -> Option<Frame> {
    let jpeg = load(&still.file).filter(|jpeg| file_name(number, jpeg) == still.file)?;
    Some(Frame {
        picture: Arc::new(still.framing.paste(&jpeg)?),
        at: still.at.unwrap_or_default(),
        kind: still.at.map_or(FrameKind::Photo, |_| FrameKind::Video),
    })
}

fn relearn(game: &Game, saved_evidence: &SavedEvidence, load: Load) -> Option<Beginning> {
    let positions = game.positions();
    let mut pictures = saved_evidence
        .pictures
        .iter()
        .filter_map(|(&number, still)| Some((number, still, develop(number, still, load)?)));
    let (mut understood, mut beginning) = pictures.find_map(|(number, still, frame)| {
        let placement = still.placement()?;
        let position = positions
            .iter()
            .find(|it| differing_sides(it.board(), &placement).is_empty())?;
        let (start, grid) = (Start::new(position.clone()), still.framing.grid());
        Some((
            number,
            Beginning::new(&frame, &grid, &start, Turns::AsGiven, true)?,
        ))
    })?;
    let follower = &mut beginning.follower;
    follower.archive.renumber_latest(understood);
    for (number, still, frame) in pictures {
        let before = &follower.archive.get(understood)?.evidence;
        let evidence = follower
            .observer
            .recall(&frame.picture, still.framing.grid(), before);
        follower.timing.now = (frame.at, frame.kind);
        // How long the board was left alone is not saved, and most saved pictures follow a move.
        follower.timing.has_paused = true;
        follower.keep(evidence);
        follower.archive.renumber_latest(number);
        follower.add_thumbnail(&frame);
        if let Some(placement) = still.placement() {
            understood = number;
            follower.observer.expect(&placement);
            let is_strained = |ply: &PlyPictures| ply.after == number && ply.strained;
            let stored = follower.archive.get(number)?;
            if stored.hand.is_empty() && !saved_evidence.plies.iter().any(is_strained) {
                follower.observer.learn(&stored.evidence);
            }
        }
    }
    Some(beginning)
}

/// A follower cannot be without a board, so one that has no pictures learns a diagram.
fn blind(last: usize) -> Option<Beginning> {
    const SQUARE: usize = 32;
    let (board, side) = (Board::default(), 10 * SQUARE);
    let picture = Picture::from_fn(side, side, |x, y| {
        let [file, rank] = [x, y].map(|at| (at / SQUARE).wrapping_sub(1) as u32);
        let [dx, dy] = [x, y].map(|at| (at % SQUARE).abs_diff(SQUARE / 2));
        if file.max(rank) >= 8 {
            return [120; 3];
        }
        let square = Square::from_coords(File::new(file), Rank::new(rank));
        match board.color_at(square).filter(|_| dx * dx + dy * dy < 100) {
            Some(Color::White) => [250; 3],
            Some(Color::Black) => [15; 3],
            None if square.is_light() => [130, 170, 190],
            None => [60, 110, 70],
        }
    });
    let (low, high) = (SQUARE, 9 * SQUARE);
    let corners = format!("{low},{low} {high},{low} {high},{high} {low},{high}");
    let frame = Frame {
        picture: Arc::new(picture),
        at: 0.0,
        kind: FrameKind::Photo,
    };
    let grid = Grid::from_corners(corners.parse().ok()?);
    let mut beginning = Beginning::new(&frame, &grid, &Start::default(), Turns::AsGiven, true)?;
    beginning.follower.archive.renumber_latest(last);
    beginning.follower.archive.clear();
    Some(beginning)
}

impl Follower {
    /// Whether it has a picture to compare the next one with.
    pub fn has_eyes(&self) -> bool {
        self.archive.get(self.beam.best().picture).is_some()
    }

    fn hypothesis_of(&self, saved: &Game, saved_evidence: &SavedEvidence) -> Hypothesis {
        let game = self.line_of(saved, saved_evidence);
        let line = match &saved_evidence.analysis {
            Some((standing, moves)) => extended(game.cut(*standing), moves),
            None => game.clone(),
        };
        let (picture, shown) = self.last_understood(&line, saved_evidence);
        let mut hypothesis = Hypothesis::new(&Setup::plain(saved.start.position()), line, picture);
        hypothesis.anchor(picture, shown);
        hypothesis.declared = saved.ending.filter(|end| Some(*end) != game.ending());
        if hypothesis.declared.is_some() || saved_evidence.analysis.is_some() {
            hypothesis.played = Some(game.clone());
        }
        hypothesis.loss = saved.lost.as_deref().map(Into::into);
        for variation in &saved.variations {
            hypothesis.keep_variation(extended(game.cut(variation.after), &variation.moves()));
        }
        hypothesis
    }

    /// The game's moves, each with the nearest pictures that are left.
    fn line_of(&self, game: &Game, saved_evidence: &SavedEvidence) -> Line {
        let mut line = Line::new(game.start.position().clone());
        for (index, ply) in game.plies.iter().enumerate() {
            let Ok(legal) = ply.uci.to_move(line.position()) else {
                break;
            };
            let seen = saved_evidence
                .plies
                .get(index)
                .copied()
                .unwrap_or(PlyPictures {
                    strained: ply.doubt.is_some(),
                    ..PlyPictures::default()
                });
            let others = saved_evidence.plies.iter().map(|other| other.after);
            let since = others.clone().filter(|after| *after < seen.after).max();
            let before = saved_evidence
                .pictures
                .range(..=seen.before)
                .rev()
                .take_while(|(number, _)| **number >= since.unwrap_or(0))
                .find(|(number, still)| {
                    still.shows.is_some() && self.archive.get(**number).is_some()
                });
            let origin = Origin {
                before: before.map_or(seen.before, |(number, _)| *number),
                picture: seen.after,
                at: ply.at,
                together: others.filter(|after| *after == seen.after).count(),
                misfit: if seen.strained { STRAINED } else { 0.0 },
                vouched: seen.vouched,
                ..Origin::default()
            };
            line = line.then(legal, origin);
        }
        line
    }

    /// The picture that best stands for the end of a line, and what it shows.
    fn last_understood(&self, line: &Line, saved_evidence: &SavedEvidence) -> (usize, Board) {
        let board = line.position().board();
        let read_on = line.last().map_or(0, |(_, origin)| origin.picture);
        let understood: Vec<(usize, Board)> = saved_evidence
            .pictures
            .iter()
            .filter(|(number, _)| self.archive.get(**number).is_some())
            .filter_map(|(number, still)| Some((*number, still.placement()?)))
            .collect();
        let mut since = understood.iter().filter(|picture| picture.0 >= read_on);
        since
            .clone()
            .rfind(|picture| differing_sides(&picture.1, board).is_empty())
            .or(since.next())
            .or(understood.last())
            .cloned()
            .unwrap_or((self.archive.latest(), board.clone()))
    }

    /// Reads the pictures that the game does not explain yet.
    pub fn read_the_rest(&mut self) {
        for picture in self
            .archive
            .after(self.beam.best().picture)
            .collect::<Vec<_>>()
        {
            self.read(picture, Limits::default());
        }
        self.sync_with_beam();
    }

    /// Makes this follower, which began from the last position of `old`'s game, follow that game.
    pub fn take_over(&mut self, old: &Self, saved: &Hypothesis) {
        let number = old.album.next;
        let (best, mut next) = (self.beam.best(), saved.clone());
        for (legal, origin) in best.line.after(0) {
            next.advance(next.line.then(
                legal,
                Origin {
                    before: saved.picture,
                    picture: number,
                    ..origin
                },
            ));
        }
        next.anchor(number, best.shown.clone());
        next.board = next.line.placement();
        next.loss.take_if(|_| next.played.is_none());
        (self.beam, self.joined.part) = (old.beam.with(next), old.joined.part);
        self.restored.clone_from(&old.restored);
        self.archive.renumber_latest(number);
        self.album = Album::of(old.album.saved.clone(), number);
    }
}

/// A line and as many of these moves as are legal.
fn extended(line: &Line, moves: &[UciMove]) -> Line {
    let mut line = line.clone();
    let origin = line.last().map(|(_, origin)| Origin {
        vouched: false,
        ..origin
    });
    for uci in moves {
        let Ok(legal) = uci.to_move::<Chess>(line.position()) else {
            break;
        };
        line = line.then(legal, origin.unwrap_or_default());
    }
    line
}
