//! The scoresheet as a PDF, laid out like a tournament's. Lengths are in points.

use std::collections::BTreeSet;

use kibitz_language::{Language, say};
use pdf_writer::{Finish, Pdf, Rect, Ref, TextStr};
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Position};

use super::canvas::{PageRect, PdfCanvas, Style};
use super::fonts::{Fonts, write_packed};
use super::pictures::{diagram, qr_code};
use super::sheet::{self, Cell, Row};
use crate::Game;
use crate::typeset::font_advice;

const MARGIN: f32 = 36.0;
const GAP: f32 = 14.0;
const ROWS_IN_COLUMN: usize = 30;
const FIELD_HEIGHT: f32 = 26.0;
const NOTE_HEIGHT: f32 = 9.0;
const CAPTION_GAP: f32 = 10.0;
/// More notes than this would squeeze the moves.
const MAX_NOTES: usize = 5;
/// The side of the diagram and of the QR code.
const PICTURE: f32 = 150.0;
/// The bytes of a QR code whose modules are 0.42 mm at that size, about the least that a phone
/// reads from an office printer.
const MAX_QR_LINK: usize = 1450;

const THIN: f32 = 0.3;
const THICK: f32 = 0.9;
const SHADE: f32 = 0.9;
const LABEL: Style = Style::plain(6.0).grey(0.3);

/// A size of paper.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Paper {
    /// 210 × 297 mm.
    #[default]
    A4,
    /// 8.5 × 11 inches.
    Letter,
}

impl Game {
    /// The scoresheet as a PDF, with 60 moves to a page.
    pub fn to_pdf(&self, paper: Paper) -> Vec<u8> {
        self.to_pdf_in(paper, &Language::default())
    }

    /// The same in another language than English.
    pub fn to_pdf_in(&self, paper: Paper, language: &Language) -> Vec<u8> {
        scoresheets_pdf(std::slice::from_ref(self), paper, language)
    }
}

/// The scoresheets of several games in one PDF, each starting on a new page.
pub fn scoresheets_pdf(games: &[Game], paper: Paper, language: &Language) -> Vec<u8> {
    let (width, height) = match paper {
        Paper::A4 => (595.28, 841.89),
        Paper::Letter => (612.0, 792.0),
    };
    let (x, y) = (0.0, 0.0);
    let area = PageRect {
        x,
        y,
        width,
        height,
    }
    .inset(MARGIN, MARGIN);
    let (mut pdf, mut ids, mut fonts) = (Pdf::new(), Ref::new(1), Fonts::default());
    let tree = ids.bump();
    let (mut pages, mut missing) = (Vec::new(), BTreeSet::new());
    for game in games {
        let rows = sheet::rows_in(game, language);
        let count = rows.len().div_ceil(2 * ROWS_IN_COLUMN).max(1);
        for index in 0..count {
            let mut canvas = PdfCanvas::new(&mut fonts, height);
            draw_page(&mut canvas, area, (game, language), &rows, index, count);
            missing.extend(&canvas.missing);
            let (id, content) = (ids.bump(), ids.bump());
            write_packed(&mut pdf, content, &canvas.finish());
            let mut page = pdf.page(id);
            page.parent(tree).contents(content);
            page.media_box(Rect::new(0.0, 0.0, width, height));
            page.finish();
            pages.push(id);
        }
    }
    if let Some(advice) = font_advice(&missing) {
        tracing::warn!("in the scoresheet {advice}");
    }
    let embedded = fonts.embed(&mut pdf, &mut ids);
    // Every page inherits the fonts.
    let mut all = pdf.pages(tree);
    all.count(pages.len() as i32).kids(pages);
    all.resources().fonts().pairs(embedded);
    all.finish();
    pdf.catalog(ids.bump()).pages(tree);
    pdf.document_info(ids.bump())
        .title(TextStr(&say!(language, "sheet-title")))
        .creator(TextStr("Kibitz"));
    pdf.finish()
}

fn draw_page(
    canvas: &mut PdfCanvas,
    mut area: PageRect,
    (game, language): (&Game, &Language),
    rows: &[Row],
    index: usize,
    count: usize,
) {
    let below = PageRect {
        y: area.y + area.height,
        height: NOTE_HEIGHT,
        ..area
    };
    let title = area.cut_top(20.0);
    canvas.text(
        title,
        &say!(language, "sheet-title"),
        Style::plain(14.0).bold(),
    );
    let page = say!(language, "sheet-page", page = index + 1, count = count);
    canvas.text(title, &page, Style::plain(8.0).right());
    draw_heading(canvas, &mut area, game, language);
    area.cut_top(GAP / 2.0);

    let is_last = index + 1 == count;
    let notes = if is_last {
        notes(game, language)
    } else {
        Vec::new()
    };
    let foot = if is_last {
        GAP + PICTURE + CAPTION_GAP + NOTE_HEIGHT
    } else {
        0.0
    };
    let mut table = area.cut_top(area.height - foot - NOTE_HEIGHT * notes.len() as f32);
    let width = (table.width - GAP) / 2.0;
    for column in [2 * index, 2 * index + 1] {
        draw_column(
            canvas,
            table.cut_left(width),
            (game, language),
            rows,
            column * ROWS_IN_COLUMN,
        );
        table.cut_left(GAP);
    }
    if is_last {
        area.cut_top(3.0);
        for note in notes {
            canvas.text(area.cut_top(NOTE_HEIGHT), &note, Style::plain(7.0));
        }
        area.cut_top(GAP - 3.0);
        draw_foot(canvas, area, game, language);
    }
    // Put the warning on the page, since someone who prints from the window sees no terminal.
    if let Some(advice) = font_advice(&canvas.missing) {
        canvas.text(below, &format!("On this computer {advice}."), LABEL);
    }
}

fn notes(game: &Game, language: &Language) -> Vec<String> {
    let mut notes = [
        sheet::remarks(game, language),
        sheet::doubts(game, language),
    ]
    .concat();
    if notes.len() > MAX_NOTES {
        let more = notes.drain(MAX_NOTES - 1..).count();
        let more = say!(language, "sheet-more-unsure", count = more);
        notes.push(format!("{} {more}", sheet::DOUBT_MARK));
    }
    notes
}

fn draw_heading(canvas: &mut PdfCanvas, area: &mut PageRect, game: &Game, language: &Language) {
    // A tag and its share of the width.
    let lines: [&[(&str, f32)]; 3] = [
        &[
            ("Event", 0.65),
            ("Date", 0.15),
            ("Round", 0.1),
            ("Board", 0.1),
        ],
        &[("Site", 0.65), ("TimeControl", 0.35)],
        &[
            ("White", 0.4),
            ("WhiteElo", 0.1),
            ("Black", 0.4),
            ("BlackElo", 0.1),
        ],
    ];
    let height = lines.len() as f32 * FIELD_HEIGHT;
    canvas.frame(PageRect { height, ..*area }, THICK);
    for fields in lines {
        let mut line = area.cut_top(FIELD_HEIGHT);
        for (tag, share) in fields {
            let mut style = Style::plain(10.5);
            style.is_bold = matches!(*tag, "White" | "Black");
            let place = line.cut_left(share * area.width);
            let label = say!(language, "sheet-tag", tag = *tag);
            draw_field(
                canvas,
                place,
                &label,
                &sheet::field_in(game, tag, language),
                style,
            );
        }
    }
}

fn draw_field(canvas: &mut PdfCanvas, area: PageRect, label: &str, value: &str, style: Style) {
    canvas.frame(area, THIN);
    let mut inside = area.inset(4.0, 2.0);
    canvas.text(inside.cut_top(7.0), label, LABEL);
    canvas.text(inside, value, style);
}

/// Draws the rows from `first` on. Those past the game's end are left to be filled in by hand.
fn draw_column(
    canvas: &mut PdfCanvas,
    area: PageRect,
    (game, language): (&Game, &Language),
    rows: &[Row],
    first: usize,
) {
    let height = area.height / (ROWS_IN_COLUMN + 1) as f32;
    let mut lines = area;
    let mut head = lines.cut_top(height);
    canvas.fill([head], SHADE);
    let number_width = head.cut_left(22.0).width;
    let side_width = head.width / 2.0;
    for side in ["White", "Black"] {
        let cell = Cell {
            name: say!(language, "sheet-tag", tag = side),
            spent: say!(language, "sheet-used"),
            left: say!(language, "sheet-left"),
            is_doubtful: false,
        };
        draw_cell(
            canvas,
            head.cut_left(side_width),
            &cell,
            Style::plain(8.0).bold(),
        );
    }
    let first_number = rows
        .first()
        .map_or(game.start.position().fullmoves().get(), |row| row.number);
    for index in first..first + ROWS_IN_COLUMN {
        let mut line = lines.cut_top(height);
        let (place, number) = (
            line.cut_left(number_width),
            u64::from(first_number) + index as u64,
        );
        canvas.fill([place], SHADE);
        canvas.frame(place, THIN);
        canvas.text(
            place.inset(2.5, 0.0),
            &number.to_string(),
            Style::plain(7.5).right(),
        );
        for side in [Color::White, Color::Black] {
            let blank = Cell::default();
            let cell = rows.get(index).map_or(&blank, |row| &row.cells[side]);
            draw_cell(canvas, line.cut_left(side_width), cell, Style::plain(9.0));
        }
    }
    canvas.frame(area, THICK);
}

fn draw_cell(canvas: &mut PdfCanvas, area: PageRect, cell: &Cell, mut style: Style) {
    if cell.is_doubtful {
        canvas.fill([area], SHADE);
        style = style.bold();
    }
    canvas.frame(area, THIN);
    let mut inside = area.inset(3.5, 0.0);
    let (width, time) = (inside.width, Style::plain(6.5).grey(0.25).right());
    canvas.text(inside.cut_left(0.44 * width), &cell.name, style);
    canvas.text(inside.cut_left(0.25 * width), &cell.spent, time);
    inside.cut_left(2.0);
    canvas.text(inside, &cell.left, time);
}

fn draw_foot(canvas: &mut PdfCanvas, mut area: PageRect, game: &Game, language: &Language) {
    let mut pictures = area.cut_top(PICTURE);
    area.cut_top(CAPTION_GAP);
    diagram(canvas, pictures.cut_left(PICTURE), game.position().board());
    canvas.text(
        area.cut_left(PICTURE),
        &say!(language, "sheet-final-position"),
        LABEL.centred(),
    );

    let between = pictures.width - PICTURE;
    let mut boxes = pictures.cut_left(between).inset(1.5 * GAP, 0.0);
    let (score, how) = sheet::result(game, language).unwrap_or_default();
    let mut result = boxes.cut_top(48.0);
    canvas.frame(result, THICK);
    let label = say!(language, "sheet-tag", tag = "Result");
    canvas.text(result.cut_top(11.0).inset(4.0, 0.0), &label, LABEL);
    canvas.text(
        result.cut_top(21.0),
        &score,
        Style::plain(16.0).bold().centred(),
    );
    canvas.text(result.inset(4.0, 2.0), &how, Style::plain(8.0).centred());
    let height = boxes.height / 3.0;
    for signer in [
        "sheet-white-signs",
        "sheet-black-signs",
        "sheet-arbiter-signs",
    ] {
        boxes.cut_top(height - NOTE_HEIGHT);
        canvas.fill([boxes.cut_top(0.5)], 0.0);
        canvas.text(
            boxes.cut_top(NOTE_HEIGHT - 0.5),
            &say!(language, signer),
            LABEL,
        );
    }

    let link = game.lichess_link_within(MAX_QR_LINK);
    qr_code(canvas, pictures, &link.url);
    let caption = match link.skipped {
        0 => say!(language, "sheet-link"),
        plies => say!(language, "sheet-link-late", plies = plies),
    };
    area.cut_left(between);
    canvas.text(area, &caption, LABEL.centred());
}
