//! What an animation is told of the move that it shows.

use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Chess, Piece, Position, Role};

use kibitz_ecs::table::Place;
use kibitz_engine::Review;
use kibitz_game::advance;

/// How the shown position came from the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveKind {
    /// One move was played.
    Move,
    /// One move was taken back. The other facts are those of that move.
    Takeback,
    /// Anything else, such as a jump through the game. There are no other facts.
    #[default]
    Jump,
}

/// The move that the pieces are making.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct MoveFacts {
    /// Whether it is played or taken back.
    pub kind: MoveKind,
    /// The piece that moves. In castling it is the king.
    pub piece: Option<Piece>,
    /// The piece that it takes.
    pub captured: Option<Piece>,
    /// The side, if it castles.
    pub castling: Option<CastlingSide>,
    /// What a pawn becomes.
    pub promotion: Option<Role>,
    /// Whether it gives check, which a mate also does.
    pub is_check: bool,
    /// Whether it mates.
    pub is_mate: bool,
    /// Its mark in the game, as PGN's glyph: 1 to 6 are `!`, `?`, `!!`, `??`, `!?` and `?!`.
    pub mark: Option<u8>,
    /// How it changes the mover's winning chances, from -2 to 2, by the game's `[%eval]`.
    pub swing: Option<f32>,
}

/// A position by its start and its moves.
pub(crate) type ShownLine = (Chess, Vec<UciMove>);

impl MoveFacts {
    /// Whether a piece is being taken, and not given back.
    pub fn is_capture(&self) -> bool {
        self.kind == MoveKind::Move && self.captured.is_some()
    }

    /// Of the step from one line to another, which is that of `place`.
    pub(crate) fn between(old: &ShownLine, new: &ShownLine, place: &Place) -> Option<Self> {
        let is_step = |short: &ShownLine, long: &ShownLine| {
            short.0 == long.0 && long.1.split_last().is_some_and(|it| it.1 == short.1)
        };
        let (kind, (start, line)) = match (is_step(old, new), is_step(new, old)) {
            (true, _) => (MoveKind::Move, new),
            (_, true) => (MoveKind::Takeback, old),
            _ => return None,
        };
        let (mut position, (last, earlier)) = (start.clone(), line.split_last()?);
        for uci in earlier {
            advance(&mut position, *uci)?;
        }
        let (legal, side) = (last.to_move(&position).ok()?, position.turn());
        position.play_unchecked(legal);
        // A move of a variation has neither the mark nor the scores of the game's move.
        let (index, game) = (earlier.len(), place.game);
        let is_in_game = game
            .plies
            .iter()
            .map(|it| &it.uci)
            .take(line.len())
            .eq(line);
        let ply = game.plies.get(index).filter(|_| is_in_game);
        let scores = Review::recorded_scores(game, &place.positions);
        let chances = |index: usize| Some((*scores.get(index)?)?.chances());
        let swing = ply.and_then(|_| Some(chances(index + 1)? - chances(index)?));
        Some(Self {
            kind,
            piece: Some(legal.role().of(side)),
            captured: legal.capture().map(|role| role.of(!side)),
            castling: legal.castling_side(),
            promotion: legal.promotion(),
            is_check: position.is_check(),
            is_mate: position.is_checkmate(),
            mark: ply.and_then(|it| {
                it.glyphs
                    .iter()
                    .copied()
                    .find(|glyph| (1..=6).contains(glyph))
            }),
            swing: swing.map(|swing| swing * side.fold_wb(1.0, -1.0)),
        })
    }
}
