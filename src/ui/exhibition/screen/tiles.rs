//! Many boards on the public screen: the grid, and the strip beside a large one.

use std::time::Duration;

use bevy_egui::egui::{self, Rect};

use super::ScreenQueries;
use crate::ui::boards::painter::ThemedPainter;
use crate::ui::boards::tile::{Tile, arrange};
use crate::ui::boards::turn;
use crate::ui::exhibition::layout::THUMBNAIL_SIDE;
use crate::ui::exhibition::qr_code::{QrCache, QrLink};
use kibitz_tracker::tracking::Status;

/// The minimum side of a diagram in the grid and in the strip, in points. Boards that do not fit
/// are shown page by page.
const MIN_TILES: (f32, f32) = (128.0, 104.0);
/// How long each page of boards or of a list is shown, in seconds.
pub(super) const PAGE_SECONDS: f64 = 10.0;

impl ScreenQueries<'_, '_> {
    /// Paints the grid, with the live page's QR code as its last tile. Without `qr_cache` it paints
    /// the strip.
    pub(super) fn paint_tiles(
        &self,
        canvas: &ThemedPainter,
        room: Rect,
        qr_cache: Option<&mut QrCache>,
    ) {
        let is_grid = qr_cache.is_some();
        let tables = self
            .tables
            .iter()
            .filter(|public| is_grid || Some(public.0) != self.exhibition.featured);
        let mut tables: Vec<_> = tables.collect();
        tables.sort_by_key(|(_, table, ..)| table.board);
        let code = qr_cache.zip(QrLink::to_page(self.publicity.as_deref()));
        let least = if is_grid { MIN_TILES.0 } else { MIN_TILES.1 };
        let mut places = arrange(room, tables.len() + usize::from(code.is_some()), least);
        if let Some(first) = places.first().filter(|_| !is_grid) {
            let rise = egui::vec2(0.0, room.top() - first.top());
            places
                .iter_mut()
                .for_each(|place| *place = place.translate(rise));
        }
        if let Some((qr_cache, link)) = code
            && let Some(place) = places.pop()
        {
            qr_cache.paint(
                canvas,
                place.scale_from_center((2.0 * THUMBNAIL_SIDE / place.width()).min(1.0)),
                &link,
            );
        }
        let pages = tables.len().div_ceil(places.len().max(1)).max(1);
        let page = (self.time.elapsed_secs_f64() / PAGE_SECONDS) as usize % pages;
        for ((_, table, public, _), place) in tables.iter().skip(page * places.len()).zip(places) {
            let turn = turn(&public.state).filter(|_| !public.is_over);
            let is_lost = matches!(public.state.status, Status::Lost { .. });
            let flags = [
                (public.is_offline, "offline"),
                (is_lost, "tile-out-of-place"),
                (public.state.game.lost.is_some(), "tile-moves-missing"),
            ];
            let flag = flags.into_iter().find(|(is_so, _)| *is_so);
            let flag = flag.map(|(_, id)| canvas.languages.text(id).first);
            let tile = Tile {
                board: table.board,
                game: &public.state.game,
                diagram: &public.miniature,
                clock: &public.clock,
                turn,
                flag: flag.as_deref().map(|words| (words, canvas.raised)),
            };
            tile.paint(canvas, place);
            if turn.is_some() && public.clock.state().is_some() {
                // Redraw all clocks on the same tick, or many clocks would keep the screen drawing.
                let into_second = self.time.elapsed().subsec_nanos().into();
                self.alarm
                    .within(Duration::from_secs(1) - Duration::from_nanos(into_second));
            }
        }
    }
}
