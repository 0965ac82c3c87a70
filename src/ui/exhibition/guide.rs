//! Shows in pictures how to undo an illegal move, and which pieces to put back.

use bevy_egui::egui::{Align2, Color32, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use super::plan::GAP;
use crate::game::Game;
use crate::scene::{Arrow, Diagram, Mark, Pen, paint_piece};
use crate::shell::font;
use crate::table::exhibit::{Chore, Chores, Offence};
use crate::ui::boards::ink::{Cut, Ink};
use crate::ui::clock_panel::face_text;

/// More arrows than this are a tangle, and more steps do not fit: the pieces are counted instead.
const MOST_STEPS: usize = 3;
/// How strongly a piece shows on the square that it should be on.
const GHOST: f32 = 0.6;

/// A page that takes the place of the game.
pub(super) struct Guide<'a> {
    chores: &'a Chores,
    /// Squares that are wrong in some way that is not known.
    doubted: &'a [Square],
    title: &'static str,
    sentence: String,
    footnote: String,
}

impl<'a> Guide<'a> {
    /// `closes_in` is the seconds until the game is given up, or infinite.
    pub fn to_undo(game: &Game, chores: &'a Chores, doubted: &'a [Square], closes_in: f64) -> Self {
        let offence = Offence::of(&game.position(), chores);
        let is_closing = closes_in.is_finite() && !game.plies.is_empty();
        Self {
            chores,
            doubted: if chores.list.is_empty() { doubted } else { &[] },
            title: match offence {
                Some(_) => "That move is not allowed",
                None => "Some pieces are out of place",
            },
            sentence: offence.map_or_else(
                || "Make the board look like the picture, and play on.".to_owned(),
                |offence| offence.to_string(),
            ),
            footnote: match is_closing {
                true => format!(
                    "Otherwise this game ends in {}",
                    face_text(closes_in.max(0.0).ceil(), true)
                ),
                false => String::new(),
            },
        }
    }

    pub fn to_tidy(chores: &'a Chores) -> Self {
        let all = chores.target.occupied().count();
        Self {
            chores,
            doubted: &[],
            title: "Put the pieces back",
            sentence: "A new game begins when they are all at home.".to_owned(),
            footnote: format!("{} of {all} in place", all - chores.wanted().count()),
        }
    }

    pub fn paint(&self, ink: &Ink, mut rect: Rect) {
        let board = match rect.width() > rect.height() {
            true => rect.cut_left(rect.height().min(rect.width() - 380.0), 36.0),
            false => rect.cut_top(rect.width().min(rect.height() - 440.0), 24.0),
        };
        self.paint_board(ink, board);
        let title = rect.with_max_y(rect.top() + 132.0);
        rect.min.y = ink
            .write(
                title,
                Align2::LEFT_TOP,
                self.title,
                font::title(54.0),
                ink.text,
            )
            .bottom()
            + 10.0;
        let sentence = rect.with_max_y(rect.top() + 76.0);
        rect.min.y = ink
            .write(
                sentence,
                Align2::LEFT_TOP,
                &self.sentence,
                font::text(30.0),
                ink.warning,
            )
            .bottom()
            + 24.0;
        let footnote = rect.cut_bottom(36.0, GAP);
        ink.write(
            footnote,
            Align2::LEFT_BOTTOM,
            &self.footnote,
            font::strong(28.0),
            ink.faint,
        );
        match self.chores.list.len() {
            0 => {}
            count @ ..=MOST_STEPS => {
                let height = ((rect.height() + GAP) / count as f32 - GAP).min(140.0);
                for chore in &self.chores.list {
                    paint_step(ink, rect.cut_top(height, GAP), *chore);
                }
            }
            _ => paint_wanted(ink, rect, self.chores),
        }
    }

    /// The board as it stands, with a ghost of each piece where it should be.
    fn paint_board(&self, ink: &Ink, rect: Rect) {
        let list = &self.chores.list;
        let mut diagram = Diagram {
            board: as_it_stands(self.chores),
            marks: self
                .doubted
                .iter()
                .map(|&square| (square, Mark::Disagrees))
                .collect(),
            coordinates: true,
            ..Diagram::default()
        };
        for chore in list {
            if let Chore::Carry { from, .. } | Chore::Lift(_, from) = *chore {
                diagram.marks.push((from, Mark::Ring(Pen::Red)));
            }
            if let Chore::Carry { from, to, .. } = *chore
                && list.len() <= 2 * MOST_STEPS
            {
                diagram.arrows.push(Arrow {
                    from,
                    to,
                    pen: Pen::Green,
                });
            }
        }
        diagram.paint(&ink.painter, rect, ink.theme);
        let lifted: Bitboard = (list.iter().filter_map(|chore| match *chore {
            Chore::Lift(side, square) => {
                paint_unknown(ink, diagram.square_rect(rect, square), side);
                Some(square)
            }
            _ => None,
        }))
        .collect();
        for (piece, square) in self.chores.wanted() {
            let place = diagram.square_rect(rect, square);
            if !(lifted | diagram.board.occupied()).contains(square) {
                let tint = ink
                    .theme
                    .marks
                    .green
                    .egui()
                    .to_opaque()
                    .lerp_to_gamma(Color32::WHITE, 0.55);
                ink.painter
                    .rect_filled(place.shrink(2.0), place.width() * 0.12, tint);
                paint_piece(&ink.painter, place, piece, GHOST);
            }
            paint_home(ink, place);
        }
    }
}

/// The pieces whose kinds are known, where they stand.
fn as_it_stands(chores: &Chores) -> Board {
    let mut board = chores.target.clone();
    chores
        .wanted()
        .for_each(|(_, square)| board.discard_piece_at(square));
    for chore in &chores.list {
        if let Chore::Carry { piece, from, .. } = *chore {
            board.set_piece_at(from, piece);
        }
    }
    board
}

/// The frame of a square that waits for its piece.
fn paint_home(ink: &Ink, square: Rect) {
    let stroke = Stroke::new(
        square.width() * 0.06,
        ink.theme.marks.green.egui().to_opaque(),
    );
    (ink.painter).rect_stroke(
        square.shrink(2.0),
        square.width() * 0.12,
        stroke,
        StrokeKind::Inside,
    );
}

/// A piece of which only the side is known.
fn paint_unknown(ink: &Ink, square: Rect, side: Color) {
    let (fill, line) = side.fold_wb(
        (Color32::WHITE, Color32::BLACK),
        (Color32::BLACK, Color32::WHITE),
    );
    let radius = square.width() * 0.3;
    (ink.painter).circle(square.center(), radius, fill, (radius * 0.1, line));
    (ink.painter).text(
        square.center(),
        Align2::CENTER_CENTER,
        '?',
        font::title((radius * 1.4).round()),
        line,
    );
}

/// One chore as a row: the piece, where it is, an arrow, and where it goes.
fn paint_step(ink: &Ink, rect: Rect, chore: Chore) {
    ink.painter.rect_filled(rect, 14.0, ink.panel);
    let mut rest = rect.shrink(12.0);
    let square = rest.cut_left(rest.height(), 12.0);
    ink.painter
        .rect_filled(square, 10.0, ink.theme.board.light.egui());
    let (from, to) = match chore {
        Chore::Carry { from, to, .. } => (Some(from), Some(to)),
        Chore::Place(_, to) => (None, Some(to)),
        Chore::Lift(_, from) => (Some(from), None),
    };
    match chore {
        Chore::Carry { piece, .. } | Chore::Place(piece, _) => {
            paint_piece(&ink.painter, square, piece, 1.0)
        }
        Chore::Lift(side, _) => paint_unknown(ink, square, side),
    }
    let (third, size) = (rest.width() / 3.0, (rest.height() * 0.62).round());
    let rooms = [rest.cut_left(third, 0.0), rest.cut_right(third, 0.0)];
    for ((square, colour), room) in [(from, ink.bad), (to, ink.good)].into_iter().zip(rooms) {
        let (words, font) = match square {
            Some(square) => (square.to_string(), font::title(size)),
            None => (
                "off the board".to_owned(),
                font::strong((size * 0.42).round()),
            ),
        };
        ink.write(room, Align2::CENTER_CENTER, &words, font, colour);
    }
    let (middle, reach) = (rest.center(), third.min(size * 1.6) * 0.36);
    let (tip, stroke) = (
        middle + vec2(reach, 0.0),
        Stroke::new(reach * 0.2, ink.text),
    );
    ink.painter
        .line_segment([middle - vec2(reach, 0.0), tip], stroke);
    let head = [
        tip + vec2(-0.6, -0.6) * reach,
        tip,
        tip + vec2(-0.6, 0.6) * reach,
    ];
    ink.painter.add(Shape::line(head.to_vec(), stroke));
}

/// The pieces that are not at home, a row for each side, with how many of each kind.
fn paint_wanted(ink: &Ink, mut rect: Rect, chores: &Chores) {
    let count = |piece: Piece| {
        chores
            .wanted()
            .filter(|(wanted, _)| *wanted == piece)
            .count()
    };
    let kinds = |side| {
        Role::ALL
            .into_iter()
            .rev()
            .map(move |role| role.of(side))
            .filter(|piece| count(*piece) > 0)
    };
    let most = kinds(Color::White)
        .count()
        .max(kinds(Color::Black).count())
        .max(1);
    let height = ((rect.height() - GAP) / 2.0).min(160.0);
    let side = ((rect.width() - 12.0) / most as f32 - 12.0)
        .min(height - 54.0)
        .floor();
    for colour in [Color::Black, Color::White]
        .into_iter()
        .filter(|colour| kinds(*colour).count() > 0)
    {
        let row = rect.cut_top(side + 54.0, GAP);
        ink.painter.rect_filled(row, 14.0, ink.panel);
        let mut rest = row.shrink(12.0);
        for piece in kinds(colour) {
            let cell = rest.cut_left(side, 12.0);
            let square = Rect::from_min_size(cell.min, Vec2::splat(side));
            ink.painter
                .rect_filled(square, 10.0, ink.theme.board.light.egui());
            paint_piece(&ink.painter, square, piece, 1.0);
            let (room, words) = (
                cell.with_min_y(square.bottom() + 6.0),
                format!("×{}", count(piece)),
            );
            ink.write(
                room,
                Align2::CENTER_CENTER,
                &words,
                font::title(26.0),
                ink.text,
            );
        }
    }
}
