//! The scoresheet as plain text.

use kibitz_language::{Language, say};

use super::sheet::{self, Cell};
use crate::Game;

impl Game {
    /// The scoresheet as plain text: who played, a line for each move, the result and any doubts.
    pub fn to_text(&self) -> String {
        self.to_text_in(&Language::default())
    }

    /// The same in another language than English.
    pub fn to_text_in(&self, language: &Language) -> String {
        let field = |name: &str| sheet::field_in(self, name, language);
        let label = |tag: &str| say!(language, "sheet-tag", tag = tag);
        let player = |side: &str| match (field(side), field(&format!("{side}Elo"))) {
            (name, rating) if rating.is_empty() => name,
            (name, rating) => format!("{name} ({rating})"),
        };
        let result = sheet::result(self, language).map(|(score, how)| format!("{score} ({how})"));
        let tags = ["Event", "Site", "Date", "Round", "Board"].map(|tag| (tag, field(tag)));
        let rest = [
            ("White", player("White")),
            ("Black", player("Black")),
            ("Clock", field("TimeControl")),
            ("Result", result.unwrap_or_else(|| "*".to_owned())),
        ];
        let labels = tags
            .iter()
            .chain(&rest)
            .map(|it| label(it.0).chars().count());
        let width = labels.max().unwrap_or(0) + 2;
        let mut lines: Vec<String> = tags
            .into_iter()
            .chain(rest)
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{:<width$}{value}", label(name) + ":"))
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
        let [spent, left] = ["sheet-used", "sheet-left"].map(|id| say!(language, id));
        let heading = |side| columns(&label(side), &spent, &left);
        let cell = |cell: &Cell| match &*cell.name {
            "" => columns("...", "", ""),
            name => columns(name, &cell.spent, &cell.left),
        };
        lines.push(format!(
            "\n      {}   {}",
            heading("White"),
            heading("Black")
        ));
        for row in sheet::rows_in(self, language) {
            let black = Some(&row.cells.black).filter(|black| !black.name.is_empty());
            let (white, black) = (cell(&row.cells.white), black.map(cell).unwrap_or_default());
            lines.push(format!("{:>4}. {white}   {black}", row.number));
        }

        let notes = [
            sheet::remarks(self, language),
            sheet::doubts(self, language),
        ]
        .concat();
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
