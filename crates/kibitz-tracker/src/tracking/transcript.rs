//! Writing the best story down as a game, with its doubts.

use shakmaty::Position;
use shakmaty::uci::UciMove;

use super::beam::Beam;
use super::costs;
use super::line::{Line, Origin, USUAL_GAP};
use super::story::{Rival, Story};
use kibitz_game::{Doubt, Game, Ply, Reason, Start, Variation};

/// The most other readings that a doubt names.
const MOST_READINGS: usize = 3;
/// The most moves of each.
const LONGEST_READING: usize = 6;

/// The odds against the rivals that are known overstate a doubtful move, which may have others.
const MOST_CONFIDENCE_IN_DOUBT: f32 = 0.8;

/// How settled the game is.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Stage {
    /// More pictures will come, so a move that is not yet clear can wait for them.
    Playing,
    /// There will be no more.
    Over,
    /// There will be no more, and the pieces were put away or set up again. Before that, the
    /// board was last left alone after this many moves.
    PutAway { rested: usize },
    /// There will be no more, and the last ones fit no legal line, for this reason.
    Lost(String),
}

pub(super) fn transcribe(beam: &Beam, start: &Start, stage: &Stage) -> Game {
    let best = beam.best();
    let mut rivals: Vec<Rival> = beam.readings().collect();
    let line = match stage {
        Stage::Playing => firm_part(beam),
        Stage::Over => best.game(),
        Stage::PutAway { rested } => {
            let unmoved = before_going_home(firm_part(beam).sure_part());
            let line = firm_part(beam).cut(unmoved.len().max(*rested));
            rivals.extend(
                [unmoved, line.cut(*rested), best.game()].map(|other| Rival {
                    line: other.clone(),
                    gap: costs::FIRM,
                }),
            );
            rivals.retain(|rival| !rival.line.has_same_moves(line));
            line
        }
        Stage::Lost(_) => best.game().sure_part(),
    };
    let mut forks: Vec<Vec<&Rival>> = vec![Vec::new(); line.len()];
    for rival in &rivals {
        let fork = rival.line.shared_len(line);
        let goes_further = fork == line.len() && rival.line.len() > fork;
        let is_closed = *stage != Stage::Playing || best.declared.is_some();
        // A move that may have been made after the last one is noted on the last one.
        let fork = if goes_further && is_closed {
            fork.wrapping_sub(1)
        } else {
            fork
        };
        if let Some(fork) = forks.get_mut(fork) {
            fork.push(rival);
        }
    }
    let is_lost = matches!(stage, Stage::Lost(_));
    let mut plies: Vec<Ply> = (line.after(0).into_iter().zip(forks).enumerate())
        .map(|(index, ((legal, origin), rivals))| {
            ply(line, index, line.uci(legal), origin, rivals, is_lost)
        })
        .collect();
    // A move that was wrong often shows only in how badly the next ones fit.
    for after in line.ancestry().filter(|after| after.ends_in_guesswork()) {
        let before = after
            .parent()
            .filter(|before| before.last().is_some_and(|(_, origin)| !origin.vouched));
        if let Some(ply) = before.and_then(|before| plies.get_mut(before.len() - 1)) {
            ply.doubt
                .get_or_insert_with(|| Doubt::new("the next move does not quite fit", Vec::new()));
        }
    }
    let is_close = |other: &&Story| *stage != Stage::Playing && other.cost < costs::DOUBTFUL;
    let close = || beam.stories().iter().filter(is_close);
    let is_signalled = (best.declared).is_some_and(|end| end.reason == Reason::KingsInCentre);
    let afterthought = if (beam.was_result_close() && is_signalled)
        || close().any(|other| other.declared != best.declared)
    {
        Some("the result is hard to tell")
    } else if *stage == Stage::Over
        && best.ending().is_none()
        && best.played.is_none()
        && close().any(|other| other.interim.is_some())
    {
        Some("an illegal move may have followed it")
    } else {
        None
    };
    if let Some((reason, last)) = afterthought.zip(plies.last_mut()) {
        last.doubt
            .get_or_insert_with(|| Doubt::new(reason, Vec::new()));
    }
    for ply in plies.iter_mut().filter(|ply| ply.doubt.is_some()) {
        ply.confidence = ply.confidence.min(MOST_CONFIDENCE_IN_DOUBT);
    }
    let mut game = Game::new(start.clone());
    (game.plies, game.variations) = (plies, variations(best));
    game.ending = best.declared.or_else(|| line.ending());
    if let Stage::Lost(reason) = stage {
        game.lost = Some(reason.clone());
    }
    game
}

/// The best line, less the last moves while they may still turn out to be no moves.
pub(super) fn firm_part(beam: &Beam) -> &Line {
    let best = beam.best();
    if let Some(played) = &best.played {
        return played;
    }
    let is_firm = |line: &&Line| {
        let Some((last, origin)) = line.last() else {
            return true;
        };
        let stops_short = |other: &Story| {
            other.game().len() < line.len() && other.game().shared_len(line) == other.game().len()
        };
        let is_contested = (beam.stories().iter())
            .any(|other| other.cost < best.cost + costs::FIRM && stops_short(other));
        let has_landed = line.len() < best.line.len()
            || best.interim.is_some()
            || best.shown.piece_at(last.to()) == line.placement().piece_at(last.to());
        origin.vouched || (has_landed && !is_contested)
    };
    best.game().ancestry().find(is_firm).unwrap_or(best.game())
}

fn ply(
    line: &Line,
    index: usize,
    uci: UciMove,
    origin: Origin,
    mut rivals: Vec<&Rival>,
    is_lost: bool,
) -> Ply {
    let mut ply = Ply::new(uci);
    ply.at = origin.at;
    if origin.vouched {
        return ply;
    }
    rivals.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    let mut readings: Vec<(Vec<UciMove>, f32)> = Vec::new();
    for rival in rivals {
        let moves = reading(line, &rival.line, index);
        if readings
            .iter()
            .all(|(other, _)| other.first() != moves.first())
        {
            readings.push((moves, rival.gap));
        }
    }
    ply.confidence = 1.0 / (1.0 + readings.iter().map(|(_, gap)| (-gap).exp()).sum::<f32>());
    // A game that went astray may have done so wherever another move was conceivable.
    let is_close = |(moves, gap): &(Vec<UciMove>, f32)| {
        *gap < costs::DOUBTFUL || (is_lost && moves.first().is_some_and(|first| *first != uci))
    };
    readings.retain(is_close);
    let reason = if origin.together >= USUAL_GAP || (origin.together > 1 && !readings.is_empty()) {
        "several moves had no picture between them"
    } else if origin.strained {
        "the picture does not quite fit"
    } else if readings.iter().any(|(moves, _)| {
        moves
            .first()
            .is_some_and(|first| is_other_promotion(*first, uci))
    }) {
        "the promoted piece is hard to tell"
    } else if origin.is_askew && !moves_on(line, index) {
        "the piece or its square looks wrong"
    } else if !readings.is_empty() {
        "another reading fits almost as well"
    } else {
        return ply;
    };
    let readings = readings
        .into_iter()
        .take(MOST_READINGS)
        .map(|(moves, _)| moves);
    ply.doubt = Some(Doubt::new(reason, readings.collect()));
    ply
}

/// A line, less the last moves that only put pieces back where they began, as setting up does.
fn before_going_home(line: &Line) -> &Line {
    let home = line.cut(0).position().board();
    let goes_home = |line: &Line| {
        line.last().is_some_and(|(last, origin)| {
            let piece = line.position().board().piece_at(last.to());
            !origin.vouched
                && !last.is_capture()
                && !last.is_castle()
                && piece == home.piece_at(last.to())
        })
    };
    line.ancestry()
        .find(|line| !goes_home(line))
        .unwrap_or(line)
}

fn is_other_promotion(first: UciMove, second: UciMove) -> bool {
    (first.from(), first.to()) == (second.from(), second.to())
        && first.promotion() != second.promotion()
}

/// Whether the piece of one ply later leaves that square or is taken on it, which shows that it was there.
fn moves_on(line: &Line, index: usize) -> bool {
    let moves = line.after(index);
    let square = moves.first().map(|(legal, _)| legal.to());
    moves.iter().skip(1).any(|(later, origin)| {
        !origin.strained && (later.from() == square || Some(later.to()) == square)
    })
}

/// A rival's moves from `index` until it rejoins the line.
fn reading(line: &Line, rival: &Line, index: usize) -> Vec<UciMove> {
    let (own, mut other) = (line.ucis_after(index), rival.ucis_after(index));
    let same = |a: &UciMove, b: &UciMove| a == b;
    let rejoins = (1..other.len()).find(|&at| {
        own.get(at..).is_some_and(|rest| {
            !rest.is_empty() && rest.iter().zip(&other[at..]).all(|(a, b)| same(a, b))
        })
    });
    other.truncate(rejoins.unwrap_or(other.len()).min(LONGEST_READING));
    other
}

/// The lines that were tried on the board, the one that stands there now last.
pub(super) fn variation_lines(story: &Story) -> Vec<Line> {
    let mut story = story.clone();
    story.keep_variation(story.line.clone());
    if let Some(last) = story
        .variations
        .last_mut()
        .filter(|_| story.line.len() == 0)
    {
        *last = before_going_home(last.sure_part()).clone();
    }
    let game = story.game().clone();
    // A line from the very start is another game.
    story
        .variations
        .retain(|line| (1..line.len().min(game.len())).contains(&line.shared_len(&game)));
    story.variations
}

fn variations(story: &Story) -> Vec<Variation> {
    (variation_lines(story).iter())
        .map(|line| {
            let after = line.shared_len(story.game());
            Variation::new(after, line.ucis_after(after))
        })
        .collect()
}
