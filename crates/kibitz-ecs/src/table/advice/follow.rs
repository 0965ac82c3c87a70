//! Keeping each table's wishes and its `Evaluation` in step with its games and its cursor.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::{Advice, Engines, Evaluation, ReviewProgress};
use crate::table::{GameState, ReplayCursor};
use kibitz_engine::{Analysis, Course, Effort, Knowledge, PositionKey, Review, Score, Wish};
use kibitz_game::Game;

/// The lines of a table that the engines are asked about.
#[derive(Component, Default, PartialEq)]
pub(super) struct Courses {
    /// To the shown position.
    line: Arc<Course>,
    shown: Scored,
    /// The current game, if another is shown.
    current: Option<Scored>,
    /// The game that is being reviewed.
    pub reviewed: Option<Arc<Course>>,
    is_wanted: bool,
}

/// A game, with the scores that it records.
#[derive(Default, PartialEq)]
struct Scored {
    course: Arc<Course>,
    recorded: Vec<Option<Score>>,
}

impl Scored {
    fn of(game: &Game) -> Self {
        let course = Arc::new(Course::of(game));
        let recorded = Review::recorded_scores(game, &course.positions);
        Self { course, recorded }
    }

    /// The recorded scores, and for the rest those of the analyses that `find` gives.
    fn scores<'a>(
        &self,
        find: impl Fn(&PositionKey) -> Option<&'a Arc<Analysis>>,
    ) -> Vec<Option<Score>> {
        let score = |(key, recorded): (&PositionKey, &Option<Score>)| {
            recorded.or_else(|| find(key)?.score())
        };
        self.course
            .keys
            .iter()
            .zip(&self.recorded)
            .map(score)
            .collect()
    }

    /// The plies, from 1, that the graph's own search would have played.
    fn engines_choices(&self, game: &Game, knowledge: &Knowledge) -> HashSet<usize> {
        let choice = |index: usize| {
            knowledge
                .for_graph(self.course.keys.get(index)?)?
                .best_move()
        };
        let chosen = game
            .plies
            .iter()
            .enumerate()
            .filter(|(i, ply)| choice(*i) == Some(ply.uci));
        chosen.map(|(index, _)| index + 1).collect()
    }
}

impl Courses {
    /// Games are searched from their end, where the hash table learns what is to come.
    fn wishes(&self) -> Vec<Wish> {
        let wish = |course: &Arc<Course>, ply, effort| Wish {
            course: course.clone(),
            ply,
            effort,
        };
        let shown = |effort| {
            self.is_wanted
                .then(|| wish(&self.line, self.line.end(), effort))
        };
        let mut wishes = Vec::from_iter(shown(Effort::Glance));
        if let Some(course) = &self.reviewed {
            wishes.extend(
                (0..=course.end())
                    .rev()
                    .map(|ply| wish(course, ply, Effort::Review)),
            );
        }
        for game in self
            .current
            .iter()
            .chain([&self.shown])
            .filter(|_| self.is_wanted)
        {
            let open = (0..game.recorded.len()).filter(|ply| game.recorded[*ply].is_none());
            wishes.extend(open.rev().map(|ply| wish(&game.course, ply, Effort::Graph)));
        }
        wishes.extend(shown(Effort::Deep));
        wishes
    }
}

#[derive(QueryData)]
pub(super) struct Followed {
    entity: Entity,
    state: Ref<'static, GameState>,
    cursor: Ref<'static, ReplayCursor>,
    review: Option<Ref<'static, ReviewProgress>>,
}

pub(super) fn make_wishes(
    mut tables: Query<(Followed, &mut Courses)>,
    mut gone: RemovedComponents<Courses>,
    advice: Res<Advice>,
    engines: Res<Engines>,
) {
    for table in gone.read() {
        engines.pool.wish(table.to_bits(), Vec::new());
    }
    for (table, mut courses) in &mut tables {
        let has_review_changed = match &table.review {
            Some(review) => review.is_changed(),
            None => courses.reviewed.is_some(),
        };
        let has_changed = table.state.is_changed() || table.cursor.is_changed();
        if !(has_changed || has_review_changed || advice.is_changed() || engines.is_changed()) {
            continue;
        }
        let state = &*table.state;
        let place = table.cursor.place(state);
        let reviewed = table.review.and_then(|review| state.numbered(review.game));
        let new = Courses {
            line: Arc::new(Course::new(place.game.start.position(), place.line())),
            shown: Scored::of(place.game),
            current: (place.number != state.number()).then(|| Scored::of(&state.game)),
            reviewed: reviewed.map(|game| Arc::new(Course::of(game))),
            is_wanted: advice.is_shown || advice.is_published,
        };
        if courses.set_if_neq(new) || engines.is_changed() {
            engines.pool.wish(table.entity.to_bits(), courses.wishes());
        }
    }
}

pub(super) fn show_evaluations(
    mut tables: Query<(Followed, Ref<Courses>, &mut Evaluation)>,
    engines: Res<Engines>,
) {
    for (table, courses, mut evaluation) in &mut tables {
        let mut agenda = engines.pool.agenda();
        let has_news = agenda.take_news(table.entity.to_bits());
        if !(has_news || courses.is_changed() || table.state.is_changed() || engines.is_changed()) {
            continue;
        }
        let (line, knowledge) = (courses.line.clone(), &agenda.knowledge);
        let analysis = knowledge.best(&line.keys[line.end()]).cloned();
        let mut scores = HashMap::new();
        for game in courses.current.iter().chain([&courses.shown]) {
            let known = game
                .course
                .keys
                .iter()
                .zip(game.scores(|key| knowledge.best(key)));
            scores.extend(known.filter_map(|(key, score)| Some((*key, score?))));
        }
        let chosen = table.cursor.game.and_then(|n| table.state.numbered(n));
        let game = chosen.unwrap_or(&table.state.game);
        let history = courses.shown.scores(|key| knowledge.for_graph(key));
        let choices = courses.shown.engines_choices(game, knowledge);
        drop(agenda);
        // After such a move it is the score before it that was wrong.
        let mut review = Review::from_scores(game, &history);
        review
            .mistakes
            .retain(|mistake| !choices.contains(&mistake.ply));
        evaluation.set_if_neq(Evaluation {
            review,
            opening: default(),
            line,
            analysis,
            history,
            scores,
        });
    }
}
