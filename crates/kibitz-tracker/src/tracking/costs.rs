//! How unlikely each thing that can happen between two pictures is.
//!
//! Costs are negative logarithms of odds, on the scale of the pictures' scores, where a pawn in
//! plain sight is worth about 20.

/// One move, out of about thirty.
pub(super) const MOVE: f32 = 3.0;
/// Each further move with no picture in between.
pub(super) const UNSEEN_MOVE: f32 = 4.5;
/// A piece moving again with no picture in between, which is how an illegal move can be explained away.
pub(super) const UNSEEN_STOP: f32 = 5.0;
/// A piece going back to where it stood, with no picture in between: nothing can show that.
pub(super) const UNSEEN_RETURN: f32 = 10.0;
/// Each move of a gap beyond the number of squares that the gap alters.
pub(super) const TRACELESS_MOVE: f32 = 10.0;
/// Each end of a move that lies under a hand.
pub(super) const HIDDEN_END: f32 = 3.5;
/// A capture on a square whose piece shows no sign of having been touched.
pub(super) const UNTOUCHED_SQUARE: f32 = 8.0;
/// A promotion to anything but a queen. It is within doubt, until the shape or a move says more.
pub(super) const UNDERPROMOTION: f32 = 3.8;
/// Half of a move, made or taken back, with the hand gone.
pub(super) const HALF_MOVE: f32 = 6.0;
/// Any other piece off the board.
pub(super) const LIFTED: f32 = 9.0;
/// The same with a hand in view.
pub(super) const IN_HAND: f32 = 5.5;
/// A piece on a square that no legal move takes it to.
pub(super) const ASTRAY: f32 = 9.0;
/// Taking one move back.
pub(super) const TAKEBACK: f32 = 6.0;
/// Moving the piece that has just moved on to another square, as a slow slide does.
pub(super) const SLIDE: f32 = 5.0;
/// Taking several back at once. Two real moves with the same effect are likelier.
pub(super) const WIND_BACK: f32 = 11.0;
/// Taking back one more, or any while trying variations.
pub(super) const FURTHER_TAKEBACK: f32 = 3.0;
/// Putting the kings in the centre.
pub(super) const KINGS_IN_CENTRE: f32 = 6.0;
/// A picture that shows no position of the game: half a move, a stray, an illegal move.
pub(super) const UNEXPLAINED: f32 = 14.0;
/// The same with a hand in view, when half a move is to be expected.
pub(super) const UNEXPLAINED_WITH_HAND: f32 = 8.0;
/// One more such picture that shows the same as the one before.
pub(super) const UNEXPLAINED_AGAIN: f32 = 1.0;
/// Giving up on the last picture understood, and judging by colour alone.
pub(super) const FRESH_LOOK: f32 = 6.0;

/// A line that disagrees with a picture by no more than this has not stumbled.
pub(super) const CLEAN: f32 = 1.0;
/// A line that disagrees with a picture by this much is unsure.
pub(super) const STRAINED: f32 = 11.0;
/// One that disagrees by this much is no explanation at all.
pub(super) const REFUTED: f32 = 24.0;
/// A move is unsure if its piece fits this much better on a square that it cannot have gone to, or
/// as a piece that it cannot be.
pub(super) const ASKEW: f32 = 4.0;
/// A move is shown once it leads "no move" by this much.
pub(super) const FIRM: f32 = 2.0;
/// A move is unsure while another reading is within this much: odds of about 50 to 1.
pub(super) const DOUBTFUL: f32 = 4.0;
/// The lead of a move that colour mode names against the scores: shown, but unsure.
pub(super) const NAMED_LEAD: f32 = (FIRM + DOUBTFUL) / 2.0;
/// Readings within this much are remembered, and named if the game is lost later.
pub(super) const CONCEIVABLE: f32 = 10.0;
/// Lines further behind than this are dropped.
pub(super) const HOPELESS: f32 = 30.0;
