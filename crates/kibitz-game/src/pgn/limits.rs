//! How large a game may be. Each limit bounds memory or the stack, far above real use.

/// Bytes of text in one game. A whole opening repertoire takes a megabyte.
pub(super) const MAX_GAME_BYTES: u64 = 10_000_000;
/// Bytes in one tag. The standard allows 255.
pub(super) const MAX_TAG_BYTES: usize = 10_000;
/// Tags in one game.
pub(super) const MAX_TAGS: usize = 1_000;
/// Plies in one game and its variations. The longest legal game has under 18,000.
pub(super) const MAX_PLIES: usize = 100_000;
/// Variations within variations.
pub(super) const MAX_DEPTH: usize = 100;
/// Problems reported for one game. The first few are enough.
pub(super) const MAX_PROBLEMS: usize = 20;
