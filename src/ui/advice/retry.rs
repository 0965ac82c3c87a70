//! "Try again": goes back to each mistake, and lets the player find a better move.

use bevy_egui::egui::{Label, RichText, Ui};
use shakmaty::Position;
use shakmaty::uci::UciMove;

use crate::ui::game_view::{GameView, Puzzle, Retry};
use crate::ui::{labels, theme};
use kibitz_ecs::table::{Evaluation, programs_side};
use kibitz_engine::Analysis;
use kibitz_game::Game;

/// Another move is as good as the engine's if it costs less than this in winning chances. That is
/// half of an inaccuracy.
const MAX_COST: f32 = 0.05;
/// A search that is this many plies deep is trusted with that.
const MIN_DEPTH: u32 = 6;

#[derive(Debug, PartialEq)]
enum Verdict {
    Open,
    Thinking,
    AsInTheGame,
    Wrong,
    Right,
}

/// The mistakes that have a better move. A program's are left out.
pub(super) fn puzzles(game: &Game, evaluation: &Evaluation) -> Vec<Puzzle> {
    let mistakes = evaluation.review().mistakes.iter();
    let own = mistakes.filter(|it| Some(it.mover) != programs_side(game));
    let puzzle = |mistake: &kibitz_engine::Mistake| {
        let better = evaluation.better_move(mistake.ply)?;
        Some(Puzzle {
            mistake: *mistake,
            better,
        })
    };
    own.filter_map(puzzle).collect()
}

/// `analysis` is that of the position after the move that was tried.
fn judge(puzzle: &Puzzle, tried: UciMove, analysis: Option<&Analysis>) -> Verdict {
    let is_deep = |it: &&Analysis| it.depth >= MIN_DEPTH || it.best_move().is_none();
    let score = analysis.filter(is_deep).and_then(Analysis::score);
    let sign = puzzle.mistake.mover.fold_wb(1.0, -1.0);
    match score.map(|it| sign * (puzzle.mistake.before.chances() - it.chances())) {
        _ if tried == puzzle.better => Verdict::Right,
        None => Verdict::Thinking,
        Some(cost) if cost < MAX_COST => Verdict::Right,
        Some(_) => Verdict::Wrong,
    }
}

/// Shows the position before a mistake, or ends if there are no more.
pub(super) fn go_to_puzzle(view: &mut GameView, puzzles: Vec<Puzzle>, index: usize) {
    let game = view.place.number;
    view.memory.retry = puzzles.get(index).copied().map(|puzzle| {
        view.go_to_ply(puzzle.mistake.ply - 1);
        Retry {
            game,
            puzzles,
            index,
            is_solved: false,
        }
    });
}

pub(super) fn retry_ui(ui: &mut Ui, view: &mut GameView, evaluation: &Evaluation) {
    let Some(Retry {
        game,
        puzzles,
        index,
        is_solved,
    }) = view.memory.retry.clone()
    else {
        return;
    };
    let (puzzle, place) = (puzzles[index], &view.place);
    let ply = puzzle.mistake.ply;
    let Some(played) = place
        .game
        .plies
        .get(ply - 1)
        .filter(|_| place.number == game)
    else {
        return view.memory.retry = None;
    };
    let analysis = evaluation
        .analysis()
        .filter(|_| evaluation.position() == place.position());
    let verdict = match place.path[..] {
        _ if is_solved => Verdict::Right,
        [] if place.ply == ply => Verdict::AsInTheGame,
        [tried] if place.ply == ply - 1 => judge(&puzzle, tried, analysis),
        [] if place.ply == ply - 1 => Verdict::Open,
        _ => Verdict::Wrong,
    };
    let (before, colours) = (&place.positions[ply - 1], theme::colours(ui));
    let (name, better) = (
        labels::line(before, &[played.uci]),
        labels::line(before, &[puzzle.better]),
    );
    let (words, colour) = match verdict {
        Verdict::Open => {
            let (sign, side) = (
                puzzle.mistake.mark.sign(),
                before.turn().fold_wb("White", "Black"),
            );
            (
                format!("{name}{sign} was played. Find a better move for {side}."),
                colours.text,
            )
        }
        Verdict::Thinking => ("Checking that move…".to_owned(), colours.faint),
        Verdict::AsInTheGame => ("That is the move of the game.".to_owned(), colours.unsure),
        Verdict::Wrong => ("There is a better one.".to_owned(), colours.unsure),
        Verdict::Right if place.path.first() == Some(&puzzle.better) => {
            (format!("{better} is the best move."), colours.sure)
        }
        Verdict::Right => (
            format!("Good. The engine's choice is {better}."),
            colours.sure,
        ),
    };
    let (is_right, mut next) = (verdict == Verdict::Right, None);
    let title = format!("Try again: {} of {}", index + 1, puzzles.len());
    theme::title_row_ui(ui, theme::caption(&title), |ui| {
        next = ui.button("Stop").clicked().then_some(puzzles.len());
    });
    ui.add(Label::new(RichText::new(words).color(colour)).wrap());
    ui.horizontal(|ui| {
        if !is_right
            && verdict != Verdict::Open
            && ui.add(theme::main_button("Once more")).clicked()
        {
            next = Some(index);
        }
        if !is_right && ui.button("Show it").clicked() {
            view.go_to_ply(ply - 1);
            view.try_moves(&[puzzle.better]);
        }
        let name = if index + 1 < puzzles.len() {
            "Next"
        } else {
            "Done"
        };
        if ui
            .add(bevy_egui::egui::Button::new(name).selected(is_right))
            .clicked()
        {
            next = Some(index + 1);
        }
    });
    ui.separator();
    match (next, &mut view.memory.retry) {
        (Some(index), _) => go_to_puzzle(view, puzzles, index),
        (None, Some(retry)) => retry.is_solved = is_right,
        (None, None) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_engine::{Analyst, Limit, Query, Review, Score};

    #[test]
    fn the_engines_move_and_any_that_is_as_good_are_right() {
        let mut game = Game::default();
        for uci in ["e2e4", "e7e5", "d1h5", "b8c6", "f1c4", "g8f6"] {
            game.play(uci.parse().unwrap()).unwrap();
        }
        let mut scores = vec![Some(Score::Centipawns(150)); 6];
        scores.push(Some(Score::Centipawns(5000)));
        let mistake = Review::from_scores(&game, &scores).mistakes[0];
        let puzzle = Puzzle {
            mistake,
            better: "g7g6".parse().unwrap(),
        };
        let verdict = |tried: &str, depth| {
            let mut query = Query::new(game.positions()[5].clone(), Limit::depth(depth));
            query.moves.push(tried.parse().unwrap());
            let analysis =
                Analyst::new(Default::default()).search(&query, &false.into(), &mut |_| {});
            judge(&puzzle, query.moves[0], Some(&analysis))
        };
        assert_eq!(verdict("g7g6", 1), Verdict::Right);
        assert_eq!(verdict("d8e7", 1), Verdict::Thinking);
        assert_eq!(verdict("d8e7", MIN_DEPTH), Verdict::Right);
        assert_eq!(verdict("a7a6", MIN_DEPTH), Verdict::Wrong);
    }
}
