//! Works out from the headings what each column of a pairings table holds.

use super::cells;

/// Each field's headings, without spaces and without the colour. They are in English, German,
/// French, Spanish, Italian and Dutch.
const HEADINGS: [(ColumnKind, &str); 13] = [
    (
        ColumnKind::Name,
        "name player fullname playername teilnehmer spieler nom joueur nombre jugador nome naam pieces",
    ),
    (
        ColumnKind::FirstName,
        "firstname first givenname forename vorname prénom",
    ),
    (
        ColumnKind::LastName,
        "lastname last surname familyname nachname",
    ),
    (
        ColumnKind::Rating,
        "elo rating rtg rtgi rtgn rat fiderating playerrating rate dwz twz elofide",
    ),
    (ColumnKind::Title, "title tit titel titre título"),
    (ColumnKind::FideId, "fideid"),
    (ColumnKind::Team, "team club clubcity verein equipo"),
    (ColumnKind::Country, "country fed federation land"),
    (
        ColumnKind::Board,
        "board bo bd brd boardno boardnr boardnumber table tbl tb tableno tablenumber brett br tisch ech échiquier mesa m tablero scacchiera sc bord",
    ),
    (
        ColumnKind::Round,
        "round rd rnd roundno roundnumber runde ronde ronda turno",
    ),
    (
        ColumnKind::Result,
        "result res results ergebnis erg résultat resultat resultado risultato uitslag",
    ),
    (
        ColumnKind::Event,
        "event tournament turnier tournoi torneo toernooi",
    ),
    (ColumnKind::Site, "site venue"),
];
const COLOURS: [&str; 2] = [
    "white weiss weiß blancs blanc blancas bianco wit",
    "black schwarz noirs noir negras nero zwart",
];
/// Headings that mean the board number, if they are in the first column and no other does.
const NUMBER_HEADINGS: [&str; 5] = ["no", "nr", "number", "pairing", "game"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnKind {
    Name,
    FirstName,
    LastName,
    Rating,
    Title,
    FideId,
    Team,
    Country,
    Board,
    Round,
    Result,
    Event,
    Site,
}

/// A field, and whose it is: 0 for White, 1 for Black.
type Column = (ColumnKind, Option<usize>);

pub(super) struct PairingColumns {
    columns: Vec<Option<Column>>,
    /// The columns that have no heading.
    blank: Vec<usize>,
}

impl PairingColumns {
    /// `None` unless the row has headings for both players' names.
    pub fn of(row: &[String]) -> Option<Self> {
        let mut columns: Vec<Option<Column>> = row.iter().map(|cell| column(cell)).collect();
        let players = [
            ColumnKind::Name,
            ColumnKind::FirstName,
            ColumnKind::LastName,
            ColumnKind::Rating,
            ColumnKind::Title,
        ];
        for field in
            players
                .into_iter()
                .chain([ColumnKind::FideId, ColumnKind::Team, ColumnKind::Country])
        {
            assign_colours(&mut columns, field);
        }
        let first = row.iter().position(|cell| !cell.is_empty())?;
        let is_number =
            row[first] == "#" || NUMBER_HEADINGS.contains(&&*cells::words(&row[first]).concat());
        let is_repeated = row[first + 1..].contains(&row[first]);
        if is_number && !is_repeated && !columns.contains(&Some((ColumnKind::Board, None))) {
            columns[first] = Some((ColumnKind::Board, None));
        }
        let blank = (0..row.len())
            .filter(|index| row[*index].is_empty())
            .collect();
        let columns = Self { columns, blank };
        let is_named = |side| {
            [ColumnKind::Name, ColumnKind::LastName]
                .iter()
                .any(|f| columns.place(*f, Some(side)).is_some())
        };
        (is_named(0) && is_named(1)).then_some(columns)
    }

    /// The columns of a table with no headings: board, White and Black.
    pub fn without_headings() -> Self {
        let columns = [
            (ColumnKind::Board, None),
            (ColumnKind::Name, Some(0)),
            (ColumnKind::Name, Some(1)),
        ];
        Self {
            columns: columns.map(Some).to_vec(),
            blank: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    fn place(&self, field: ColumnKind, side: Option<usize>) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| *column == Some((field, side)))
    }

    /// Each cell of a row that holds a field.
    pub fn all<'a>(&self, row: &'a [String], field: ColumnKind) -> Vec<&'a str> {
        let holds = |column: &Option<Column>| column.is_some_and(|column| column.0 == field);
        let cells = row
            .iter()
            .zip(&self.columns)
            .filter(|(_, column)| holds(column));
        cells.map(|(cell, _)| &**cell).collect()
    }

    /// One cell of a row, or nothing.
    pub fn cell<'a>(&self, row: &'a [String], field: ColumnKind, side: Option<usize>) -> &'a str {
        // Swiss-Manager puts a title in a column without a heading, before the name.
        let before_name = || {
            self.place(ColumnKind::Name, side)?
                .checked_sub(1)
                .filter(|i| self.blank.contains(i))
        };
        let place = self
            .place(field, side)
            .or_else(|| before_name().filter(|_| field == ColumnKind::Title));
        place
            .and_then(|place| row.get(place))
            .map_or("", |cell| cell)
    }
}

fn column(heading: &str) -> Option<Column> {
    let whole = cells::words(heading).concat();
    let without = |side: usize| {
        let rest = |colour| whole.strip_prefix(colour).or(whole.strip_suffix(colour));
        let rest = COLOURS[side]
            .split(' ')
            .filter_map(rest)
            .min_by_key(|rest| rest.len())?;
        Some((rest, Some(side)))
    };
    let (text, side) = without(0).or_else(|| without(1)).unwrap_or((&whole, None));
    let known = HEADINGS
        .iter()
        .find(|(_, words)| words.split(' ').any(|word| word == text));
    match (known, side) {
        (Some((field, _)), _) => Some((*field, side)),
        (None, Some(_)) if text.is_empty() => Some((ColumnKind::Name, side)),
        _ => None,
    }
}

/// If several columns have the same heading with no colour, the first half of them are White's.
fn assign_colours(columns: &mut [Option<Column>], field: ColumnKind) {
    let is_owned = |column: &Option<Column>| column.is_some_and(|c| c.0 == field && c.1.is_some());
    if columns.iter().any(is_owned) {
        return;
    }
    let black_name = columns
        .iter()
        .position(|c| *c == Some((ColumnKind::Name, Some(1))));
    let white_name = columns
        .iter()
        .position(|c| *c == Some((ColumnKind::Name, Some(0))));
    let first_side = usize::from(
        black_name
            .zip(white_name)
            .is_some_and(|(black, white)| black < white),
    );
    let mut shared: Vec<_> = columns
        .iter_mut()
        .filter(|c| **c == Some((field, None)))
        .collect();
    let half = shared.len() / 2;
    for (index, column) in shared.iter_mut().enumerate().filter(|_| half > 0) {
        **column = Some((field, Some(first_side ^ usize::from(index >= half))));
    }
}
