//! The advice widgets in the side panel.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Button, RichText, Ui};
use shakmaty::uci::UciMove;

use super::graph::graph_ui;
use super::lines::{lines_ui, score_ui};
use super::play::{PlayMenu, game_buttons_ui};
use super::retry::{go_to_puzzle, puzzles, retry_ui};
use super::review::{accuracy_ui, progress_ui};
use super::visibility::{AdviceVisibility, StepAdvice};
use crate::ui::actions::send;
use crate::ui::game_view::GameView;
use crate::ui::{labels, theme};
use kibitz_ecs::feed::CameraFeed;
use kibitz_ecs::settings::{AdviceMode, Settings};
use kibitz_ecs::table::{
    Evaluation, GameState, Opponent, ReplayCursor, ReviewGame, ReviewProgress, SeenBy, StopReview,
    Table,
};
use kibitz_engine::{Review, Score};

/// Where a click on the advice leads.
pub(in crate::ui) enum AdviceClick {
    /// To the position after this ply of the shown game.
    Ply(usize),
    /// These moves on from the shown position.
    Line(Vec<UciMove>),
}

impl AdviceClick {
    pub fn apply(self, view: &mut GameView) {
        match self {
            Self::Ply(ply) => view.go_to_ply(ply),
            Self::Line(moves) => view.try_moves(&moves),
        }
    }
}

type AdviceData = (
    &'static Evaluation,
    &'static GameState,
    &'static ReplayCursor,
    Option<&'static ReviewProgress>,
);

#[derive(SystemParam)]
pub(in crate::ui) struct AdvicePanel<'w, 's> {
    tables: Query<'w, 's, AdviceData>,
    opponents: Query<'w, 's, &'static Opponent>,
    cameras: Query<'w, 's, (Entity, &'static Table, &'static SeenBy)>,
    feeds: Query<'w, 's, &'static CameraFeed>,
    menu: Local<'s, PlayMenu>,
    advice: AdviceVisibility<'w, 's>,
    settings: Res<'w, Settings>,
    commands: Commands<'w, 's>,
}

impl AdvicePanel<'_, '_> {
    pub fn is_shown(&self) -> bool {
        self.advice.shows_scores()
    }

    /// Whether a table's best moves are shown, and not only its score.
    pub fn shows_moves(&self, table: Entity) -> bool {
        self.advice.shows_moves(table)
    }

    /// A table's evaluation, unless advice is hidden.
    pub fn evaluation(&self, table: Entity) -> Option<&Evaluation> {
        let (evaluation, ..) = self.tables.get(table).ok()?;
        self.is_shown().then_some(evaluation)
    }

    /// The table of the one real board, if there is just one and it is being watched.
    fn camera(&self) -> Option<Entity> {
        let mut boards = self.cameras.iter().filter(|(_, table, _)| table.board > 0);
        let (entity, _, source) = boards.next().filter(|_| boards.next().is_none())?;
        let feed = self.feeds.get(source.0).ok()?;
        (!feed.is_demo && !feed.state.is_over()).then_some(entity)
    }

    /// The opening's name, the score, the lines and the review; or the name and how to see the rest.
    pub fn ui(&mut self, ui: &mut Ui, table: Entity, view: &mut GameView) -> Option<AdviceClick> {
        let (evaluation, state, cursor, progress) = self.tables.get(table).ok()?;
        let (is_shown, shows_moves) = (self.is_shown(), self.shows_moves(table));
        if evaluation.is_withheld() {
            ui.weak("No advice while a game is played on Lichess");
            view.memory.retry = None;
            return None;
        }
        retry_ui(ui, view, evaluation);
        if view.memory.is_puzzling() {
            return None;
        }
        let camera = self.camera();
        let is_locked = self.settings.advice == AdviceMode::Never;
        let commands = &mut self.commands;
        if let Ok(opponent) = self.opponents.get(table) {
            let can_leave = self.tables.iter().nth(1).is_some();
            game_buttons_ui(ui, (table, state, opponent), can_leave, commands);
        }
        theme::title_row_ui(ui, theme::caption("Engine"), |ui| {
            let (name, hint) = match (is_shown, shows_moves) {
                (true, true) => ("Hide", "Hide all advice (H)"),
                (true, false) => ("Show lines", "Show the best moves of this live game (H)"),
                (false, _) => ("Show", "Show the engine's advice (H)"),
            };
            let toggle = ui
                .add_enabled(!is_locked, Button::new(name))
                .on_hover_text(hint);
            if toggle
                .on_disabled_hover_text("The settings keep advice hidden")
                .clicked()
            {
                send(commands, ui, StepAdvice);
            }
            self.menu.ui(
                ui,
                (evaluation.position(), camera),
                &self.settings.engine,
                commands,
            );
            let number = cursor.game.filter(|n| state.numbered(*n).is_some());
            let game = number.unwrap_or(state.number());
            let has_moves = state
                .numbered(game)
                .is_some_and(|game| !game.plies.is_empty());
            let hint = "Score every move, and mark the mistakes with better lines";
            match progress {
                _ if !shows_moves => {}
                Some(_) if ui.button("Stop").clicked() => send(commands, ui, StopReview { table }),
                Some(_) => {}
                None if ui
                    .add_enabled(has_moves, Button::new("Review"))
                    .on_hover_text(hint)
                    .clicked() =>
                {
                    send(commands, ui, ReviewGame { table, game });
                }
                None => {}
            }
        });
        let opening = evaluation
            .opening()
            .map_or(" ".to_owned(), ToString::to_string);
        ui.add(egui::Label::new(RichText::new(opening).small().weak()).truncate());
        if !is_shown {
            return None;
        }
        score_ui(ui, evaluation, 15.0);
        if !shows_moves {
            return None;
        }
        let mut click = lines_ui(ui, evaluation).map(AdviceClick::Line);
        let game = cursor
            .game
            .and_then(|n| state.numbered(n))
            .unwrap_or(&state.game);
        // Show accuracy only after a review, since the graph's quick scores would give another
        // figure.
        let is_reviewed = game.plies.first().and_then(Score::of_ply).is_some();
        match progress {
            Some(progress) => progress_ui(ui, progress),
            None if is_reviewed => {
                let review: &Review = evaluation.review();
                click = accuracy_ui(ui, review, shown_ply(evaluation, cursor))
                    .map(AdviceClick::Ply)
                    .or(click);
            }
            None => {}
        }
        let is_over = game.ending.is_some() || is_reviewed || !view.can.is_live;
        let puzzles = puzzles(game, evaluation);
        if is_over && !puzzles.is_empty() && view.memory.retry.is_none() {
            let name = format!("Try again: {}", labels::count(puzzles.len(), "mistake"));
            if theme::wide_button(ui, true, &name, "Find the better moves yourself").clicked() {
                go_to_puzzle(view, puzzles, 0);
            }
        }
        click
    }

    /// The graph, as wide as there is room, unless advice is hidden.
    pub fn graph_ui(&self, ui: &mut Ui, table: Entity, height: f32) -> Option<AdviceClick> {
        let (evaluation, (.., cursor, _)) =
            self.evaluation(table).zip(self.tables.get(table).ok())?;
        let size = egui::vec2(ui.available_width(), height);
        graph_ui(ui, size, evaluation, shown_ply(evaluation, cursor)).map(AdviceClick::Ply)
    }
}

fn shown_ply(evaluation: &Evaluation, cursor: &ReplayCursor) -> usize {
    let end = evaluation.history().len().saturating_sub(1);
    cursor.ply.map_or(end, |ply| ply.min(end))
}
