//! The rows of an Excel or OpenDocument workbook.

use std::io::Cursor;

use calamine::{Data, Reader, Sheets, open_workbook_auto_from_rs};

use super::table::{self, Row};
use super::{PairingEntry, ParseError, cells};

/// Both formats are ZIP files.
pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
/// Far more than the pairings of any event, also with a logo.
pub(super) const MAX_BYTES: u64 = 32 << 20;
/// No table of pairings reaches beyond these, and cells that lie there are left out.
const MAX_ROWS: u32 = 20_000;
const MAX_COLUMNS: u32 = 100;

/// A cell's row and column, and its value.
type Cell = ((u32, u32), Data);

/// The pairings on all worksheets that have any.
pub(super) fn entries(bytes: &[u8]) -> Result<Vec<PairingEntry>, ParseError> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| ParseError::Workbook)?;
    if archive.decompressed_size() > Some(MAX_BYTES.into()) {
        return Err(ParseError::LargeWorkbook);
    }
    let workbook = open_workbook_auto_from_rs(Cursor::new(bytes));
    let mut workbook = workbook.map_err(|_| ParseError::Workbook)?;
    let mut entries = None::<Vec<_>>;
    for name in workbook.sheet_names() {
        // A chart has a name too, and no cells.
        let rows = rows(cells_of(&mut workbook, &name).unwrap_or_default());
        match table::of_rows(&[rows], &name) {
            Err(ParseError::NoPlayerColumns) => {}
            found => entries.get_or_insert_default().extend(found?),
        }
    }
    entries.ok_or(ParseError::NoPlayerColumns)
}

fn cells_of(workbook: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Option<Vec<Cell>> {
    let Sheets::Xlsx(excel) = workbook else {
        let range = workbook.worksheet_range(sheet).ok()?;
        let (top, left) = range.start()?;
        let cell = |(row, column, value): (usize, usize, &Data)| {
            ((top + row as u32, left + column as u32), value.clone())
        };
        return Some(range.used_cells().map(cell).collect());
    };
    // One by one, since a range takes memory for all the empty cells up to a stray one.
    let (mut reader, mut cells) = (excel.worksheet_cells_reader(sheet).ok()?, Vec::new());
    while let Some(cell) = reader.next_cell().ok()? {
        cells.push((cell.get_position(), cell.get_value().clone().into()));
    }
    Some(cells)
}

fn rows(mut cells: Vec<Cell>) -> Vec<Row> {
    cells.retain(|((row, column), value)| {
        *row < MAX_ROWS && *column < MAX_COLUMNS && *value != Data::Empty
    });
    cells.sort_by_key(|cell| cell.0);
    let columns = || cells.iter().map(|((_, column), _)| *column as usize);
    let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let row = |filled: &[Cell]| {
        let mut row = vec![String::new(); right - left + 1];
        for ((_, column), value) in filled {
            row[*column as usize - left] = cells::tidy(&value.to_string());
        }
        (u64::from(filled[0].0.0) + 1, row)
    };
    let rows = cells.chunk_by(|a, b| a.0.0 == b.0.0).map(row);
    rows.filter(|row| !row.1.concat().is_empty()).collect()
}
