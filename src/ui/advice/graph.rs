//! The graph of a game's scores, with its mistakes.

use bevy_egui::egui::{
    Color32, CursorIcon, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, pos2,
};

use super::bar::share;
use crate::ui::theme;
use kibitz_ecs::table::Evaluation;
use kibitz_engine::Mark;

/// The graph is at least this many plies wide, so that its scale is steady in the opening.
pub(in crate::ui) const MIN_PLIES: usize = 20;

/// Where each ply lies in a graph.
struct PlyAxis {
    /// The curve's rectangle.
    rect: Rect,
    /// The width of a line.
    unit: f32,
    end: usize,
}

impl PlyAxis {
    fn of(whole: Rect, evaluation: &Evaluation) -> Self {
        let unit = (whole.height() / 64.0).clamp(1.0, 2.5);
        Self {
            rect: whole.shrink(4.0 * unit),
            unit,
            end: evaluation.history().len().saturating_sub(1),
        }
    }

    fn step(&self) -> f32 {
        self.rect.width() / self.end.max(MIN_PLIES) as f32
    }

    fn x(&self, ply: usize) -> f32 {
        self.rect.left() + self.step() * ply as f32
    }
}

/// White's chances rise from the bottom.
pub(in crate::ui) fn paint_graph(
    painter: &Painter,
    whole: Rect,
    ground: Color32,
    evaluation: &Evaluation,
    shown_ply: usize,
) {
    let (axis, colours) = (
        PlyAxis::of(whole, evaluation),
        theme::colours(painter.ctx()),
    );
    let PlyAxis { rect, unit, end } = axis;
    painter.rect_filled(whole, 4.0 * unit, ground);
    let point = |ply: usize| {
        let score = (*evaluation.history().get(ply)?)?;
        Some(pos2(
            axis.x(ply),
            rect.bottom() - rect.height() * share(score),
        ))
    };
    let (mut areas, mut edges) = (Mesh::default(), Vec::new());
    for (from, to) in (0..end).filter_map(|ply| point(ply).zip(point(ply + 1))) {
        fill(&mut areas, from, to, rect.top(), colours.black);
        fill(&mut areas, from, to, rect.bottom(), colours.white);
        // A mesh has no smooth edge of its own.
        edges.push(Shape::line_segment(
            [from, to],
            Stroke::new(unit, colours.white),
        ));
    }
    painter.add(areas);
    painter.extend(edges);
    let middle = Stroke::new(unit, colours.faint.gamma_multiply(0.6));
    painter.hline(rect.x_range(), rect.center().y, middle);
    painter.vline(
        axis.x(shown_ply.min(end)),
        whole.y_range(),
        Stroke::new(2.0 * unit, colours.accent),
    );
    for mistake in &evaluation.review().mistakes {
        // Worse mistakes are larger, for users who cannot tell the colours apart.
        let radius = unit * (2.2 + 0.8 * mistake.mark as u8 as f32);
        if let Some(centre) = point(mistake.ply) {
            painter.circle(
                centre,
                radius,
                colour_of(mistake.mark, painter.ctx()),
                Stroke::new(unit, ground),
            );
        }
    }
}

/// Returns the ply that is clicked or dragged to.
pub(super) fn graph_ui(
    ui: &mut Ui,
    size: Vec2,
    evaluation: &Evaluation,
    shown_ply: usize,
) -> Option<usize> {
    let (whole, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let (painter, colours) = (ui.painter_at(whole), theme::colours(ui));
    paint_graph(&painter, whole, colours.background, evaluation, shown_ply);
    let (axis, history) = (PlyAxis::of(whole, evaluation), evaluation.history());
    let ply_at =
        |at: Pos2| (((at.x - axis.rect.left()) / axis.step()).round() as usize).min(axis.end);
    let mut response = response.on_hover_cursor(CursorIcon::PointingHand);
    if let Some(ply) = response.hover_pos().map(ply_at) {
        painter.vline(
            axis.x(ply),
            whole.y_range(),
            Stroke::new(axis.unit, colours.faint),
        );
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

pub(super) fn colour_of(mark: Mark, context: &bevy_egui::egui::Context) -> Color32 {
    let colours = theme::colours(context);
    match mark {
        Mark::Inaccuracy => colours.slight,
        Mark::Mistake => colours.unsure,
        _ => colours.wrong,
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
