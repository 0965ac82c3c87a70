//! Writing a review into a game, in place of an earlier one. What people wrote stays.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Color};

use super::{Mark, Mistake, Review};
use crate::score::command_in;
use crate::{Analysis, Line};
use kibitz_game::{Game, Ply, Variation};

/// Begins the game's comment that gives each side's accuracy.
const SUMMARY: &str = "review:";
/// Begins the comment at the end of a better line, which gives its score.
const LINE_END: &str = "engine:";
const WAS_BEST: &str = " was best.";
/// More plies than this of a short search are mostly guesses.
const MAX_LINE: usize = 8;
/// `!`, `?`, `!!`, `??`, `!?` and `?!`, of which a move has one at most.
const JUDGEMENTS: RangeInclusive<u8> = 1..=6;

impl Review {
    /// Gives a game an `[%eval]` for each move, marks with better lines, and a summary.
    /// `analyses` has one for each of [`Game::positions`].
    #[doc(hidden)]
    pub fn write_into(game: &mut Game, analyses: &[Analysis]) -> Self {
        erase(game);
        let positions = game.positions();
        let commands = analyses.iter().map(|a| a.score().map(|s| s.to_command()));
        for (index, command) in commands.take(positions.len()).enumerate() {
            match index.checked_sub(1) {
                Some(ply) => drop(game.plies[ply].comments.splice(..0, command)),
                None if game.start.is_usual() => {}
                None => game.comments.extend(command),
            }
        }
        let mut review = Self::unmarked(game, &Self::recorded_scores(game, &positions));
        review.mistakes.retain(|mistake| {
            let index = mistake.ply - 1;
            let best = analyses.get(index).and_then(|found| found.lines.first());
            best.is_some_and(|best| mark(game, mistake, &positions[index], best))
        });
        let sides: Vec<String> = (Color::ALL.into_iter())
            .filter_map(|side| review.summary(side))
            .collect();
        let engines: BTreeSet<&str> = analyses.iter().map(|found| &*found.engine).collect();
        let engines: Vec<&str> = engines.into_iter().filter(|e| !e.is_empty()).collect();
        if !sides.is_empty() {
            let engine = engines.join(" and ");
            game.comments
                .push(format!("{SUMMARY} {engine}. {}.", sides.join(". ")));
        }
        review
    }

    /// A game as it was before it was reviewed.
    #[doc(hidden)]
    pub fn erased_from(game: &Game) -> Game {
        let mut game = game.clone();
        erase(&mut game);
        game
    }
}

/// Marks a move, unless it is the engine's own choice. In that case the score before it was wrong.
fn mark(game: &mut Game, mistake: &Mistake, before: &Chess, best: &Line) -> bool {
    let index = mistake.ply - 1;
    let ply = &mut game.plies[index];
    let better = best.moves.first().and_then(|uci| uci.to_move(before).ok());
    let Some(better) = better.filter(|better| ply.uci.to_move(before).ok() != Some(*better)) else {
        return false;
    };
    if !ply.glyphs.iter().any(|glyph| JUDGEMENTS.contains(glyph)) {
        ply.glyphs.push(mistake.mark.glyph());
    }
    let san = SanPlus::from_move(before.clone(), better);
    ply.comments
        .push(format!("{}. {san}{WAS_BEST}", mistake.mark));

    let is_that_line = |line: &Variation| {
        let first = line.plies.first().and_then(|p| p.uci.to_move(before).ok());
        line.after == index && first == Some(better)
    };
    if !game.variations.iter().any(is_that_line) {
        let mut line = Variation::new(index, best.moves.iter().copied().take(MAX_LINE));
        if let Some(last) = line.plies.last_mut() {
            last.comments.push(format!("{LINE_END} {}", best.score));
        }
        game.variations.push(line);
    }
    true
}

fn erase(game: &mut Game) {
    game.comments.retain(|text| !is_summary(text));
    cut(&mut game.comments, command_in);
    for ply in &mut game.plies {
        cut(&mut ply.comments, command_in);
        for mark in Mark::ALL {
            if cut(&mut ply.comments, |text| remark_in(text, mark)) {
                ply.glyphs.retain(|glyph| *glyph != mark.glyph());
            }
        }
    }
    game.variations.retain(|line| !is_untouched(line));
}

/// Cuts what `find` finds out of comments, and says whether there was any.
fn cut(comments: &mut Vec<String>, find: impl Fn(&str) -> Option<Range<usize>>) -> bool {
    let mut was_found = false;
    comments.retain_mut(|text| {
        while let Some(place) = find(text) {
            let rest = [text[..place.start].trim(), text[place.end..].trim()];
            *text = rest.join(" ").trim().to_owned();
            was_found = true;
        }
        !text.is_empty()
    });
    was_found
}

/// Where a comment says something like `Blunder. Nf3 was best.`
fn remark_in(text: &str, mark: Mark) -> Option<Range<usize>> {
    let opening = format!("{mark}. ");
    text.match_indices(&opening).find_map(|(start, _)| {
        let (san, _) = text[start + opening.len()..].split_once(WAS_BEST)?;
        (!san.contains(' ')).then(|| start..start + opening.len() + san.len() + WAS_BEST.len())
    })
}

/// Whether a variation is a better line to which nobody has added anything.
fn is_untouched(line: &Variation) -> bool {
    let is_plain = |ply: &Ply| ply.glyphs.is_empty() && ply.comments_before.is_empty();
    let is_score = |text: &str| {
        text.strip_prefix(LINE_END)
            .is_some_and(|s| !s.trim().contains(' '))
    };
    line.plies.split_last().is_some_and(|(last, others)| {
        matches!(last.comments.as_slice(), [only] if is_score(only))
            && others.iter().all(|ply| ply.comments.is_empty())
            && line.plies.iter().all(is_plain)
            && line.variations.is_empty()
    })
}

fn is_summary(text: &str) -> bool {
    let ends_so = |ending| text.ends_with(ending);
    text.starts_with(SUMMARY) && (ends_so(" blunder.") || ends_so(" blunders."))
}

pub(super) fn has_summary(game: &Game) -> bool {
    game.comments.iter().any(|text| is_summary(text))
}

pub(super) fn is_marked(ply: &Ply) -> bool {
    let says = |text: &String| Mark::ALL.iter().any(|m| remark_in(text, *m).is_some());
    ply.comments.iter().any(says)
}
