//! Draws the public screen: one game, a guide for visitors, or the grid.

mod tiles;

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Rect};
use shakmaty::{Color, Position};

use super::caption::{Caption, CaptionHeader, event_title};
use super::cards::PlayerCard;
use super::guide::Guide;
use super::layout::ScreenLayout;
use super::lists::PublicList;
use super::moves::paint_moves;
use super::opponent::{PromptCard, way_out};
use super::public_table::{PublicTable, PublicTables};
use super::qr_code::{QrCache, QrLink};
use super::state::{ExhibitionState, ExhibitionTable};
use crate::ui::advice::bar_ui;
use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::ClockFace;
use crate::ui::theme;
use kibitz_board::{BoardPainter, ChangeView, Viewing};
use kibitz_ecs::settings::{Settings, Theme, View};
use kibitz_ecs::table::exhibit::Act;
use kibitz_ecs::table::{Advice, Evaluation, GameState, MendCause, Prompt, Style};
use kibitz_game::Game;
use kibitz_hall::broadcast::Publicity;
use kibitz_shell::{Alarm, KioskContext, Quality, font};
use kibitz_tracker::tracking::Status;

#[derive(SystemParam)]
pub(super) struct ScreenQueries<'w, 's> {
    exhibition: Res<'w, ExhibitionState>,
    tables: PublicTables<'w, 's>,
    shown: Single<'w, 's, (&'static GameState, &'static Evaluation), With<ExhibitionTable>>,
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

pub(super) fn draw_screen(
    mut kiosk: KioskContext,
    queries: ScreenQueries,
    mut views: MessageWriter<ChangeView>,
    mut qr_cache: Local<QrCache>,
) {
    let Some(context) = kiosk.context() else {
        return;
    };
    let screen = context.viewport_rect();
    let ui = &mut theme::root_ui(&context, "exhibition");
    if *queries.quality != Quality::Full || queries.settings.reduced_motion {
        ui.style_mut().animation_time = 0.0;
    }
    let canvas = &ThemedPainter::new(ui.painter().clone(), &queries.theme);
    canvas.painter.rect_filled(screen, 0.0, canvas.background);

    let mut layout = ScreenLayout::of(screen, queries.tables.iter().len().saturating_sub(1));
    // Without the bar, the 3D picture takes its room. The 2D board has no visible frame to widen.
    if !queries.has_bar() && queries.viewing.view == View::Solid {
        layout.board = layout.board.union(layout.bar);
    }
    let pixels = (layout.board.size() * context.pixels_per_point()).round();
    views.write(ChangeView::Resize(uvec2(pixels.x as u32, pixels.y as u32)));
    let (exhibition, empty) = (&*queries.exhibition, PublicTable::default());
    let featured = exhibition
        .featured
        .and_then(|table| queries.tables.get(table).ok());
    let public = featured.map_or(&empty, |(_, _, public, _)| public);
    let mut header = queries.header(canvas, public);
    if let Some((list, page)) = queries.list(layout.below) {
        (header.badge, header.aside) = ((list.badge, canvas.accent), list.title.clone());
        header.title = queries.title(public);
        header.paint(canvas, layout.header);
        return list.paint(canvas, layout.below, page);
    }
    header.paint(canvas, layout.header);
    if exhibition.shows_grid {
        return queries.paint_tiles(canvas, layout.below, Some(&mut qr_cache));
    }
    if let Some(strip) = layout.strip {
        queries.paint_tiles(canvas, strip, None);
    }
    if let Some(opponent) = &exhibition.opponent
        && let Prompt::Mend(cause, plan) = &opponent.prompt
        && !matches!(cause, MendCause::Illegal(_) | MendCause::OtherPosition)
    {
        let title = opponent.prompt.wording(Style::Written).title;
        let footnote = way_out(opponent).unwrap_or_default();
        return Guide::to_mend(title, plan, footnote).paint(canvas, layout.body);
    }
    match (exhibition.programme.act(), &public.state.status) {
        (Act::Undo(chores), Status::Lost { squares }) => {
            let settings = &queries.settings.exhibition;
            let closes = featured.map_or(f64::INFINITY, |(.., idle)| idle.0.deadline(settings));
            let closes_in = closes - queries.time.elapsed_secs_f64();
            queries.alarm.within(Duration::from_secs(1));
            Guide::to_undo(&public.state.game, chores, squares, closes_in)
                .paint(canvas, layout.body);
        }
        (Act::Tidy(chores), _) => Guide::to_tidy(chores).paint(canvas, layout.body),
        _ => queries.paint_game(canvas, ui, &layout, public, &mut qr_cache),
    }
}

impl ScreenQueries<'_, '_> {
    fn shows_scores(&self, game: &Game) -> bool {
        let publicity = self.publicity.as_ref();
        !self.advice.is_forbidden && publicity.is_none_or(|publicity| publicity.shows_scores(game))
    }

    /// The complete game, of which the board may show only the first moves.
    fn whole_game(&self) -> &Game {
        match self.exhibition.programme.act() {
            Act::Replay { game, .. } | Act::Highlight { game, .. } => game,
            _ => &self.shown.0.game,
        }
    }

    /// The list whose turn it is, and its page.
    fn list(&self, room: Rect) -> Option<(&PublicList, usize)> {
        let shown = self.exhibition.lists_shown?;
        let lists = self.exhibition.lists.iter();
        let pages = lists.flat_map(|list| (0..list.pages(room)).map(move |page| (list, page)));
        pages.cycle().nth((shown / tiles::PAGE_SECONDS) as usize)
    }

    fn title(&self, public: &PublicTable) -> String {
        let own = Some(self.settings.exhibition.title.clone()).filter(|title| !title.is_empty());
        own.or_else(|| event_title(&public.state.game, false))
            .unwrap_or_else(|| "Kibitz".to_owned())
    }

    fn has_bar(&self) -> bool {
        self.advice.is_shown && self.shows_scores(self.whole_game())
    }

    fn header(&self, canvas: &ThemedPainter, public: &PublicTable) -> CaptionHeader {
        let (exhibition, game) = (&*self.exhibition, &self.shown.0.game);
        let delay = self
            .publicity
            .as_ref()
            .map_or(Duration::ZERO, |publicity| publicity.delay);
        let live = (if delay.is_zero() { "Live" } else { "Delayed" }, canvas.bad);
        let is_replay =
            !exhibition.shows_grid && matches!(exhibition.programme.act(), Act::Replay { .. });
        let badge = match exhibition.programme.act() {
            _ if exhibition.shows_grid => live,
            Act::Replay { .. } | Act::Highlight { .. } => ("Replay", canvas.accent),
            _ if public.is_out_of_order => ("Out of order", canvas.raised),
            _ if public.is_offline => ("Offline", canvas.raised),
            Act::Result(_) => ("Result", canvas.warning),
            _ if public.is_over && !game.plies.is_empty() => ("Ended", canvas.raised),
            _ => live,
        };
        let title = if is_replay {
            event_title(game, true).unwrap_or_else(|| "An earlier game".to_owned())
        } else {
            self.title(public)
        };
        let featured = exhibition
            .featured
            .and_then(|table| self.tables.get(table).ok());
        let aside = match (featured, self.tables.iter().len()) {
            (_, boards) if exhibition.shows_grid => format!("{boards} boards"),
            _ if is_replay && public.is_out_of_order => "The board is out of order".to_owned(),
            _ if is_replay && (public.is_over || public.standing.is_none()) => String::new(),
            _ if is_replay && exhibition.programme.untidy().is_some() => {
                "Set up the pieces to play".to_owned()
            }
            _ if is_replay => "Make a move to play".to_owned(),
            (Some((_, table, ..)), 2..) => format!("Board {}", table.board),
            _ => String::new(),
        };
        CaptionHeader {
            badge,
            title,
            aside,
        }
    }

    fn paint_game(
        &self,
        canvas: &ThemedPainter,
        ui: &mut egui::Ui,
        layout: &ScreenLayout,
        public: &PublicTable,
        qr_cache: &mut QrCache,
    ) {
        let (act, (GameState { game, .. }, evaluation)) =
            (self.exhibition.programme.act(), *self.shown);
        let whole = self.whole_game();
        let (position, shows_scores) = (game.position(), self.shows_scores(whole));
        self.board.paint(&canvas.painter, layout.board);
        if self.viewing.view == View::Solid {
            // Round the picture's corners like those of the panels.
            let (mask, outside) = ((6.0, canvas.background), egui::StrokeKind::Outside);
            canvas
                .painter
                .rect_stroke(layout.board, 14.0, mask, outside);
        }
        let score = evaluation.score_of(&position).filter(|_| self.has_bar());
        if self.has_bar() {
            bar_ui(ui, layout.bar, score, true);
        }
        let assessment = score.map(|score| score.verdict());
        let caption = match act {
            Act::Live | Act::Wait if public.is_out_of_order => Caption::out_of_order(),
            _ => Caption::of(act, game, &public.state.status, shows_scores, assessment),
        };
        caption.paint(canvas, layout.caption);
        let is_live = matches!(act, Act::Live | Act::Wait);
        for side in Color::ALL {
            let face =
                ClockFace::of(&public.clock, side).filter(|_| is_live && !public.is_out_of_order);
            self.tick(face.as_ref());
            let is_to_move = *act == Act::Live && position.turn() == side;
            PlayerCard {
                game,
                side,
                is_to_move,
                face,
            }
            .paint(canvas, layout.cards[side]);
        }

        if let Some(card) = self.exhibition.opponent.as_ref().and_then(PromptCard::of) {
            return card.paint(canvas, layout.moves.union(layout.code));
        }
        let page = QrLink::to_page(self.publicity.as_deref())
            .filter(|_| !matches!(act, Act::Replay { .. }));
        let link = page.or_else(|| QrLink::to_game(whole).filter(|_| shows_scores));
        if let Some(link) = &link {
            qr_cache.paint(canvas, layout.code, link);
        }
        let room = if link.is_some() {
            layout.moves
        } else {
            layout.moves.union(layout.code)
        };
        match public.state.status {
            Status::WhiteToMove | Status::BlackToMove
                if is_live
                    && game.plies.is_empty()
                    && public.standing.is_some()
                    && !public.is_over =>
            {
                paint_invitation(canvas, room, position.turn());
            }
            _ => paint_moves(canvas, room, game),
        }
    }

    /// Wakes the screen when a clock has something else to show.
    fn tick(&self, face: Option<&ClockFace>) {
        if let Some(wait) = face.and_then(|face| face.changes_in) {
            self.alarm.within(wait);
        }
    }
}

fn paint_invitation(canvas: &ThemedPainter, rect: Rect, side: Color) {
    canvas.painter.rect_filled(rect, 14.0, canvas.accent);
    let (mut room, text) = (
        rect.shrink2(egui::vec2(24.0, 10.0)),
        canvas.on(canvas.accent),
    );
    let top = room.cut_top(room.height() * 0.48, 8.0);
    canvas.write(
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
    canvas.write(room, Align2::CENTER_TOP, &words, font::text(28.0), text);
}
