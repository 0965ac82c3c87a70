//! One game on the public screen.

use bevy_egui::egui::{self, Align2, Rect, vec2};
use shakmaty::{Color, Position};

use super::{ScreenMemory, ScreenQueries};
use crate::ui::advice::{bar_ui, paint_graph};
use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::ClockFace;
use crate::ui::exhibition::caption::Caption;
use crate::ui::exhibition::cards::PlayerCard;
use crate::ui::exhibition::layout::{ScreenLayout, SidePanels};
use crate::ui::exhibition::moves::paint_moves;
use crate::ui::exhibition::opponent::PromptCard;
use crate::ui::exhibition::public_table::PublicTable;
use crate::ui::exhibition::qr_code::QrLink;
use kibitz_ecs::settings::View;
use kibitz_ecs::table::exhibit::Act;
use kibitz_game::Game;
use kibitz_language::say;
use kibitz_shell::font;
use kibitz_tracker::tracking::Status;

impl ScreenQueries<'_, '_> {
    pub(super) fn paint_game(
        &self,
        canvas: &ThemedPainter,
        ui: &egui::Ui,
        layout: &ScreenLayout,
        public: &PublicTable,
        memory: &mut ScreenMemory,
    ) {
        let (act, (state, cursor, evaluation)) = (self.exhibition.programme.act(), *self.shown);
        let place = cursor.place(state);
        let (game, position) = (&state.game.until(place.ply), place.position());
        self.board.paint(&canvas.painter, layout.board);
        if self.viewing.view == View::Solid {
            // Round the picture's corners like those of the panels.
            let (mask, outside) = ((6.0, canvas.background), egui::StrokeKind::Outside);
            canvas
                .painter
                .rect_stroke(layout.board, 14.0, mask, outside);
        }
        let score = evaluation
            .score_of(position)
            .filter(|_| self.exhibition.shows_advice);
        if self.exhibition.shows_advice {
            bar_ui(ui, layout.bar, score, true);
        }
        let (is_live, languages) = (matches!(act, Act::Live | Act::Wait), canvas.languages);
        let caption = match act {
            _ if is_live && public.is_out_of_order => Caption::out_of_order(languages),
            Act::Reel(..) => Caption::of_reel(self.player.caption(), languages),
            _ => Caption::of(
                act,
                game,
                &public.state.status,
                score.map(|it| it.verdict()),
                languages,
            ),
        };
        caption.paint(canvas, layout.caption);
        for side in Color::ALL {
            let face =
                ClockFace::of(&public.clock, side).filter(|_| is_live && !public.is_out_of_order);
            if let Some(wait) = face.as_ref().and_then(|face| face.changes_in) {
                self.alarm.within(wait);
            }
            let is_to_move = *act == Act::Live && position.turn() == side;
            PlayerCard {
                game,
                place: &place,
                side,
                is_to_move,
                face,
            }
            .paint(canvas, layout.cards[side]);
        }
        match self
            .exhibition
            .opponent
            .as_ref()
            .and_then(|it| PromptCard::of(it, languages))
        {
            Some(card) => card.paint(canvas, layout.side),
            None => self.paint_side(canvas, layout.side, (game, public), memory),
        }
    }

    /// The moves, the graph, the camera's inset and the QR code, as far as there are any.
    fn paint_side(
        &self,
        canvas: &ThemedPainter,
        room: Rect,
        (game, public): (&Game, &PublicTable),
        memory: &mut ScreenMemory,
    ) {
        let (act, (state, _, evaluation)) = (self.exhibition.programme.act(), *self.shown);
        let is_live = matches!(act, Act::Live | Act::Wait);
        let is_ready = matches!(
            public.state.status,
            Status::WhiteToMove | Status::BlackToMove
        );
        let invites = is_live
            && is_ready
            && game.plies.is_empty()
            && public.standing.is_some()
            && !public.is_over;
        let whole = self.exhibition.whole_game(&state.game);
        let page = QrLink::to_page(self.publicity.as_deref())
            .filter(|_| !matches!(act, Act::Replay { .. }));
        let link =
            page.or_else(|| QrLink::to_game(whole).filter(|_| self.exhibition.allows_scores));
        let code_side = link
            .as_ref()
            .map(|link| memory.code.side_for(link, &canvas.painter));
        let sight = public
            .sight
            .as_ref()
            .filter(|_| is_live && self.settings.exhibition.camera);
        let has_graph = self.exhibition.shows_advice && !game.plies.is_empty();
        let panels = SidePanels::of(room, has_graph, sight.is_some(), code_side);
        if let Some((link, rect)) = link.zip(panels.code) {
            memory.code.paint(canvas, rect, &link);
        }
        if let Some((sight, square)) = sight.zip(panels.inset) {
            memory.inset.paint(&canvas.painter, square, sight);
        }
        if let Some(rect) = panels.graph {
            paint_graph(
                &canvas.painter,
                rect,
                canvas.panel,
                evaluation,
                game.plies.len(),
            );
        }
        if invites {
            paint_invitation(canvas, panels.moves, game.position().turn());
        } else {
            paint_moves(canvas, panels.moves, game);
        }
    }
}

fn paint_invitation(canvas: &ThemedPainter, rect: Rect, side: Color) {
    canvas.painter.rect_filled(rect, 14.0, canvas.accent);
    let (mut room, text) = (rect.shrink2(vec2(20.0, 10.0)), canvas.on(canvas.accent));
    let (top, title) = (
        room.cut_top(room.height() * 0.42, 6.0),
        canvas.languages.text("prompt-your-move"),
    );
    canvas.write_both(top, Align2::CENTER_BOTTOM, &title, font::title(54.0), text);
    let words = canvas
        .languages
        .each(|it| say!(it, "invitation", side = side.to_string()));
    canvas.write_both(room, Align2::CENTER_TOP, &words, font::text(28.0), text);
}
