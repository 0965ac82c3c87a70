//! Writes the script of a trial: a random game with each mishap at a ply that suits it.

use fastrand::Rng;
use shakmaty::{Bitboard, Chess, Move, Position, Role, Square, attacks};

use super::Mishap::{self, *};
use super::random::RngExt;
use super::{Manner, Script, random_game};
use kibitz_game::{GameResult, Start};

/// Mishaps that take up a ply of their own, those that are hardest to place first.
pub(super) const DURING_PLAY: [Mishap; 24] = [
    Promotion,
    Underpromotion,
    KingFirst,
    RookFirst,
    Slid,
    CapturedFirst,
    Unseen,
    QuickReply,
    RestingArm,
    Slip,
    IllegalPutRight,
    Hover,
    HeldInAir,
    Adjusted,
    Lamp,
    Shadow,
    Drift,
    Glare,
    DarkFrames,
    BumpedBoard,
    BumpedCamera,
    BlockedLens,
    StrayFrame,
    Dropout,
];

/// Some consecutive plies, and the mishap that happens during them.
pub(super) struct Segment<'a> {
    pub mishap: Option<Mishap>,
    pub moves: &'a [Move],
}

/// One attempt at a script. `None` if the random game has no place for one of the mishaps.
pub(super) fn write(start: &Start, mishaps: &[Mishap], rng: &mut Rng) -> Option<Script> {
    let has = |mishap| mishaps.contains(&mishap);
    let lesser = rng.pick(&[Role::Knight, Role::Bishop, Role::Rook]);
    let promotion = if has(Underpromotion) {
        lesser
    } else {
        Role::Queen
    };
    let is_long = [EarlyStart, WindBack, ClearUp, NewGame, ColoursSwapped]
        .into_iter()
        .any(has);
    let during_play = DURING_PLAY
        .into_iter()
        .filter(|&mishap| has(mishap))
        .count();
    let plies = usize::from(rng.u8(12..=if is_long { 12 } else { 16 })).max(during_play * 2);
    let moves = random_game::line(start.position(), plies, promotion, rng)?;
    if moves.iter().any(|made| made.is_promotion()) && !has(Promotion) && !has(Underpromotion) {
        return None;
    }
    let passages = divide(&moves, mishaps, start.position(), rng)?;

    let seed = rng.u64(..);
    let mut script = match (has(EarlyStart), has(HandAtStart)) {
        (true, _) => Script::from_empty_board(start, seed),
        (_, true) => Script::with_hand_in_view(start, seed),
        _ => Script::seeded(start, seed),
    };
    if has(HandHeld) {
        script = script.hand_held();
    }
    for passage in passages {
        script = act(script, &passage, rng)?.think(seconds(rng, 0.0, 0.2));
    }
    Some(conclude(script, mishaps, rng)?.think(1.0))
}

fn seconds(rng: &mut Rng, least: f32, most: f32) -> f64 {
    f64::from(rng.between(least, most))
}

/// Moves as UCI with spaces between.
fn to_uci_text(position: &Chess, moves: &[Move]) -> String {
    let mode = position.castles().mode();
    moves
        .iter()
        .map(|made| made.to_uci(mode).to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

fn divide<'a>(
    moves: &'a [Move],
    mishaps: &[Mishap],
    start: &Chess,
    rng: &mut Rng,
) -> Option<Vec<Segment<'a>>> {
    let mut placed = vec![None; moves.len()];
    for mishap in DURING_PLAY
        .into_iter()
        .filter(|mishap| mishaps.contains(mishap))
    {
        let length = match mishap {
            Unseen => usize::from(rng.u8(1..=3)),
            QuickReply | RestingArm => 2,
            _ => 1,
        };
        let fits = |&first: &usize| {
            (first..first + length)
                .all(|ply| placed[ply].is_none() && suits(mishap, moves, ply, start))
        };
        let firsts: Vec<usize> = (0..=moves.len() - length).filter(fits).collect();
        let first = (!firsts.is_empty()).then(|| rng.pick(&firsts))?;
        placed[first..first + length].fill(Some(mishap));
    }
    let mut left = moves;
    let passages = placed.chunk_by(|a, b| a.is_some() && a == b).map(|run| {
        let moves;
        (moves, left) = left.split_at(run.len());
        Segment {
            mishap: run[0],
            moves,
        }
    });
    Some(passages.collect())
}

pub(super) fn suits(mishap: Mishap, moves: &[Move], ply: usize, start: &Chess) -> bool {
    let made = moves[ply];
    let (from, to) = (made.from().unwrap_or(made.to()), made.to());
    match mishap {
        Promotion | Underpromotion => made.is_promotion(),
        KingFirst | RookFirst => made.castling_side().is_some_and(|side| {
            // Both pieces must move, and each to an empty square, for either to go first.
            let turn = start.turn() ^ (ply % 2 == 1);
            [side.king_to(turn), side.rook_to(turn)]
                .iter()
                .all(|end| ![from, to].contains(end))
        }),
        Slid => !made.is_castle() && attacks::between(from, to).any(),
        CapturedFirst => made.is_capture(),
        // Nobody can tell what a pawn became if it is taken before it is seen.
        Unseen | QuickReply => !made.is_promotion() && ply + 1 < moves.len(),
        StrayFrame => ply >= 3,
        // These last for some plies, so some must follow.
        Drift | Glare | Shadow | Lamp | BumpedBoard | BumpedCamera => ply + 3 < moves.len(),
        _ => true,
    }
}

pub(super) fn act(script: Script, passage: &Segment, rng: &mut Rng) -> Option<Script> {
    let position = script.position().clone();
    let moves = to_uci_text(&position, passage.moves);
    let (first, rest) = moves.split_once(' ').unwrap_or((&moves, ""));
    let own = any_of(position.us(), rng)?;
    let before = match passage.mishap {
        Some(Slid) => return Some(script.play_in(first, Manner::Slid)),
        Some(KingFirst) => {
            return Some(script.play_in(first, Manner::KingFirst(seconds(rng, 2.0, 5.0))));
        }
        Some(RookFirst) => {
            return Some(script.play_in(first, Manner::RookFirst(seconds(rng, 2.0, 5.0))));
        }
        Some(CapturedFirst) => {
            return Some(script.play_in(first, Manner::CapturedFirst(seconds(rng, 1.0, 3.0))));
        }
        Some(QuickReply) => return Some(script.play_in(first, Manner::AnsweredAtOnce).play(rest)),
        Some(Unseen) => return Some(script.play_unseen(&moves)),
        Some(RestingArm) => return Some(script.rest_arm().play(first).think(1.0).play(rest)),
        Some(Slip) => {
            let slip = other_line(&position, passage.moves[0], 1, rng)?;
            script.slip(&slip)
        }
        Some(IllegalPutRight) => illegal(script, rng)?.put_right(),
        Some(Hover) => script.hover(seconds(rng, 1.0, 3.0)),
        Some(HeldInAir) => script.hold_in_air(own, seconds(rng, 1.0, 2.5)),
        Some(Adjusted) => script.adjust(own),
        Some(Lamp) => script.switch_lamp(),
        Some(Shadow) => script.passing_shadow(seconds(rng, 3.0, 7.0)),
        Some(Drift) => script.drift_light(seconds(rng, 4.0, 10.0)),
        Some(Glare) => script.glare(seconds(rng, 3.0, 6.0)),
        Some(DarkFrames) => script.dark_frames(seconds(rng, 0.2, 2.0)),
        Some(BumpedBoard) => script.bump_board(),
        Some(BumpedCamera) => script.bump_camera(),
        Some(BlockedLens) => script.block_lens(seconds(rng, 0.5, 2.5)),
        Some(StrayFrame) => script.stray_frame(),
        Some(Dropout) => script.dropout(seconds(rng, 2.0, 8.0), rng.bool()),
        _ => script,
    };
    Some(before.play(&moves))
}

/// What follows the last move.
fn conclude(mut script: Script, mishaps: &[Mishap], rng: &mut Rng) -> Option<Script> {
    let has = |mishap| mishaps.contains(&mishap);
    let game = script.truth().first()?.clone();
    if game.result.is_some() && (has(IllegalLeft) || has(KingsInCentre)) {
        return None;
    }
    if has(IllegalLeft) {
        script = illegal(script, rng)?.think(3.0);
    }
    if has(KingsInCentre) {
        let result = rng.pick(&[
            GameResult::WhiteWins,
            GameResult::BlackWins,
            GameResult::Draw,
        ]);
        script = script.think(1.0).kings_to_centre(result);
    }
    if has(WindBack) {
        let plies = usize::from(rng.u8(3..=4));
        let after = game.plies.len() - plies;
        let fork = &game.positions()[after];
        let played = game.plies[after].uci.to_move(fork).ok()?;
        script = script.wind_back(
            plies,
            &other_line(fork, played, usize::from(rng.u8(2..=3)), rng)?,
        );
    }
    if has(ClearUp) {
        script = script.clear_up();
    }
    if has(NewGame) || has(ColoursSwapped) {
        let start = Start::default();
        let opening = random_game::line(start.position(), 4, Role::Queen, rng)?;
        script = if has(NewGame) {
            script.new_game(&start)
        } else {
            script.new_game_with_colours_swapped(&start)
        };
        script = script.play(&to_uci_text(start.position(), &opening));
    }
    Some(script)
}

/// A line that does not begin with the move that was played.
fn other_line(position: &Chess, played: Move, plies: usize, rng: &mut Rng) -> Option<String> {
    let line = (0..8).find_map(|_| {
        random_game::line(position, plies, Role::Queen, rng).filter(|line| line[0] != played)
    })?;
    (!line.iter().any(|made| made.is_promotion())).then(|| to_uci_text(position, &line))
}

/// Moves a piece to a nearby empty square that it cannot legally reach.
fn illegal(script: Script, rng: &mut Rng) -> Option<Script> {
    let board = script.position().board();
    let from = any_of(
        script.position().us() & !board.pawns() & !board.kings(),
        rng,
    )?;
    let unreachable = !board.occupied() & !board.attacks_from(from);
    // A rook that jumps along its back rank could be half of castling.
    let nearby = (unreachable & !Bitboard::BACKRANKS)
        .into_iter()
        .filter(|to| to.distance(from) <= 3);
    let to = any_of(nearby.collect(), rng)?;
    Some(script.illegal(from, to))
}

fn any_of(squares: Bitboard, rng: &mut Rng) -> Option<Square> {
    let squares: Vec<Square> = squares.into_iter().collect();
    (!squares.is_empty()).then(|| rng.pick(&squares))
}
