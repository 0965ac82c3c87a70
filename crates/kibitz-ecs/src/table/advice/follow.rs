//! Keeping each table's search requests and its `Evaluation` in step with its games and its cursor.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use shakmaty::uci::UciMove;

use super::{Advice, Engines, Evaluation, ReviewProgress};
use crate::table::{GameState, ReplayCursor};
use kibitz_engine::{
    Analysis, AnalysisCache, Effort, GameLine, PositionKey, Review, Score, SearchRequest,
};
use kibitz_game::Game;

/// The lines of a table that the engines are asked about.
#[derive(Component, Default, PartialEq)]
pub(super) struct TableLines {
    /// To the shown position.
    line: Arc<GameLine>,
    shown: Scored,
    /// The current game, if another is shown.
    current: Option<Scored>,
    /// The game that is being reviewed.
    pub reviewed: Option<Arc<GameLine>>,
    is_wanted: bool,
    is_forbidden: bool,
}

/// A game, with the scores that it records.
#[derive(Default, PartialEq)]
struct Scored {
    game_line: Arc<GameLine>,
    recorded: Vec<Option<Score>>,
}

impl Scored {
    fn of(game: &Game) -> Self {
        let game_line = Arc::new(GameLine::of(game));
        let recorded = Review::recorded_scores(game, &game_line.positions);
        Self {
            game_line,
            recorded,
        }
    }

    /// The recorded scores, and for the rest those of the analyses that `find` gives.
    fn scores<'a>(
        &self,
        find: impl Fn(&PositionKey) -> Option<&'a Arc<Analysis>>,
    ) -> Vec<Option<Score>> {
        let score = |(key, recorded): (&PositionKey, &Option<Score>)| {
            recorded.or_else(|| find(key)?.score())
        };
        self.game_line
            .keys
            .iter()
            .zip(&self.recorded)
            .map(score)
            .collect()
    }

    /// What the graph's own search would have played as each ply.
    fn engines_choices(&self, cache: &AnalysisCache) -> Vec<Option<UciMove>> {
        let choice = |key| cache.for_graph(key)?.best_move();
        self.game_line.keys.iter().map(choice).collect()
    }
}

impl TableLines {
    /// Games are searched from their end, where the hash table learns what is to come.
    fn requests(&self) -> Vec<SearchRequest> {
        let request = |game_line: &Arc<GameLine>, ply, effort| SearchRequest {
            game_line: game_line.clone(),
            ply,
            effort,
        };
        let shown = |effort| {
            self.is_wanted
                .then(|| request(&self.line, self.line.end(), effort))
        };
        let mut requests = Vec::from_iter(shown(Effort::Quick));
        if let Some(game_line) = &self.reviewed {
            requests.extend(
                (0..=game_line.end())
                    .rev()
                    .map(|ply| request(game_line, ply, Effort::Review)),
            );
        }
        for game in self
            .current
            .iter()
            .chain([&self.shown])
            .filter(|_| self.is_wanted)
        {
            let open = (0..game.recorded.len()).filter(|ply| game.recorded[*ply].is_none());
            requests.extend(
                open.rev()
                    .map(|ply| request(&game.game_line, ply, Effort::Graph)),
            );
        }
        requests.extend(shown(Effort::Deep));
        requests
    }
}

#[derive(QueryData)]
pub(super) struct Followed {
    entity: Entity,
    state: Ref<'static, GameState>,
    cursor: Ref<'static, ReplayCursor>,
    review: Option<Ref<'static, ReviewProgress>>,
}

pub(super) fn request_searches(
    mut tables: Query<(Followed, &mut TableLines)>,
    mut gone: RemovedComponents<TableLines>,
    advice: Res<Advice>,
    engines: Res<Engines>,
) {
    for table in gone.read() {
        engines.pool.request(table.to_bits(), Vec::new());
    }
    for (table, mut lines) in &mut tables {
        let has_review_changed = match &table.review {
            Some(review) => review.is_changed(),
            None => lines.reviewed.is_some(),
        };
        let has_changed = table.state.is_changed() || table.cursor.is_changed();
        if !(has_changed || has_review_changed || advice.is_changed() || engines.is_changed()) {
            continue;
        }
        let state = &*table.state;
        let place = table.cursor.place(state);
        let reviewed = table.review.and_then(|review| state.numbered(review.game));
        let is_forbidden = advice.is_forbidden || place.game.forbids_advice();
        let new = TableLines {
            line: Arc::new(GameLine::new(place.game.start.position(), place.line())),
            shown: Scored::of(place.game),
            current: (place.number != state.number()).then(|| Scored::of(&state.game)),
            reviewed: reviewed
                .filter(|game| !is_forbidden && !game.forbids_advice())
                .map(|game| Arc::new(GameLine::of(game))),
            is_wanted: (advice.is_shown || advice.is_published) && !is_forbidden,
            is_forbidden,
        };
        if lines.set_if_neq(new) || engines.is_changed() {
            engines
                .pool
                .request(table.entity.to_bits(), lines.requests());
        }
    }
}

pub(super) fn show_evaluations(
    mut tables: Query<(Followed, Ref<TableLines>, &mut Evaluation)>,
    engines: Res<Engines>,
) {
    for (table, lines, mut evaluation) in &mut tables {
        let mut scheduler = engines.pool.scheduler();
        let has_news = scheduler.take_changed(table.entity.to_bits());
        if !(has_news || lines.is_changed() || table.state.is_changed() || engines.is_changed()) {
            continue;
        }
        let (line, cache) = (lines.line.clone(), &scheduler.cache);
        if lines.is_forbidden {
            // Earlier searches and the opening's name would be advice too.
            let (opening, is_withheld) = (None.into(), true);
            evaluation.set_if_neq(Evaluation {
                line,
                opening,
                is_withheld,
                ..default()
            });
            continue;
        }
        let analysis = cache.best(&line.keys[line.end()]).cloned();
        let mut scores = HashMap::new();
        for game in lines.current.iter().chain([&lines.shown]) {
            let known = game
                .game_line
                .keys
                .iter()
                .zip(game.scores(|key| cache.best(key)));
            scores.extend(known.filter_map(|(key, score)| Some((*key, score?))));
        }
        let chosen = table.cursor.game.and_then(|n| table.state.numbered(n));
        let game = chosen.unwrap_or(&table.state.game);
        let history = lines.shown.scores(|key| cache.for_graph(key));
        let choices = lines.shown.engines_choices(cache);
        drop(scheduler);
        // After such a move it is the score before it that was wrong.
        let mut review = Review::from_scores(game, &history);
        let choice = |ply: usize| choices.get(ply - 1).copied().flatten();
        review
            .mistakes
            .retain(|it| choice(it.ply) != Some(game.plies[it.ply - 1].uci));
        // A review writes the better move as the first variation.
        let noted = |ply: usize| {
            let line = game.variations.iter().find(|line| line.after + 1 == ply)?;
            Some(line.plies.first()?.uci)
        };
        let plies = review.mistakes.iter().map(|it| it.ply);
        let better_moves = plies.filter_map(|ply| Some((ply, choice(ply).or_else(|| noted(ply))?)));
        evaluation.set_if_neq(Evaluation {
            better_moves: better_moves.collect(),
            is_withheld: false,
            review,
            opening: default(),
            line,
            analysis,
            history,
            scores,
        });
    }
}
