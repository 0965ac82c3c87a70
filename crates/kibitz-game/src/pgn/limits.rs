//! How large a game may be. Each limit bounds memory or the stack, far above real use.

/// Bytes of text in one game. A whole opening repertoire takes a megabyte.
pub(super) const GAME_BYTES: u64 = 10_000_000;
/// Bytes in one tag. The standard allows 255.
pub(super) const TAG_BYTES: usize = 10_000;
/// Tags in one game.
pub(super) const TAGS: usize = 1_000;
/// Plies in one game and its variations. The longest legal game has under 18,000.
pub(super) const PLIES: usize = 100_000;
/// Variations within variations.
pub(super) const DEPTH: usize = 100;
/// Problems reported for one game. The first few tell the story.
pub(super) const PROBLEMS: usize = 20;
