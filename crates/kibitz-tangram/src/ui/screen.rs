//! The whole screen, and what it keeps from one frame to the next.

use bevy_egui::egui::Rect;

use super::camera::CameraPicture;
use super::layout::Layout;
use super::paint::{Easel, TEAMS};
use super::scoreboard::Scoreboard;
use super::team::{Team, TeamPanel};
use crate::plugin::Play;
use crate::vision::{Figure, Side};

/// What the screen says besides the play.
#[derive(Clone, Copy)]
pub(super) struct Notices {
    pub is_stand_in: bool,
    pub has_no_camera: bool,
}

#[derive(Default)]
pub(super) struct Screen {
    picture: CameraPicture,
    scoreboard: Scoreboard,
    panels: [TeamPanel; 2],
}

impl Screen {
    pub fn draw(
        &mut self,
        easel: &Easel,
        whole: Rect,
        play: &Play,
        figures: &[Figure],
        notices: Notices,
    ) {
        let sides = play.field.sides.iter().zip(&play.readings);
        let teams = sides
            .zip(play.race.standings())
            .map(|((&side, reading), standing)| Team {
                side,
                colour: TEAMS[usize::from(side == Side::Right)],
                area: play.field.area_of(side),
                reading,
                standing,
            });
        let teams: Vec<Team> = teams.take(self.panels.len()).collect();
        let layout = Layout::of(whole, teams.len());
        self.picture
            .update(easel.painter.ctx(), &play.frame.picture);
        for ((panel, team), &rect) in self.panels.iter_mut().zip(&teams).zip(&layout.teams) {
            panel.draw(easel, rect, layout.gap, team, figures, &self.picture);
        }
        if let Some(target) = figures.get(play.race.target()) {
            self.scoreboard.draw(
                easel,
                layout.scoreboard,
                &play.race,
                target,
                &teams,
                notices,
            );
        }
    }
}
