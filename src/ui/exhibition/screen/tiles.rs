//! Many boards on the public screen: the grid, and the strip beside a large one.

use std::time::Duration;

use bevy_egui::egui::{self, Rect};

use super::Sights;
use crate::ui::boards::ink::Ink;
use crate::ui::boards::tile::{Tile, arrange};
use crate::ui::boards::turn;
use crate::ui::exhibition::plan::CODE;
use crate::ui::exhibition::qr::{Codes, Link};
use kibitz_tracker::tracking::Status;

/// The least side of a diagram in the grid and in the strip, in points. More boards take turns.
const MIN_TILES: (f32, f32) = (128.0, 104.0);
/// Seconds for which each page of boards stands.
const PAGE_SECONDS: f64 = 10.0;

impl Sights<'_, '_> {
    /// The grid, which has the live page's code among its tiles, or with no `codes` the strip.
    pub(super) fn paint_tiles(&self, ink: &Ink, room: Rect, codes: Option<&mut Codes>) {
        let is_grid = codes.is_some();
        let seats = self
            .seats
            .iter()
            .filter(|seat| is_grid || Some(seat.0) != self.show.featured);
        let mut seats: Vec<_> = seats.collect();
        seats.sort_by_key(|(_, table, ..)| table.board);
        let code = codes.zip(Link::to_page(self.publicity.as_deref()));
        let least = if is_grid { MIN_TILES.0 } else { MIN_TILES.1 };
        let mut places = arrange(room, seats.len() + usize::from(code.is_some()), least);
        if let Some(first) = places.first().filter(|_| !is_grid) {
            let rise = egui::vec2(0.0, room.top() - first.top());
            places
                .iter_mut()
                .for_each(|place| *place = place.translate(rise));
        }
        if let Some((codes, link)) = code
            && let Some(place) = places.pop()
        {
            codes.paint(
                ink,
                place.scale_from_center((1.5 * CODE / place.width()).min(1.0)),
                &link,
            );
        }
        let pages = seats.len().div_ceil(places.len().max(1)).max(1);
        let page = (self.time.elapsed_secs_f64() / PAGE_SECONDS) as usize % pages;
        for ((_, table, seat, _), place) in seats.iter().skip(page * places.len()).zip(places) {
            let turn = turn(&seat.state).filter(|_| !seat.is_over);
            let is_lost = matches!(seat.state.status, Status::Lost { .. });
            let flags = [
                (seat.is_offline, "Offline"),
                (is_lost, "Out of place"),
                (seat.state.game.lost.is_some(), "Moves missing"),
            ];
            let flag = flags.into_iter().find(|(is_so, _)| *is_so);
            let tile = Tile {
                board: table.board,
                game: &seat.state.game,
                diagram: &seat.miniature,
                clock: &seat.clock,
                turn,
                flag: flag.map(|(_, words)| (words, ink.raised)),
            };
            tile.paint(ink, place);
            if turn.is_some() && seat.clock.state().is_some() {
                // One tick for all, or a hall's clocks would keep the screen drawing.
                let into_second = self.time.elapsed().subsec_nanos().into();
                self.alarm
                    .within(Duration::from_secs(1) - Duration::from_nanos(into_second));
            }
        }
    }
}
