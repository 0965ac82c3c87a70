//! The standings and the results as files for other programs: CSV, and FIDE's TRF.

use std::fmt::Write;

use shakmaty::Color;

use super::pairings::trf_columns;
use super::{Encounter, EncounterKind, PairingKind, PlayerStanding, Round, Standings};

/// A row of CSV for each list of cells.
fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        // A spreadsheet would run a name such as `=1+1` as a formula.
        let as_text = |cell: String| {
            if cell.starts_with(['=', '+', '-', '@']) {
                format!("'{cell}")
            } else {
                cell
            }
        };
        // Writing to memory cannot fail.
        let _ = writer.write_record(row.into_iter().map(as_text));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn headings(names: &str) -> Vec<String> {
    names.split(',').map(str::to_owned).collect()
}

impl Standings {
    /// A heading, and a row for each player with the leader first.
    pub fn to_csv(&self) -> String {
        let mut heading = headings("Rank,Name,Rating,Team,Points,Buchholz,Sonneborn-Berger,No.");
        heading.extend(self.rounds.iter().map(|name| format!("Round {name}")));
        let row = |(number, it): (usize, &PlayerStanding)| {
            let mut row = vec![it.rank.to_string()];
            row.extend([&it.name, &it.rating, &it.team].map(String::clone));
            row.extend([it.points, it.buchholz, it.sonneborn_berger].map(|it| it.to_string()));
            row.push(number.to_string());
            let text = |it: &Option<Encounter>| it.as_ref().map(|it| it.text.clone());
            row.extend(it.encounters.iter().map(|it| text(it).unwrap_or_default()));
            row
        };
        csv([heading]
            .into_iter()
            .chain((1..).zip(&self.players).map(row)))
    }

    /// The same for the teams.
    pub fn teams_to_csv(&self) -> String {
        let rows = self.teams.iter().map(|team| {
            let matches = team.match_points.map(|points| points.to_string());
            let (rank, points) = (team.rank.to_string(), team.board_points.to_string());
            vec![rank, team.name.clone(), matches.unwrap_or_default(), points]
        });
        let heading = headings("Rank,Team,Match points,Board points");
        csv([heading].into_iter().chain(rows))
    }

    /// TRF16, with the players numbered by rating and then by name.
    pub fn to_trf(&self, event: &str) -> String {
        let mut order = Vec::from_iter(0..self.players.len());
        order.sort_by_key(|row| {
            let PlayerStanding { rating, name, .. } = &self.players[*row];
            (std::cmp::Reverse(rating.parse::<u16>().ok()), name)
        });
        let mut numbers = vec![0; order.len()];
        for (number, row) in (1..).zip(&order) {
            numbers[*row] = number;
        }
        let rated = self.players.iter().filter(|it| !it.rating.is_empty());
        let mut lines = vec![
            format!("012 {}", one_line(event)),
            format!("062 {}", self.players.len()),
            format!("072 {}", rated.count()),
        ];
        lines.extend(order.iter().map(|row| self.trf_player(*row, &numbers)));
        for team in &self.teams {
            let width = trf_columns::TEAM_NAME.len();
            let members = order
                .iter()
                .filter(|it| self.players[**it].team == team.name);
            let members = Vec::from_iter(members.map(|row| format!("{:4}", numbers[*row])));
            let name = one_line(&team.name);
            lines.push(format!("013 {name:width$.width$}{}", members.join(" ")));
        }
        lines.join("\r\n") + "\r\n"
    }

    fn trf_player(&self, row: usize, numbers: &[usize]) -> String {
        let it = &self.players[row];
        let [title, name, rating, country, id] =
            [&it.title, &it.name, &it.rating, &it.country, &it.fide_id].map(|it| one_line(it));
        let (number, points, rank, born) = (numbers[row], it.points, it.rank, "");
        let mut line = format!(
            "001 {number:4}  {title:>3.3} {name:33.33} {rating:>4.4} {country:3.3} {id:>11.11} \
             {born:10} {points:4.1} {rank:4}"
        );
        for (round, encounter) in it.encounters.iter().enumerate() {
            let opponent = encounter.as_ref().and_then(|it| Some((it, it.opponent?)));
            let _ = match opponent {
                Some((it, row)) if it.is_white => write!(line, "  {:4} w", numbers[row]),
                Some((_, row)) => write!(line, "  {:4} b", numbers[row]),
                None => write!(line, "  0000 -"),
            };
            line.extend([' ', self.trf_result(encounter.as_ref(), round)]);
        }
        line
    }

    fn trf_result(&self, encounter: Option<&Encounter>, round: usize) -> char {
        let is_full_bye = |it: &&Encounter| (it.kind, it.points) == (EncounterKind::Bye, Some(1.0));
        let others = self.players.iter().flat_map(|it| &it.encounters[round]);
        let Some(encounter) = encounter else {
            return 'Z';
        };
        let Some(points) = encounter.points else {
            return ' ';
        };
        let codes = match encounter.kind {
            EncounterKind::Game => ['0', '=', '1'],
            EncounterKind::Forfeit => ['-', '+', '+'],
            // A round has only one bye that the pairing allocates.
            EncounterKind::Bye if others.filter(is_full_bye).count() == 1 => ['Z', 'H', 'U'],
            EncounterKind::Bye => ['Z', 'H', 'F'],
        };
        codes[(points * 2.0) as usize]
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Round {
    /// A heading, and a row for each pairing of the event. It can be read back as pairings.
    pub fn results_to_csv(&self) -> String {
        let mut rows = vec![headings(
            "Round,Board,White,White Elo,Result,Black,Black Elo",
        )];
        for round in self.all_rounds() {
            for pairing in &round.games {
                let tag = |name| pairing.game.tag(name).unwrap_or_default().to_owned();
                let name = |side| pairing.game.tag(side).unwrap_or("?").to_owned();
                let score = |side| {
                    let half_points = pairing.game.ending?.result.half_points(side);
                    Some(["0", "½", "1"][usize::from(half_points)])
                };
                let result = match (pairing.kind, Color::ALL.map(score)) {
                    (PairingKind::Bye, [Some(white), _]) => white.to_owned(),
                    (PairingKind::Game, [Some(white), Some(black)]) => format!("{white}-{black}"),
                    (_, [Some(white), Some(black)]) => format!("{white}-{black} FF"),
                    _ => String::new(),
                };
                let mut row = vec![round.name.clone(), tag("Board")];
                row.extend([name("White"), tag("WhiteElo"), result]);
                row.extend([name("Black"), tag("BlackElo")]);
                rows.push(row);
            }
        }
        csv(rows)
    }
}
