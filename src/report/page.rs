//! Text and tables that flow down a column, and on to further sheets.

use super::Table;
use super::sheet::{Font, GREY, INK, Layer, PALE, Pen, Sheet};
use crate::geometry::{Bounds, Point, point};

pub(super) const MARGIN: f64 = 10.0;
const CELL_GAP: f64 = 2.5;
/// No cell takes more lines than this, so that a row always fits a page.
const MOST_LINES: usize = 24;
/// In letter heights. A longer word may be broken.
const LONGEST_WORD: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Paper {
    #[default]
    A3,
    A4,
    Letter,
}

impl Paper {
    pub const ALL: [Self; 3] = [Self::A3, Self::A4, Self::Letter];

    pub(super) fn upright(self) -> Point {
        [point(297.0, 420.0), point(210.0, 297.0), point(215.9, 279.4)][self as usize]
    }

    pub(super) fn on_its_side(self) -> Point {
        point(self.upright().y, self.upright().x)
    }
}

pub(super) struct Flow {
    pub sheets: Vec<Sheet>,
    /// The column that is being filled.
    pub area: Bounds,
    /// The further columns of this sheet, and those of each later one.
    beside: Vec<Bounds>,
    later: Vec<Bounds>,
    /// The title of the table that is being set, to be repeated where it runs on.
    running: Option<String>,
    pub y: f64,
    pub font_size: f64,
}

impl Flow {
    pub fn new(sheet: Sheet, area: Bounds, font_size: f64) -> Self {
        Self {
            sheets: vec![sheet],
            area,
            beside: Vec::new(),
            later: vec![area],
            running: None,
            y: area.min.y,
            font_size,
        }
    }

    /// Later sheets are filled from edge to edge, in so many columns.
    pub fn going_on_in(mut self, columns: usize) -> Self {
        let page = Bounds { min: Point::splat(MARGIN), max: self.sheets[0].size - MARGIN };
        self.later = columns_of(page, columns);
        self
    }

    /// The rest of this sheet is filled in so many columns.
    pub fn divide(&mut self, columns: usize) {
        self.beside = columns_of(Bounds { min: point(self.area.min.x, self.y), ..self.area }, columns);
        self.area = self.beside.remove(0);
    }

    pub fn sheet(&mut self) -> &mut Sheet {
        self.sheets.last_mut().expect("a flow starts with a sheet")
    }

    /// Takes a strip `height` tall, on a new sheet if this one is full, and gives its top left corner.
    pub fn take(&mut self, height: f64) -> Point {
        self.keep_together(height);
        self.y += height;
        point(self.area.min.x, self.y - height)
    }

    /// Says whether that took a new column.
    pub fn keep_together(&mut self, height: f64) -> bool {
        let is_full = self.y + height > self.area.max.y && self.y > self.area.min.y;
        if is_full {
            if self.beside.is_empty() {
                let size = self.sheet().size;
                self.sheets.push(Sheet::new(size));
                self.beside.clone_from(&self.later);
            }
            self.area = self.beside.remove(0);
            self.y = self.area.min.y;
        }
        is_full
    }

    pub fn paragraph(&mut self, text: &str, font: Font) {
        for line in font.wrap(text, self.area.size().x).iter().take(MOST_LINES) {
            let top = self.take(font.line_height());
            self.sheet().text(Layer::Sheet, top, 0.0, line, font);
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.y += self.font_size * 1.6;
        self.keep_together(self.font_size * 8.0);
        self.paragraph(text, Font::bold(self.font_size * 1.25));
        self.y += self.font_size * 0.3;
    }

    pub fn table(&mut self, table: &Table) {
        self.heading(&table.title);
        if table.rows.is_empty() {
            self.paragraph("None.", Font::plain(self.font_size).coloured(GREY));
        } else {
            self.running = Some(format!("{}, continued", table.title));
            self.rows(table);
        }
        table.notes.iter().for_each(|note| self.paragraph(note, Font::plain(self.font_size * 0.9).coloured(GREY)));
    }

    /// Leaves out those that have no rows, and the columns that have nothing in them.
    pub fn tables(&mut self, tables: impl IntoIterator<Item = Table>) {
        tables
            .into_iter()
            // A total of nothing is still shown where a note casts doubt on it.
            .filter(|table| !table.rows.is_empty() || table.total.is_some() && !table.notes.is_empty())
            .for_each(|table| self.table(&table.without_empty_columns()));
    }

    /// Figures are never broken over lines: a table too wide for that goes on below, with its first column again.
    fn rows(&mut self, table: &Table) {
        let all: Vec<_> = (0..table.columns.len()).map(|index| Column::of(table, index, self.font_size)).collect();
        let mut parts = vec![vec![&all[0]]];
        for column in &all[1..] {
            match parts.last_mut() {
                Some(part) if part.len() == 1 || spare(part, self.area) >= CELL_GAP + column.least => part.push(column),
                _ => parts.push(vec![&all[0], column]),
            }
        }
        for part in parts {
            self.columns(&part, table.rows.len());
            self.y += 1.0;
        }
    }

    /// Rows after the `plain` ones are totals.
    fn columns(&mut self, columns: &[&Column], plain: usize) {
        let wanted = columns.iter().map(|column| column.natural - column.least).collect();
        let extra = share_out(wanted, spare(columns, self.area).max(0.0));
        let layout: Vec<_> =
            columns.iter().zip(extra).map(|(own, extra)| (own.least + extra, own.is_numeric)).collect();
        let cells = |row: usize| columns.iter().map(|column| column.texts[row].as_str()).collect::<Vec<_>>();
        let (header, bold) = (cells(0), Font::bold(self.font_size));
        self.row(&header, &layout, bold, Pen::solid(INK, 0.2), None);
        for row in 1..columns[0].texts.len() {
            let font = if row <= plain { Font::plain(self.font_size) } else { bold };
            self.row(&cells(row), &layout, font, Pen::solid(PALE, 0.1), Some(&header));
        }
    }

    /// `columns` holds each one's width, and whether it is flush right. `header` is repeated on a new sheet.
    fn row(&mut self, cells: &[&str], columns: &[(f64, bool)], font: Font, rule: Pen, header: Option<&[&str]>) {
        let wrapped: Vec<_> = cells.iter().zip(columns).map(|(text, &(width, _))| font.wrap(text, width)).collect();
        let lines = wrapped.iter().map(Vec::len).max().unwrap_or(1).min(MOST_LINES);
        let height = font.line_height() * lines as f64 + 0.8;
        if let (true, Some(header)) = (self.keep_together(height), header) {
            if let Some(title) = self.running.clone() {
                self.paragraph(&title, Font::bold(self.font_size * 1.25));
            }
            self.row(header, columns, Font::bold(font.size), Pen::solid(INK, 0.2), None);
        }
        let top = self.take(height);
        let mut x = 0.0;
        for (cell, &(width, flush_right)) in wrapped.iter().zip(columns) {
            let anchor = f64::from(u8::from(flush_right));
            for (line, row) in cell.iter().take(lines).zip(0..) {
                let at = top + point(x + anchor * width, 0.4 + f64::from(row) * font.line_height());
                self.sheet().text(Layer::Sheet, at, anchor, line, font);
            }
            x += width + CELL_GAP;
        }
        self.sheet().line(Layer::Sheet, top + point(0.0, height), top + point(x - CELL_GAP, height), rule);
    }
}

fn columns_of(area: Bounds, count: usize) -> Vec<Bounds> {
    const GUTTER: f64 = 8.0;
    let pitch = (area.size().x + GUTTER) / count as f64;
    let first = Bounds { max: point(area.min.x + pitch - GUTTER, area.max.y), ..area };
    (0..count).map(|column| first.shifted(point(pitch * column as f64, 0.0))).collect()
}

/// One column of a table, measured.
struct Column {
    /// The header first.
    texts: Vec<String>,
    is_numeric: bool,
    /// With every cell on one line.
    natural: f64,
    /// With no figure and no ordinary word broken.
    least: f64,
}

impl Column {
    fn of(table: &Table, index: usize, font_size: f64) -> Self {
        let cells = table.all_rows().map(|row| row[index].to_string());
        let texts: Vec<_> = [table.columns[index].clone()].into_iter().chain(cells).collect();
        let width = |text: &str| Font::bold(font_size).width(text);
        let longest_word = texts.iter().flat_map(|text| text.split(' ')).map(width).fold(0.0, f64::max);
        Self {
            is_numeric: table.is_numeric(index),
            natural: texts.iter().map(|text| width(text)).fold(0.0, f64::max),
            least: longest_word.min(LONGEST_WORD * font_size),
            texts,
        }
    }
}

/// What is left of an area's width with each column at its least.
fn spare(columns: &[&Column], area: Bounds) -> f64 {
    area.size().x + CELL_GAP - columns.iter().map(|column| column.least + CELL_GAP).sum::<f64>()
}

/// Narrows the widest, and no others, until all fit in `room`.
fn share_out(widths: Vec<f64>, room: f64) -> Vec<f64> {
    let mut sorted = widths.clone();
    sorted.sort_by(f64::total_cmp);
    let mut left = room;
    for (index, width) in sorted.iter().enumerate() {
        let even = left / (sorted.len() - index) as f64;
        if *width > even {
            return widths.iter().map(|width| width.min(even)).collect();
        }
        left -= width;
    }
    widths
}

/// Puts `line` and the sheet's number at the foot of each sheet.
pub(super) fn add_footers(sheets: &mut [Sheet], line: &str) {
    let (count, font) = (sheets.len(), Font::plain(2.2).coloured(GREY));
    for (sheet, number) in sheets.iter_mut().zip(1..) {
        let y = sheet.size.y - MARGIN + 1.0;
        sheet.text(Layer::Sheet, point(MARGIN, y), 0.0, &font.elide(line, sheet.size.x - 60.0), font);
        sheet.text(Layer::Sheet, point(sheet.size.x - MARGIN, y), 1.0, &format!("Sheet {number} of {count}"), font);
    }
}
