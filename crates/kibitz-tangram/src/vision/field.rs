//! The part of the picture that is the table, and whose side is which.

use std::fmt;

use kibitz_ecs::settings::Area;

/// Where one team plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// Left of the dividing line, as the picture shows it.
    Left,
    /// Right of it.
    Right,
    /// The undivided table.
    Whole,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::Whole => "whole",
        })
    }
}

/// Where to look.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// The table.
    pub area: Area,
    /// The dividing line, as a share of the picture's width. Without one it halves the table.
    pub divide: Option<f32>,
    /// The sides that are played on.
    pub sides: Vec<Side>,
}

impl Field {
    /// These sides of the whole picture.
    pub fn of(sides: &[Side]) -> Self {
        Self {
            area: Area::default(),
            divide: None,
            sides: sides.into(),
        }
    }

    /// A side's part of the picture. A piece belongs to the side that its centre is on.
    pub fn area_of(&self, side: Side) -> Area {
        let mut area = self.area;
        let line = self.divide.unwrap_or(area.min.x.midpoint(area.max.x));
        match side {
            Side::Left => area.max.x = line,
            Side::Right => area.min.x = line,
            Side::Whole => {}
        }
        area
    }
}
