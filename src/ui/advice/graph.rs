//! The graph of a game's scores, with its mistakes.

use bevy_egui::egui::{Color32, CursorIcon, Mesh, Pos2, Sense, Shape, Stroke, Ui, Vec2, pos2};

use super::bar::{BLACK, WHITE, share};
use kibitz_ecs::table::Evaluation;
use kibitz_engine::Mark;

/// The graph is at least this many plies wide, so that its scale is steady in the opening.
pub(in crate::ui) const MIN_PLIES: usize = 20;

/// White's chances rise from the bottom. Returns the ply that is clicked or dragged to.
pub(super) fn graph_ui(
    ui: &mut Ui,
    size: Vec2,
    evaluation: &Evaluation,
    shown_ply: usize,
) -> Option<usize> {
    let (whole, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let (history, painter) = (evaluation.history(), ui.painter_at(whole));
    let unit = (size.y / 64.0).clamp(1.0, 2.5);
    painter.rect_filled(whole, 4.0 * unit, ui.visuals().extreme_bg_color);
    let rect = whole.shrink(4.0 * unit);
    let end = history.len().saturating_sub(1);
    let step = rect.width() / end.max(MIN_PLIES) as f32;
    let x = |ply: usize| rect.left() + step * ply as f32;
    let point = |ply: usize| {
        let score = (*history.get(ply)?)?;
        Some(pos2(x(ply), rect.bottom() - rect.height() * share(score)))
    };

    let (mut areas, mut edges) = (Mesh::default(), Vec::new());
    for (from, to) in (0..end).filter_map(|ply| point(ply).zip(point(ply + 1))) {
        fill(&mut areas, from, to, rect.top(), BLACK);
        fill(&mut areas, from, to, rect.bottom(), WHITE);
        // A mesh has no smooth edge of its own.
        edges.push(Shape::line_segment([from, to], Stroke::new(unit, WHITE)));
    }
    painter.add(areas);
    painter.extend(edges);
    let grey = Color32::from_gray(140);
    painter.hline(
        rect.x_range(),
        rect.center().y,
        Stroke::new(unit, grey.gamma_multiply(0.6)),
    );
    let cursor = Stroke::new(2.0 * unit, ui.visuals().selection.bg_fill);
    painter.vline(x(shown_ply.min(end)), whole.y_range(), cursor);
    for mistake in &evaluation.review().mistakes {
        // Worse mistakes are larger, for users who cannot tell the colours apart.
        let radius = unit * (2.2 + 0.8 * mistake.mark as u8 as f32);
        if let Some(centre) = point(mistake.ply) {
            let rim = Stroke::new(unit, Color32::from_black_alpha(200));
            painter.circle(centre, radius, colour_of(mistake.mark, ui), rim);
        }
    }

    let ply_at = |at: Pos2| (((at.x - rect.left()) / step).round() as usize).min(end);
    let mut response = response.on_hover_cursor(CursorIcon::PointingHand);
    if let Some(ply) = response.hover_pos().map(ply_at) {
        painter.vline(x(ply), whole.y_range(), Stroke::new(unit, grey));
        if let Some(Some(score)) = history.get(ply) {
            let mistake = evaluation.review().mistakes.iter().find(|m| m.ply == ply);
            response = response.on_hover_text_at_pointer(match mistake {
                Some(mistake) => format!("{}: {} to {score}", mistake.mark, mistake.before),
                None => score.to_string(),
            });
        }
    }
    let chosen = response.interact_pointer_pos().map(ply_at);
    chosen.filter(|ply| *ply != shown_ply || response.clicked())
}

pub(super) fn colour_of(mark: Mark, ui: &Ui) -> Color32 {
    match mark {
        Mark::Inaccuracy => ui.visuals().hyperlink_color,
        Mark::Mistake => ui.visuals().warn_fg_color,
        _ => ui.visuals().error_fg_color,
    }
}

/// Adds what lies between a piece of the curve and a level.
fn fill(mesh: &mut Mesh, from: Pos2, to: Pos2, level: f32, colour: Color32) {
    let first = mesh.vertices.len() as u32;
    for corner in [from, to, pos2(to.x, level), pos2(from.x, level)] {
        mesh.colored_vertex(corner, colour);
    }
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first, first + 2, first + 3);
}
