//! The score in figures and words, and the engine's lines.

use bevy_egui::egui::{Align2, CursorIcon, FontId, Rect, Sense, TextStyle, Ui, pos2, vec2};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::ui::labels::numbered;
use crate::ui::theme;
use kibitz_ecs::table::Evaluation;
use kibitz_engine::{Line, Score};

const ROWS: usize = 3;
/// No panel is wide enough for more plies.
const MAX_LINE: usize = 24;

/// The score, large, and beside it the verdict over the engine and its depth. Its height is the
/// same while there is no score.
pub(super) fn score_ui(ui: &mut Ui, evaluation: &Evaluation, text_size: f32) {
    let size = vec2(ui.available_width(), text_size * 2.3);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let (strong, weak) = (ui.visuals().text_color(), ui.visuals().weak_text_color());
    let (figure, verdict) = match evaluation.score() {
        Some(Score::Mate { moves: 0, winner }) => (
            winner.fold_wb("1-0", "0-1").to_owned(),
            "Checkmate".to_owned(),
        ),
        Some(score) if evaluation.position().is_stalemate() => {
            (score.to_string(), "Stalemate".to_owned())
        }
        Some(score) => (score.to_string(), score.verdict().to_string()),
        None => ("…".to_owned(), String::new()),
    };
    let source = match evaluation.analysis() {
        Some(analysis) if analysis.best_move().is_none() => String::new(),
        Some(analysis) => format!("Depth {} · {}", analysis.depth, analysis.engine),
        None => "Thinking".to_owned(),
    };
    let painter = ui.painter_at(rect);
    let font = |scale: f32| FontId::proportional(text_size * scale);
    let figure = painter.text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        figure,
        font(1.7),
        strong,
    );
    let left = (figure.right() + text_size * 0.6).max(rect.left() + text_size * 5.0);
    painter.text(
        pos2(left, rect.top()),
        Align2::LEFT_TOP,
        verdict,
        font(1.0),
        strong,
    );
    painter.text(
        pos2(left, rect.bottom()),
        Align2::LEFT_BOTTOM,
        source,
        font(0.8),
        weak,
    );
}

/// Three rows, each a score and as many moves as fit. Returns the moves up to one that is clicked.
pub(super) fn lines_ui(ui: &mut Ui, evaluation: &Evaluation) -> Option<Vec<UciMove>> {
    let height = TextStyle::Body.resolve(ui.style()).size * 1.45;
    let size = vec2(ui.available_width(), height * ROWS as f32);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let lines = evaluation.analysis()?.lines.iter().take(ROWS).enumerate();
    let mut clicked = None;
    for (row, line) in lines.filter(|(_, line)| !line.moves.is_empty()) {
        let corner = rect.min + vec2(0.0, height * row as f32);
        let place = Rect::from_min_size(corner, vec2(rect.width(), height));
        let plies = line_ui(ui, place, row, evaluation.position(), line);
        clicked = plies.map(|plies| line.moves[..plies].to_vec()).or(clicked);
    }
    clicked
}

fn line_ui(ui: &Ui, rect: Rect, row: usize, from: &Chess, line: &Line) -> Option<usize> {
    let (painter, visuals, height) = (ui.painter(), ui.visuals(), rect.height());
    let chip = Rect::from_min_size(rect.min, vec2(height * 2.1, height)).shrink2(vec2(0.0, 2.0));
    let colours = theme::colours(ui);
    let (ground, colour) = if line.score.centipawns() >= 0 {
        (colours.white, colours.black)
    } else {
        (colours.black, colours.white)
    };
    painter.rect_filled(chip, height * 0.18, ground);
    let font = |scale: f32| FontId::proportional(height * scale);
    painter.text(
        chip.center(),
        Align2::CENTER_CENTER,
        line.score,
        font(0.57),
        colour,
    );

    let gap = height * 0.2;
    let (mut left, mut clicked) = (chip.right() + gap, None);
    let moves = &line.moves[..line.moves.len().min(MAX_LINE)];
    for (index, word) in numbered(from, moves).into_iter().enumerate() {
        let colour = match index {
            0 => visuals.text_color(),
            _ => visuals.weak_text_color(),
        };
        let text = painter.layout_no_wrap(word, font(0.63), colour);
        let place = Rect::from_x_y_ranges(left..=left + text.size().x + gap, rect.y_range());
        if place.right() > rect.right() {
            break;
        }
        let response = ui.interact(place, ui.id().with(("line", row, index)), Sense::CLICK);
        if response.hovered() {
            painter.rect_filled(place, gap, visuals.widgets.inactive.bg_fill);
        }
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(index + 1);
        }
        painter.galley(place.center() - text.size() / 2.0, text, colour);
        left = place.right();
    }
    clicked
}
