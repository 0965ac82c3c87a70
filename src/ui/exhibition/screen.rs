//! Draws the public screen: one game, a guide for visitors, or the grid.

mod tiles;

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Rect};
use shakmaty::{Color, Position};

use super::caption::{Caption, Header, billing};
use super::cards::Card;
use super::guide::Guide;
use super::moves::paint_moves;
use super::plan::Plan;
use super::qr::{Codes, Link};
use super::seats::{Seat, Seats};
use super::show::{Show, Stage};
use crate::ui::advice::bar_ui;
use crate::ui::boards::ink::{Cut, Ink};
use crate::ui::boards::players::Face;
use kibitz_board::{BoardPainter, ChangeView, Viewing};
use kibitz_ecs::settings::{Settings, Theme, View};
use kibitz_ecs::table::exhibit::Act;
use kibitz_ecs::table::{Advice, Evaluation, GameState};
use kibitz_game::Game;
use kibitz_hall::broadcast::Publicity;
use kibitz_shell::{Alarm, Canvas, Quality, font};
use kibitz_tracker::tracking::Status;

#[derive(SystemParam)]
pub(super) struct Sights<'w, 's> {
    show: Res<'w, Show>,
    seats: Seats<'w, 's>,
    stage: Single<'w, 's, (&'static GameState, &'static Evaluation), With<Stage>>,
    publicity: Option<Res<'w, Publicity>>,
    advice: Res<'w, Advice>,
    settings: Res<'w, Settings>,
    theme: Res<'w, Theme>,
    quality: Res<'w, Quality>,
    board: BoardPainter<'w, 's>,
    viewing: Res<'w, Viewing>,
    time: Res<'w, Time<Real>>,
    alarm: Res<'w, Alarm>,
}

pub(super) fn draw_the_screen(
    mut canvas: Canvas,
    sights: Sights,
    mut views: MessageWriter<ChangeView>,
    mut codes: Local<Codes>,
) {
    let Some(context) = canvas.context() else {
        return;
    };
    let screen = context.viewport_rect();
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(screen);
    let ui = &mut egui::Ui::new(context.clone(), "exhibition".into(), whole);
    if *sights.quality != Quality::Full || sights.settings.reduced_motion {
        ui.style_mut().animation_time = 0.0;
    }
    let ink = &Ink::new(ui.painter().clone(), &sights.theme);
    ink.painter.rect_filled(screen, 0.0, ink.background);

    let mut plan = Plan::of(screen, sights.seats.iter().len().saturating_sub(1));
    // A picture would leave a hole beside it, which a diagram on the bare screen does not.
    if !sights.has_bar() && sights.viewing.view == View::Solid {
        plan.board = plan.board.union(plan.bar);
    }
    let pixels = (plan.board.size() * context.pixels_per_point()).round();
    views.write(ChangeView::Resize(uvec2(pixels.x as u32, pixels.y as u32)));
    let (show, nobody) = (&*sights.show, Seat::default());
    let featured = show.featured.and_then(|table| sights.seats.get(table).ok());
    let seat = featured.map_or(&nobody, |(_, _, seat, _)| seat);
    sights.header(ink, seat).paint(ink, plan.header);
    if show.shows_grid {
        return sights.paint_tiles(ink, plan.below, Some(&mut codes));
    }
    if let Some(strip) = plan.strip {
        sights.paint_tiles(ink, strip, None);
    }
    match (show.programme.act(), &seat.state.status) {
        (Act::Undo(chores), Status::Lost { squares }) => {
            let settings = &sights.settings.exhibition;
            let closes =
                featured.map_or(f64::INFINITY, |(.., steward)| steward.0.deadline(settings));
            let closes_in = closes - sights.time.elapsed_secs_f64();
            sights.alarm.within(Duration::from_secs(1));
            Guide::to_undo(&seat.state.game, chores, squares, closes_in).paint(ink, plan.body);
        }
        (Act::Tidy(chores), _) => Guide::to_tidy(chores).paint(ink, plan.body),
        _ => sights.paint_game(ink, ui, &plan, seat, &mut codes),
    }
}

impl Sights<'_, '_> {
    fn shows_scores(&self, game: &Game) -> bool {
        self.publicity
            .as_ref()
            .is_none_or(|publicity| publicity.shows_scores(game))
    }

    /// The whole of the game that the board shows a part of.
    fn whole_game(&self) -> &Game {
        match self.show.programme.act() {
            Act::Replay { game, .. } | Act::Highlight { game, .. } => game,
            _ => &self.stage.0.game,
        }
    }

    fn has_bar(&self) -> bool {
        self.advice.is_shown && self.shows_scores(self.whole_game())
    }

    fn header(&self, ink: &Ink, seat: &Seat) -> Header {
        let (show, game) = (&*self.show, &self.stage.0.game);
        let delay = self
            .publicity
            .as_ref()
            .map_or(Duration::ZERO, |publicity| publicity.delay);
        let live = (if delay.is_zero() { "Live" } else { "Delayed" }, ink.bad);
        let is_replay = !show.shows_grid && matches!(show.programme.act(), Act::Replay { .. });
        let badge = match show.programme.act() {
            _ if show.shows_grid => live,
            Act::Replay { .. } | Act::Highlight { .. } => ("Replay", ink.accent),
            _ if seat.is_offline => ("Offline", ink.raised),
            Act::Result(_) => ("Result", ink.warning),
            _ if seat.is_over && !game.plies.is_empty() => ("Ended", ink.raised),
            _ => live,
        };
        let own = Some(self.settings.exhibition.title.clone()).filter(|title| !title.is_empty());
        let title = if is_replay {
            billing(game, true).unwrap_or_else(|| "An earlier game".to_owned())
        } else {
            own.or_else(|| billing(&seat.state.game, false))
                .unwrap_or_else(|| "Kibitz".to_owned())
        };
        let featured = show.featured.and_then(|table| self.seats.get(table).ok());
        let aside = match (featured, self.seats.iter().len()) {
            (_, boards) if show.shows_grid => format!("{boards} boards"),
            _ if is_replay && (seat.is_over || seat.standing.is_none()) => String::new(),
            _ if is_replay && show.programme.untidy().is_some() => {
                "Set up the pieces to play".to_owned()
            }
            _ if is_replay => "Make a move to play".to_owned(),
            (Some((_, table, ..)), 2..) => format!("Board {}", table.board),
            _ => String::new(),
        };
        Header {
            badge,
            title,
            aside,
        }
    }

    fn paint_game(
        &self,
        ink: &Ink,
        ui: &mut egui::Ui,
        plan: &Plan,
        seat: &Seat,
        codes: &mut Codes,
    ) {
        let (act, (GameState { game, .. }, evaluation)) = (self.show.programme.act(), *self.stage);
        let whole = self.whole_game();
        let (position, shows_scores) = (game.position(), self.shows_scores(whole));
        self.board.paint(&ink.painter, plan.board);
        if self.viewing.view == View::Solid {
            // The picture gets the corners of the panels round it.
            let (mask, outside) = ((6.0, ink.background), egui::StrokeKind::Outside);
            ink.painter.rect_stroke(plan.board, 14.0, mask, outside);
        }
        if self.has_bar() {
            bar_ui(ui, plan.bar, evaluation.score_of(&position), true);
        }
        Caption::of(act, game, &seat.state.status, shows_scores).paint(ink, plan.caption);
        let is_live = matches!(act, Act::Live | Act::Wait);
        for side in Color::ALL {
            let face = Face::of(&seat.clock, side).filter(|_| is_live);
            self.tick(face.as_ref());
            let is_to_move = *act == Act::Live && position.turn() == side;
            Card {
                game,
                side,
                is_to_move,
                face,
            }
            .paint(ink, plan.cards[side]);
        }

        let page =
            Link::to_page(self.publicity.as_deref()).filter(|_| !matches!(act, Act::Replay { .. }));
        let link = page.or_else(|| Link::to_game(whole).filter(|_| shows_scores));
        if let Some(link) = &link {
            codes.paint(ink, plan.code, link);
        }
        let room = if link.is_some() {
            plan.moves
        } else {
            plan.moves.union(plan.code)
        };
        match seat.state.status {
            Status::WhiteToMove | Status::BlackToMove
                if is_live && game.plies.is_empty() && seat.standing.is_some() && !seat.is_over =>
            {
                paint_invitation(ink, room, position.turn());
            }
            _ => paint_moves(ink, room, game),
        }
    }

    /// Wakes the screen when a clock has something else to show.
    fn tick(&self, face: Option<&Face>) {
        if let Some(wait) = face.and_then(|face| face.changes_in) {
            self.alarm.within(wait);
        }
    }
}

fn paint_invitation(ink: &Ink, rect: Rect, side: Color) {
    ink.painter.rect_filled(rect, 14.0, ink.accent);
    let (mut room, text) = (rect.shrink2(egui::vec2(24.0, 10.0)), ink.on(ink.accent));
    let top = room.cut_top(room.height() * 0.48, 8.0);
    ink.write(
        top,
        Align2::CENTER_BOTTOM,
        "Your move",
        font::title(60.0),
        text,
    );
    let words = format!(
        "Move a {} piece on the board to begin.",
        side.fold_wb("white", "black")
    );
    ink.write(room, Align2::CENTER_TOP, &words, font::text(28.0), text);
}
