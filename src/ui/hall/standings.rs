//! The standings and the crosstable, in which any round's result can be corrected.

use bevy_egui::egui::{self, Ui};

use super::pairing::RESULTS;
use crate::ui::theme;
use kibitz_hall::hall::{Encounter, EncounterKind, Round, RoundCommand, Standings, points_text};

const SPACING: [f32; 2] = [14.0, 4.0];

pub(super) fn standings_ui(
    ui: &mut Ui,
    standings: &Standings,
    round: &Round,
    commands: &mut Vec<RoundCommand>,
) {
    let grid = |name| {
        egui::Grid::new(name)
            .striped(true)
            .min_col_width(0.0)
            .spacing(SPACING)
    };
    let headings_ui =
        |ui: &mut Ui, headings: &[&str]| headings.iter().for_each(|it| drop(ui.weak(*it)));
    if let Some(first) = standings.teams.first() {
        ui.label(theme::caption("Teams"));
        grid("teams").show(ui, |ui| {
            headings_ui(ui, &["Rank", "Team", "Board points"]);
            first.match_points.map(|_| ui.weak("Match points"));
            for team in &standings.teams {
                ui.end_row();
                ui.label(team.rank.to_string());
                ui.label(&team.name);
                ui.label(points_text(team.board_points));
                team.match_points
                    .map(|points| ui.strong(points.to_string()));
            }
        });
        ui.add_space(10.0);
    }
    ui.label(theme::caption("Standings"));
    ui.weak("4w1 is a win with White against No. 4, and + or - is a forfeit. Click a result to correct it.");
    let crosstable_ui = |ui: &mut Ui| {
        headings_ui(ui, &["Rank", "Name", "Points", "Buchholz", "S-B", "No."]);
        for name in &standings.rounds {
            ui.weak(format!("R{name}"));
        }
        for (number, player) in (1..).zip(&standings.players) {
            ui.end_row();
            ui.label(player.rank.to_string());
            ui.label(&player.name);
            ui.strong(points_text(player.points));
            ui.label(points_text(player.buchholz));
            ui.label(points_text(player.sonneborn_berger));
            ui.weak(format!("{number}"));
            for encounter in &player.encounters {
                commands.extend(encounter_ui(ui, encounter.as_ref(), round));
            }
        }
    };
    egui::ScrollArea::horizontal().show(ui, |ui| grid("crosstable").show(ui, crosstable_ui));
}

fn encounter_ui(ui: &mut Ui, encounter: Option<&Encounter>, round: &Round) -> Option<RoundCommand> {
    let Some(encounter) = encounter.filter(|it| it.kind != EncounterKind::Bye) else {
        ui.label(encounter.map_or("", |it| &it.text));
        return None;
    };
    let button = ui.small_button(&encounter.text);
    let menu_ui = |ui: &mut Ui| {
        let (round, pairing) = round.all_rounds().find_map(|round| {
            Some((round, round.games.iter().find(|it| it.id == encounter.id)?))
        })?;
        ui.weak(format!("Round {}: {}", round.name, pairing.players()));
        let (known, mut chosen) = (pairing.game.ending.map(|it| it.result), None);
        for (name, result) in RESULTS {
            if ui.selectable_label(known == Some(result), name).clicked() {
                chosen = Some(result);
            }
        }
        Some(RoundCommand::CorrectResult {
            round: round.name.clone(),
            board: pairing.board,
            result: Some(chosen?),
        })
    };
    theme::menu(&button).show(menu_ui)?.inner
}
