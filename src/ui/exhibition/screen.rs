//! Draws the public screen: one game, a guide for visitors, or the grid.

mod game;
mod tiles;

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Rect;

use super::added_acts::{AddedActs, DueAct};
use super::guide::Guide;
use super::header::Header;
use super::inset::Inset;
use super::layout::ScreenLayout;
use super::lists::PublicList;
use super::opponent::way_out;
use super::public_table::{PublicTable, PublicTables};
use super::qr_code::QrCache;
use super::state::{ExhibitionState, ExhibitionTable};
use crate::ui::boards::painter::ThemedPainter;
use crate::ui::boards::players::known;
use crate::ui::theme;
use kibitz_board::{BoardPainter, ChangeView, ScriptPlayer, Viewing};
use kibitz_ecs::settings::{Bilingual, Languages, Settings, Theme, View};
use kibitz_ecs::table::exhibit::Act;
use kibitz_ecs::table::{Evaluation, GameState, MendCause, Prompt, ReplayCursor, Style};
use kibitz_hall::broadcast::Publicity;
use kibitz_language::say;
use kibitz_shell::{Alarm, Branding, KioskContext, Quality};
use kibitz_tracker::tracking::Status;

/// What is too slow to make again in every frame.
#[derive(Default)]
pub(super) struct ScreenMemory {
    code: QrCache,
    inset: Inset,
}

type ShownData = (
    &'static GameState,
    &'static ReplayCursor,
    &'static Evaluation,
);

#[derive(SystemParam)]
pub(super) struct ScreenQueries<'w, 's> {
    exhibition: Res<'w, ExhibitionState>,
    tables: PublicTables<'w, 's>,
    shown: Single<'w, 's, ShownData, With<ExhibitionTable>>,
    publicity: Option<Res<'w, Publicity>>,
    player: Res<'w, ScriptPlayer>,
    acts: Res<'w, AddedActs>,
    branding: Res<'w, Branding>,
    languages: Res<'w, Languages>,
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
    mut memory: Local<ScreenMemory>,
) -> Option<DueAct> {
    let context = kiosk.context()?;
    theme::apply_if_changed(&context, &queries.theme, *queries.quality);
    queries.branding.use_font(&context);
    let (screen, languages) = (context.viewport_rect(), &*queries.languages);
    let ui = &mut theme::root_ui(&context, "exhibition");
    if *queries.quality != Quality::Full || queries.settings.reduced_motion {
        ui.style_mut().animation_time = 0.0;
    }
    let canvas = &ThemedPainter::new(ui.painter().clone(), &queries.theme, languages);
    canvas.painter.rect_filled(screen, 0.0, canvas.background);

    let others = queries.tables.iter().len().saturating_sub(1);
    let mut layout = ScreenLayout::of(
        screen,
        others,
        languages.second.is_some(),
        queries.branding.has_logo(),
    );
    // Without the bar, the 3D picture takes its room. The 2D board has no visible frame to widen.
    if !queries.exhibition.shows_advice && queries.viewing.view == View::Solid {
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
        header.paint(canvas, layout.header, &queries.branding);
        list.paint(canvas, layout.below, page);
        return None;
    }
    header.paint(canvas, layout.header, &queries.branding);
    if exhibition.shows_grid {
        queries.paint_tiles(canvas, layout.below, Some(&mut memory.code));
        return None;
    }
    if let Some(strip) = layout.strip {
        queries.paint_tiles(canvas, strip, None);
    }
    if let Some(opponent) = &exhibition.opponent
        && let Prompt::Mend(cause, plan) = &opponent.prompt
        && !matches!(cause, MendCause::Illegal(_) | MendCause::OtherPosition)
    {
        let title = languages.each(|it| opponent.prompt.wording(Style::Written, it).title);
        Guide::to_mend(title, plan, way_out(opponent, languages), languages)
            .paint(canvas, layout.body);
        return None;
    }
    match (exhibition.programme.act(), &public.state.status) {
        (Act::Undo(chores), Status::Lost { squares }) => {
            let settings = &queries.settings.exhibition;
            let closes = featured.map_or(f64::INFINITY, |(.., idle)| idle.0.deadline(settings));
            let closes_in = closes - queries.time.elapsed_secs_f64();
            queries.alarm.within(Duration::from_secs(1));
            Guide::to_undo(&public.state.game, chores, squares, closes_in, languages)
                .paint(canvas, layout.body);
        }
        (Act::Tidy(chores), _) => Guide::to_tidy(chores, languages).paint(canvas, layout.body),
        (&Act::Added(index), _) => {
            let seconds_left =
                (exhibition.programme.deadline() - queries.time.elapsed_secs_f64()) as f32;
            return Some(DueAct {
                index,
                context,
                room: layout.body,
                seconds_left,
            });
        }
        _ => queries.paint_game(canvas, ui, &layout, public, &mut memory),
    }
    None
}

impl ScreenQueries<'_, '_> {
    /// The list whose turn it is, and its page.
    fn list(&self, room: Rect) -> Option<(&PublicList, usize)> {
        let shown = self.exhibition.lists_shown?;
        let lists = self.exhibition.lists.iter();
        let pages = lists.flat_map(|list| (0..list.pages(room)).map(move |page| (list, page)));
        pages.cycle().nth((shown / tiles::PAGE_SECONDS) as usize)
    }

    fn header(&self, canvas: &ThemedPainter, public: &PublicTable) -> Header {
        let (exhibition, game, languages) =
            (&*self.exhibition, &self.shown.0.game, canvas.languages);
        let (act, is_delayed) = (
            exhibition.programme.act(),
            self.publicity
                .as_ref()
                .is_some_and(|it| !it.delay.is_zero()),
        );
        let live = (
            if is_delayed {
                "badge-delayed"
            } else {
                "badge-live"
            },
            canvas.bad,
        );
        let badge = match act {
            _ if exhibition.shows_grid => live,
            Act::Replay { .. } | Act::Reel(..) => ("badge-replay", canvas.accent),
            Act::Added(_) => ("badge-interlude", canvas.accent),
            _ if public.is_out_of_order => ("out-of-order", canvas.raised),
            _ if public.is_offline => ("offline", canvas.raised),
            Act::Result(_) => ("badge-result", canvas.warning),
            _ if public.is_over && !game.plies.is_empty() => ("badge-ended", canvas.raised),
            _ => live,
        };
        let own = Some(&*self.settings.exhibition.title).filter(|title| !title.is_empty());
        let title = own
            .or(known(&public.state.game, "Event"))
            .or(known(&public.state.game, "Site"));
        let title = match (act, title) {
            (&Act::Added(index), Some(title)) => format!("{title} · {}", self.acts.0[index].title),
            (&Act::Added(index), None) => self.acts.0[index].title.clone(),
            _ => title.unwrap_or("Kibitz").to_owned(),
        };
        let is_idle = matches!(act, Act::Replay { .. } | Act::Added(_));
        let featured = exhibition
            .featured
            .and_then(|table| self.tables.get(table).ok());
        let aside = match (featured, self.tables.iter().len()) {
            (_, boards) if exhibition.shows_grid => {
                languages.each(|it| say!(it, "boards", count = boards))
            }
            _ if is_idle && public.is_out_of_order => languages.text("board-out-of-order"),
            _ if is_idle && (public.is_over || public.standing.is_none()) => Bilingual::default(),
            _ if is_idle && exhibition.programme.untidy().is_some() => {
                languages.text("set-up-to-play")
            }
            _ if is_idle => languages.text("move-to-play"),
            (Some((_, table, ..)), 2..) => {
                languages.each(|it| say!(it, "board", number = table.board))
            }
            _ => Bilingual::default(),
        };
        Header {
            badge,
            title,
            aside,
        }
    }
}
