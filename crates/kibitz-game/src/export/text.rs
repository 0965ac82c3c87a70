//! The scoresheet as plain text.

use super::sheet::{self, Cell, field};
use crate::Game;

impl Game {
    /// The scoresheet as plain text: who played, a line for each move, the result and any doubts.
    pub fn to_text(&self) -> String {
        let player = |side: &str| match (field(self, side), field(self, &format!("{side}Elo"))) {
            (name, rating) if rating.is_empty() => name,
            (name, rating) => format!("{name} ({rating})"),
        };
        let result = sheet::result(self).map(|(score, how)| format!("{score} ({how})"));
        let tags = ["Event", "Site", "Date", "Round", "Board"].map(|tag| (tag, field(self, tag)));
        let rest = [
            ("White", player("White")),
            ("Black", player("Black")),
            ("Clock", field(self, "TimeControl")),
            ("Result", result.unwrap_or_else(|| "*".to_owned())),
        ];
        let mut lines: Vec<String> = tags
            .into_iter()
            .chain(rest)
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{:<8}{value}", format!("{name}:")))
            .collect();

        let has_spent = self.plies.iter().any(|ply| ply.time.spent.is_some());
        let has_left = self.plies.iter().any(|ply| ply.time.left.is_some());
        let columns = |name: &str, spent: &str, left: &str| {
            let times = [(has_spent, spent), (has_left, left)].into_iter();
            let times = times
                .filter(|(has, _)| *has)
                .map(|(_, time)| format!("{time:>9}"));
            format!("{name:<8}{}", times.collect::<String>())
        };
        let heading = |side| columns(side, "Used", "Left");
        let cell = |cell: &Cell| match &*cell.name {
            "" => columns("...", "", ""),
            name => columns(name, &cell.spent, &cell.left),
        };
        lines.push(format!(
            "\n      {}   {}",
            heading("White"),
            heading("Black")
        ));
        for row in sheet::rows(self) {
            let black = Some(&row.cells.black).filter(|black| !black.name.is_empty());
            let (white, black) = (cell(&row.cells.white), black.map(cell).unwrap_or_default());
            lines.push(format!("{:>4}. {white}   {black}", row.number));
        }

        let notes = [sheet::remarks(self), sheet::doubts(self)].concat();
        if !notes.is_empty() {
            lines.push(String::new());
        }
        lines.extend(notes);
        lines
            .iter()
            .flat_map(|line| [line.trim_end(), "\n"])
            .collect()
    }
}
