//! The pointer on the board: dragging pieces, drawing arrows, turning the view and scrolling.
//!
//! It reads the events one by one, because a slow frame can bring a whole drag at once.

use bevy_egui::egui::{Event, Modifiers, MouseWheelUnit, Order, PointerButton, Pos2, Rect, Ui};
use bevy_egui::egui::{Vec2, vec2};
use shakmaty::Square;

use super::game_view::GameView;
use super::splitters::GRIP;
use kibitz_game::{Annotation, Shape, ShapeColour};

/// A pointer that has moved less than this, in points, has clicked.
const MIN_DRAG: f32 = 5.0;
/// Points of smooth scrolling that make one step.
const WHEEL_STEP: f32 = 40.0;

/// A board on the screen.
pub(super) trait BoardSurface {
    /// The pieces under a point, nearest first, and then the square under it.
    fn squares_under(&self, point: Pos2) -> Vec<Square>;
    /// The square under a point, whatever stands in the way.
    fn square_at(&self, point: Pos2) -> Option<Square>;
    fn centre_of(&self, square: Square) -> Pos2;
}

#[derive(Debug, Clone, Copy)]
enum Gesture {
    /// A piece's square, and whether it had been picked by an earlier click.
    Carrying(Square, bool),
    Drawing(Square, ShapeColour),
    Orbiting,
}

#[derive(Default)]
pub(super) struct BoardInput {
    /// With its button, and the point at which that was pressed.
    gesture: Option<(Gesture, PointerButton, Pos2)>,
    has_dragged: bool,
    pointer: Pos2,
    wheel: f32,
}

impl BoardInput {
    /// Handles this frame's events, and returns how far the view was dragged.
    pub fn follow(
        &mut self,
        ui: &Ui,
        area: Rect,
        board: &dyn BoardSurface,
        view: &mut GameView,
    ) -> Vec2 {
        let is_on_board = |point: Pos2| {
            let layer = ui.ctx().layer_id_at(point);
            area.shrink(GRIP).contains(point) && layer.is_none_or(|l| l.order == Order::Background)
        };
        let mut orbit = Vec2::ZERO;
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(to) => {
                    if let Some((gesture, _, start)) = self.gesture {
                        self.has_dragged |= start.distance(to) > MIN_DRAG;
                        let is_orbiting = matches!(gesture, Gesture::Orbiting) && self.has_dragged;
                        orbit += (to - self.pointer) * f32::from(u8::from(is_orbiting));
                    }
                    self.pointer = to;
                }
                Event::PointerButton {
                    button,
                    pressed: true,
                    modifiers,
                    ..
                } if is_on_board(self.pointer) => self.press(button, modifiers, board, view),
                Event::PointerButton {
                    button,
                    pressed: false,
                    ..
                } => self.release(button, board, view),
                Event::MouseWheel {
                    unit,
                    delta,
                    modifiers,
                    ..
                } if is_on_board(self.pointer) && !modifiers.command => {
                    self.turn_wheel(unit, delta, view);
                }
                _ => {}
            }
        }
        // The position may have changed during the drag.
        let is_lost = |(gesture, ..): &mut (Gesture, _, _)| match *gesture {
            Gesture::Carrying(from, _) => view.memory.picked != Some(from),
            _ => !ui.input(|input| input.pointer.any_down()),
        };
        self.gesture.take_if(is_lost);
        orbit
    }

    fn press(
        &mut self,
        button: PointerButton,
        held: Modifiers,
        on: &dyn BoardSurface,
        view: &mut GameView,
    ) {
        let at = self.pointer;
        // A second button cancels the gesture of the first.
        if self.gesture.take().is_some() {
            view.memory.picked = None;
            return;
        }
        let gesture = match button {
            PointerButton::Primary => {
                let before = view.memory.picked;
                match (view.press(&on.squares_under(at)), view.memory.picked) {
                    (_, Some(from)) => Some(Gesture::Carrying(from, before == Some(from))),
                    (false, None) => Some(Gesture::Orbiting),
                    (true, None) => None,
                }
            }
            PointerButton::Secondary => {
                view.memory.picked = None;
                on.square_at(at)
                    .map(|from| Gesture::Drawing(from, colour(held)))
            }
            _ => Some(Gesture::Orbiting),
        };
        (self.gesture, self.has_dragged) = (gesture.map(|gesture| (gesture, button, at)), false);
    }

    fn release(&mut self, button: PointerButton, on: &dyn BoardSurface, view: &mut GameView) {
        let shape = self.shape(on);
        let Some((gesture, ..)) = self.gesture.take_if(|gesture| gesture.1 == button) else {
            return;
        };
        if let Gesture::Carrying(from, was_picked) = gesture {
            let to = if self.has_dragged {
                on.square_at(self.pointer)
            } else {
                Some(from)
            };
            if to != Some(from) || was_picked {
                view.memory.picked = None;
                to.map(|to| view.move_piece(from, to));
            }
        }
        if let Some(shape) = shape.filter(|_| !view.memory.is_correcting) {
            view.annotate(Annotation::Draw(view.place.line(), shape));
        }
    }

    fn turn_wheel(&mut self, unit: MouseWheelUnit, delta: Vec2, view: &mut GameView) {
        self.wheel += match unit {
            MouseWheelUnit::Point => delta / WHEEL_STEP,
            _ => delta,
        }
        .dot(vec2(0.0, -1.0));
        (0..self.wheel.abs() as usize).for_each(|_| view.step(self.wheel > 0.0));
        self.wheel = self.wheel.fract();
    }

    /// The piece that follows the pointer.
    pub fn carried(&self) -> Option<(Square, Pos2)> {
        match self.gesture? {
            (Gesture::Carrying(from, _), ..) if self.has_dragged => Some((from, self.pointer)),
            _ => None,
        }
    }

    /// The arrow or the ring that is being drawn.
    pub fn shape(&self, on: &dyn BoardSurface) -> Option<Shape> {
        let (Gesture::Drawing(from, colour), ..) = self.gesture? else {
            return None;
        };
        let to = on.square_at(self.pointer)?;
        Some(Shape { from, to, colour })
    }
}

/// As on Lichess.
fn colour(held: Modifiers) -> ShapeColour {
    match (held.shift || held.ctrl, held.alt) {
        (false, false) => ShapeColour::Green,
        (true, false) => ShapeColour::Red,
        (false, true) => ShapeColour::Blue,
        (true, true) => ShapeColour::Yellow,
    }
}
