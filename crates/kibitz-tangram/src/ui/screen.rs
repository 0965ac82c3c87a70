//! The whole screen, and what it keeps from one frame to the next.

use bevy_egui::egui::Rect;

use super::camera::CameraPicture;
use super::layout::ExhibitLayout;
use super::painter::ExhibitPainter;
use super::scoreboard::Scoreboard;
use super::team::{Team, TeamPanel};
use crate::plugin::Play;
use crate::vision::{Figure, Side};

/// The notices that the screen shows besides the game.
#[derive(Clone, Copy)]
pub(super) struct Notices {
    pub is_stand_in: bool,
    pub has_no_camera: bool,
}

#[derive(Default)]
pub(super) struct ExhibitScreen {
    picture: CameraPicture,
    scoreboard: Scoreboard,
    panels: [TeamPanel; 2],
}

impl ExhibitScreen {
    pub fn draw(
        &mut self,
        canvas: &ExhibitPainter,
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
                colour: canvas.tangram.of_team(side == Side::Right).egui(),
                area: play.field.area_of(side),
                reading,
                standing,
            });
        let teams: Vec<Team> = teams.take(self.panels.len()).collect();
        let layout = ExhibitLayout::of(whole, teams.len());
        self.picture
            .update(canvas.painter.ctx(), &play.frame.picture);
        for ((panel, team), &rect) in self.panels.iter_mut().zip(&teams).zip(&layout.teams) {
            panel.draw(canvas, rect, layout.gap, team, figures, &self.picture);
        }
        if let Some(target) = figures.get(play.race.target()) {
            self.scoreboard.draw(
                canvas,
                layout.scoreboard,
                &play.race,
                target,
                &teams,
                notices,
            );
        }
    }
}
