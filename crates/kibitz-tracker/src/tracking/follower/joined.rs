//! A game that was joined in progress: looking at its pieces again, and giving it its beginning.

use glam::DVec3;
use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Board, Position, Square, attacks};

use super::Follower;
use crate::decoder::{Beam, Hypothesis, Line, OpenStart, Origin, Origins, Setup, Trace};
use crate::placement::{differing, differing_sides};
use crate::tracking::CommandError;
use crate::vision::recognition::{KnownSet, kinds};
use kibitz_capture::Frame;
use kibitz_game::{Doubt, Game, Start};

/// The most looks at one piece. Each is on another square or among other neighbours.
const MAX_LOOKS: u8 = 6;
/// A queen has twice the moves of a rook or a bishop, so any one of them is less likely hers.
const QUEENS_MOVE: f32 = 1.0;
/// Below this angle, a king hides the next three squares.
const LOW_VIEW_DEGREES: f64 = 30.0;
const LOW_VIEW: &str = "a piece may have been hidden in the first picture";
const LOW_VIEW_CONFIDENCE: f32 = 0.9;
/// A start may be wrong about whether so many squares have a piece. Two missing plies alter more.
const MAX_OVERLOOKED: usize = 2;
/// The number of the first picture. The moves before it have picture 0, which is never there.
const FIRST_PICTURE: usize = 1;

/// What a follower keeps about the first picture of a joined game, or of a part after a gap.
#[derive(Default)]
pub(in crate::tracking) struct Joined {
    /// Which part of its game it is, if a gap or an illegal move came before it.
    pub part: Option<usize>,
    /// The placement when the pieces were last looked at, in the picture's squares.
    looked_at: Option<Board>,
    /// The pieces of the start that were no guesses at first sight.
    pub first_sight: Board,
}

impl Follower {
    /// Makes this follower, which has just learnt the board, leave its start open.
    pub fn open_start(&mut self, open: OpenStart, setup: &Setup) {
        self.archive.renumber_latest(FIRST_PICTURE);
        let guesses = open.guesses(setup, &setup.start);
        let pieces = setup.start.position().board().iter();
        self.joined.first_sight = pieces.filter(|it| !guesses.contains(it.0)).collect();
        self.beam = Beam::joined(
            Hypothesis::new(setup, setup.start.clone(), FIRST_PICTURE),
            open,
        );
        self.joined.looked_at = Some(setup.start.placement());
    }

    /// The same for a start that is known, and that missing moves may yet be put before.
    pub fn make_room_for_earlier_moves(&mut self) {
        self.archive.renumber_latest(FIRST_PICTURE);
        let setup = self.beam.best().setup.clone();
        self.beam
            .reset(Hypothesis::new(&setup, setup.start.clone(), FIRST_PICTURE));
    }

    pub fn is_joined(&self) -> bool {
        self.beam.open_start().is_some()
    }

    /// Asks the recogniser about the pieces that are seen anew: those that have moved, and the
    /// guesses beside any square that has changed. The frame must show the line's last position.
    pub fn look_again(&mut self, frame: &Frame, set: &KnownSet) -> Option<()> {
        let (best, open) = (self.beam.best(), self.beam.open_start()?);
        let orientation = best.setup.orientation;
        let board = orientation.board(best.line.position().board());
        let changed = differing_sides(&self.joined.looked_at.replace(board.clone())?, &board);
        changed.any().then_some(())?;
        let beside = changed
            .into_iter()
            .flat_map(attacks::king_attacks)
            .collect::<Bitboard>();
        let guesses = orientation.squares(open.guesses(&best.setup, &best.line));
        let origins = Origins::after(&best.setup.traces(&best.line));
        let is_wanted = |square: &Square| {
            origins.of(*square).is_some_and(|origin| {
                open.looks_at(origin) < MAX_LOOKS
                    && (changed.contains(*square) || guesses.contains(origin))
            })
        };
        let own = board.occupied() & !orientation.squares(best.line.promoted());
        let wanted: Bitboard = (own & (changed | beside))
            .into_iter()
            .filter(is_wanted)
            .collect();
        let place = (&*frame.picture, &self.observer.grid());
        let looks = kinds(place, self.observer.camera(), wanted, &set.examples());
        self.beam.revise(|open| {
            for (square, kinds) in looks {
                if let Some((origin, mut kinds)) = origins.of(square).zip(kinds) {
                    kinds.queen += QUEENS_MOVE * f32::from(changed.contains(square));
                    open.add_look(origin, kinds);
                }
            }
        });
        self.sync_with_beam();
        Some(())
    }

    pub fn has_low_view(&self) -> bool {
        let sight = self.observer.camera() - DVec3::new(4.0, 4.0, 0.0);
        sight.normalize().z < LOW_VIEW_DEGREES.to_radians().sin()
    }

    /// From a low view, a piece that was overlooked at the start can make a wrong move fit well. So
    /// every move is unsure there, for as long as any square of the start is.
    pub(super) fn doubt_low_view(&self, game: &mut Game) {
        if !(self.has_low_view() && game.guessed_squares().is_some_and(Bitboard::any)) {
            return;
        }
        let origins = self.beam.best().game().after(0).into_iter();
        for (ply, _) in game
            .plies
            .iter_mut()
            .zip(origins)
            .filter(|it| !it.1.1.vouched)
        {
            ply.doubt
                .get_or_insert_with(|| Doubt::new(LOW_VIEW, Vec::new()));
            ply.confidence = ply.confidence.min(LOW_VIEW_CONFIDENCE);
        }
    }

    /// Takes a person's word for the kinds of the pieces, if they stand where the game has them.
    pub fn name_pieces(&mut self, position: &Start) -> bool {
        let (best, named) = (self.beam.best().clone(), position.position().board());
        if !self.is_joined() || differing_sides(best.line.position().board(), named).any() {
            return false;
        }
        let (before, origins) = (
            self.beam.clone(),
            Origins::after(&Trace::all_of(&best.line)),
        );
        self.beam.revise(|open| {
            for square in !best.line.promoted() {
                let origin = origins
                    .of(square)
                    .map(|at| best.setup.orientation.square(at));
                origin.inspect(|origin| open.name(*origin, named.piece_at(square)));
            }
        });
        let is_named = differing(self.beam.best().line.position().board(), named).is_empty();
        if !is_named {
            self.beam = before;
        }
        self.sync_with_beam();
        is_named
    }

    /// Puts a game's beginning before this part of it. The beginning has to end in one of the part's
    /// positions, but for a square or two that are guesses.
    pub fn prepend(&mut self, beginning: &Game) -> Result<(), CommandError> {
        let (own, best) = (self.game(), self.beam.best().clone());
        let (guesses, end) = (
            own.guessed_squares().unwrap_or_default(),
            beginning.position(),
        );
        let has_reached = |line: &&Line| {
            let position = line.position();
            let apart = differing_sides(position.board(), end.board());
            position.turn() == end.turn()
                && apart.is_subset(guesses)
                && apart.count() <= MAX_OVERLOOKED
        };
        let mut start = Line::new(beginning.start.position().clone());
        for ply in &beginning.plies {
            let legal = ply
                .uci
                .to_move(start.position())
                .or(Err(CommandError::Apart))?;
            start = start.then(legal, Origin::default());
        }
        let after = |line: &Line, shared: usize| {
            let mut later = line.after(shared).into_iter();
            later.try_fold(start.clone(), |line, (legal, origin)| {
                Some(line.then(Trace::of(legal).to_move(line.position())?, origin))
            })
        };
        let met = best.game().ancestry().filter(has_reached);
        let (shared, game) = met
            .filter_map(|line| Some((line.len(), after(best.game(), line.len())?)))
            .last()
            .ok_or(CommandError::Apart)?;
        let open = beginning.guessed_squares();
        let setup = Setup {
            orientation: best.setup.orientation,
            is_open: open.is_some(),
            ..Setup::plain(beginning.start.position())
        };
        let mut whole = Hypothesis::new(&setup, game.clone(), best.settled.0);
        if best.played.is_some() {
            whole.line = after(&best.line, shared).unwrap_or(game.clone());
            whole.board = whole.line.placement();
            whole.anchor(best.settled.0, whole.board.clone());
            whole.played = Some(game);
        }
        let variations = best.all_variations();
        whole.variations = variations
            .iter()
            .filter_map(|it| after(it, shared))
            .collect();
        (whole.declared, whole.loss) = (best.declared, best.loss.clone());
        self.beam = match open {
            Some(guesses) => Beam::joined(whole, recalled(&setup, guesses)),
            None => Beam::new(whole, [setup]),
        };
        let mut later = own.plies.into_iter().skip(shared).collect::<Vec<_>>();
        for ply in &mut later {
            ply.doubt
                .take_if(|doubt| open.is_none() && doubt.is_about_the_start());
        }
        self.restored = [beginning.plies.clone(), later].concat();
        (self.joined.part, self.promotions) = (beginning.part(), Default::default());
        self.read_the_rest();
        Ok(())
    }
}

/// The open start of a saved game, in the squares of the pictures that it is now followed in.
pub(super) fn recalled(setup: &Setup, guesses: Bitboard) -> OpenStart {
    OpenStart::recalled(setup.start.position(), guesses).oriented(setup.orientation)
}

/// A game with these moves added, as a person's word or as guesses.
pub fn with_moves(game: &Game, moves: &[UciMove], are_guessed: bool) -> Result<Game, CommandError> {
    let mut game = game.clone();
    for uci in moves {
        game.play(*uci)?;
        if let Some(ply) = game.plies.last_mut().filter(|_| are_guessed) {
            ply.mark_as_guessed();
        }
    }
    Ok(game)
}
