//! Pairings as a table, which may have titles, notes and further rounds around it.

use super::columns::{ColumnKind, PairingColumns};
use super::{PairingEntry, ParseError, Tags, cells, title};

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// A row's line in the file, and its cells.
pub(super) type Row = (u64, Vec<String>);

pub(super) fn entries(text: &str) -> Result<Vec<PairingEntry>, ParseError> {
    of_rows(&SEPARATORS.map(|separator| rows(text, separator)), "")
}

/// Reads the first of several `readings` that is a table of pairings. `worksheet` is its name in a
/// workbook.
pub(super) fn of_rows(
    readings: &[Vec<Row>],
    worksheet: &str,
) -> Result<Vec<PairingEntry>, ParseError> {
    let is_headed = |rows: &&Vec<Row>| rows.iter().any(|row| PairingColumns::of(&row.1).is_some());
    let is_plain = |rows: &&Vec<Row>| {
        let is_pairing = |(_, row): &Row| row.len() == 3 && cells::board(&row[0]).is_some();
        let has_names = |(_, row): &Row| row[1..].iter().any(|c| c.contains(char::is_alphabetic));
        !rows.is_empty() && rows.iter().all(|row| is_pairing(row) && has_names(row))
    };
    match (
        readings.iter().find(is_headed),
        readings.iter().find(is_plain),
    ) {
        (Some(rows), _) => read(rows, None, worksheet),
        (None, Some(rows)) => read(rows, Some(PairingColumns::without_headings()), worksheet),
        (None, None) => Err(ParseError::NoPlayerColumns),
    }
}

/// The rows that hold anything.
fn rows(text: &str, separator: u8) -> Vec<Row> {
    // A quote counts only at the start of a cell, and people type a space after the separator.
    let separator_text = char::from(separator);
    let text = text.replace(
        &format!("{separator_text} \""),
        &format!("{separator_text}\""),
    );
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let row = |record: csv::StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        (line, record.iter().map(cells::tidy).collect::<Vec<_>>())
    };
    records
        .map(row)
        .filter(|row| row.1.iter().any(|cell| !cell.is_empty()))
        .collect()
}

fn read(
    rows: &[Row],
    mut columns: Option<PairingColumns>,
    worksheet: &str,
) -> Result<Vec<PairingEntry>, ParseError> {
    let mut round = title::round_of_worksheet(worksheet).unwrap_or_default();
    let above = rows
        .iter()
        .take_while(|row| columns.is_none() && PairingColumns::of(&row.1).is_none());
    let titles = above.filter_map(|(_, row)| row.iter().find(|cell| !cell.is_empty()));
    let titles = titles
        .map(String::as_str)
        .filter(|it| !cells::is_comment(it));
    let event = titles.chain([worksheet]).find_map(title::event_in);
    let mut entries = Vec::new();
    for (line, row) in rows {
        if let Some(headings) = PairingColumns::of(row) {
            columns = Some(headings);
            continue;
        }
        let is_note =
            row.iter().filter(|cell| !cell.is_empty()).count() == 1 || cells::is_comment(&row[0]);
        let Some(columns) = columns.as_ref().filter(|_| !is_note) else {
            round = title::round_in(&row.join(" ")).unwrap_or(round);
            continue;
        };
        let mut entry = entry(columns, row);
        let has_letters = |side| super::value(&entry.tags, side).contains(char::is_alphabetic);
        let named = ["White", "Black"]
            .into_iter()
            .filter(|side| has_letters(side))
            .count();
        let is_labelled = !cells::is_blank(columns.cell(row, ColumnKind::Board, None));
        // A sum or a note under the table.
        if entry.boards[0].is_none() && (named == 0 || (named == 1 && is_labelled)) {
            round = title::round_in(&row.join(" ")).unwrap_or(round);
            continue;
        }
        if row.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(ParseError::TooManyCells(*line));
        }
        if super::value(&entry.tags, "Event").is_empty() {
            entry
                .tags
                .extend(event.clone().map(|it| ("Event".to_owned(), it)));
        }
        if entry.round.is_empty() {
            entry.round.clone_from(&round);
        }
        // A spreadsheet's merged cell names the round in its first row only.
        round.clone_from(&entry.round);
        entries.push(entry);
    }
    Ok(entries)
}

fn entry(columns: &PairingColumns, row: &[String]) -> PairingEntry {
    let mut tags = Tags::new();
    let mut add = |name: String, value: Option<String>| {
        let is_player = name == "White" || name == "Black";
        let value = value.filter(|value| is_player || !cells::is_blank(value));
        tags.extend(value.map(|value| (name, value)));
    };
    for (name, field) in [("Event", ColumnKind::Event), ("Site", ColumnKind::Site)] {
        add(
            name.to_owned(),
            Some(columns.cell(row, field, None).to_owned()),
        );
    }
    for (side, colour) in ["White", "Black"].into_iter().enumerate() {
        let cell = |field| columns.cell(row, field, Some(side));
        let (name, rating) = cells::player(cell(ColumnKind::Name));
        let last = Some(cell(ColumnKind::LastName)).filter(|last| !last.is_empty());
        let mut parts = vec![last.unwrap_or(name), cell(ColumnKind::FirstName)];
        parts.retain(|part| !part.is_empty());
        add(colour.to_owned(), Some(parts.join(", ")));
        add(
            format!("{colour}Elo"),
            cells::rating(cell(ColumnKind::Rating)).or(rating),
        );
        add(
            format!("{colour}Title"),
            cells::title(cell(ColumnKind::Title)),
        );
        for (end, field) in [
            ("FideId", ColumnKind::FideId),
            ("Team", ColumnKind::Team),
            ("Country", ColumnKind::Country),
        ] {
            add(
                format!("{colour}{end}"),
                Some(cell(field).to_owned()).filter(|text| text != "0"),
            );
        }
    }
    // Some programs have a column for each player's result.
    let results = columns.all(row, ColumnKind::Result);
    let is_unplayed = results.iter().all(|result| result.is_empty());
    PairingEntry {
        round: cells::round(columns.cell(row, ColumnKind::Round, None)),
        boards: [
            cells::board(columns.cell(row, ColumnKind::Board, None)),
            None,
        ],
        tags,
        result: if is_unplayed {
            String::new()
        } else {
            results.join("-")
        },
    }
}
