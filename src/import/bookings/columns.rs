//! Finds the sheet, the header row and the columns.

use itertools::Itertools;

use super::header::{Header, fields_named};
use super::rows::power;
use super::sheet::{HEADER_WITHIN, Row, Sheet, Value};
use super::{Choices, Field, List, ListError};
use crate::import::{LengthUnit, Measure, WeightUnit};

/// Where the bookings are in a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub sheet: usize,
    /// As a spreadsheet numbers it.
    pub header_row: usize,
    /// For each column.
    pub headers: Vec<String>,
    /// The index of the first row of bookings among the sheet's rows.
    pub(super) first: usize,
    columns: Vec<(Field, usize)>,
    /// What has to be settled before the list can be read. The layout is still worth showing.
    pub doubt: Option<ListError>,
}

impl Layout {
    pub fn column(&self, field: Field) -> Option<usize> {
        self.columns.iter().find(|(own, _)| *own == field).map(|&(_, column)| column)
    }

    pub(super) fn named_headers(&self) -> Vec<String> {
        self.headers
            .iter()
            .filter(|header| !header.is_empty())
            .take(30)
            .map(|header| format!("\"{}\"", header.chars().take(40).collect::<String>()))
            .collect()
    }
}

fn same_words(a: &str, b: &str) -> bool {
    a.to_lowercase().split_whitespace().eq(b.to_lowercase().split_whitespace())
}

/// The likeliest header row of a sheet, and how many fields it names.
fn best_header(sheet: &Sheet, choices: &Choices) -> Option<(usize, usize)> {
    let merit = |row: &Row| {
        let chosen = choices.columns.iter().filter_map(|(_, header)| header.as_ref());
        let found = chosen.filter(|header| row.cells.iter().any(|cell| same_words(&cell.to_string(), header))).count();
        (fields_named(row) + found, row.cells.iter().filter(|cell| matches!(cell, Value::Text(_))).count())
    };
    let rows = sheet.rows.iter().take(HEADER_WITHIN).map(merit).enumerate().rev();
    rows.max_by_key(|&(_, merit)| merit).map(|(index, (fields, _))| (index, fields))
}

impl List {
    pub fn layout(&self, choices: &Choices) -> Result<Layout, ListError> {
        let wanted =
            |sheet: &Sheet| choices.sheet.as_ref().is_none_or(|name| self.is_text || same_words(name, &sheet.name));
        if let Some(name) = choices.sheet.clone().filter(|_| !self.sheets.iter().any(wanted)) {
            return Err(ListError::NoSuchSheet { name, sheets: self.sheet_names() });
        }
        let sheets = self.sheets.iter().enumerate().filter(|(_, sheet)| wanted(sheet));
        let found = sheets.filter_map(|(index, sheet)| {
            let (row, fields) = best_header(sheet, choices)?;
            let has_bookings = fields >= 2 && row + 1 < sheet.rows.len();
            Some(((has_bookings, !sheet.is_hidden, fields), self.lay_out(index, row, choices)))
        });
        let found = found.sorted_by_key(|(merit, _)| std::cmp::Reverse(*merit)).collect_vec();
        let (best, mut layout) = found.first().cloned().ok_or(ListError::Empty)?;
        let is_rival = |(merit, other): &&((bool, bool, usize), Layout)| {
            merit.0
                && merit.1 == best.1
                && (*merit == best || other.column(Field::Length).and(other.column(Field::Width)).is_some())
        };
        let rivals =
            found.iter().filter(is_rival).map(|(_, other)| self.sheets[other.sheet].name.clone()).collect_vec();
        if rivals.len() > 1 {
            layout.doubt = Some(ListError::SeveralSheets(rivals));
        }
        Ok(layout)
    }

    fn lay_out(&self, sheet: usize, header: usize, choices: &Choices) -> Layout {
        let rows = &self.sheets[sheet].rows;
        let mut headers = rows[header].cells.iter().map(Value::to_string).collect_vec();
        let mut first = header + 1;
        // Units may have a row of their own under the header.
        let is_unit = |cell: &Value| {
            let word = cell.to_string().replace(['(', ')', '[', ']'], "");
            LengthUnit::parse(&word).is_some() || WeightUnit::parse(&word).is_some()
        };
        if let Some(units) = rows.get(first).filter(|row| row.cells.iter().filter(|cell| is_unit(cell)).count() >= 2)
            && !units.cells.iter().any(|cell| cell.to_string().contains(|letter: char| letter.is_ascii_digit()))
        {
            headers
                .iter_mut()
                .zip(&units.cells)
                .filter(|(_, cell)| is_unit(cell))
                .for_each(|(header, unit)| *header += &format!(" {unit}"));
            first += 1;
        }

        let mut layout =
            Layout { sheet, header_row: rows[header].number, headers, first, columns: Vec::new(), doubt: None };
        for (field, header) in choices.columns.iter().filter_map(|(field, header)| Some((*field, header.as_ref()?))) {
            let own = layout.headers.iter().position(|own| same_words(own, header));
            match own
                .or_else(|| rows[layout.first - 1].cells.iter().position(|own| same_words(&own.to_string(), header)))
            {
                Some(column) => layout.columns.push((field, column)),
                None => {
                    layout.doubt = Some(ListError::NoSuchColumn {
                        header: header.clone(),
                        row: layout.header_row,
                        headers: layout.named_headers(),
                    })
                }
            }
        }
        let read = layout.headers.iter().map(|header| Header::read(header).field).collect_vec();
        let chosen = layout.columns.clone();
        for field in Field::all().filter(|field| !choices.columns.iter().any(|(own, _)| own == field)) {
            let is_free = |column: usize| !chosen.iter().any(|&(_, taken)| taken == column);
            // A column called Power may as well hold kilowatts.
            let holds_it = |column: usize| {
                field != Field::Power
                    || rows[first..].iter().any(|row| matches!(power(&row.get(column).to_string()), Ok(Some(_))))
            };
            let named = read
                .iter()
                .enumerate()
                .filter_map(|(column, named)| named.filter(|named| named.0 == field).map(|(_, rank)| (rank, column)));
            let named = named.filter(|&(_, column)| is_free(column) && holds_it(column)).sorted().collect_vec();
            layout.columns.extend(named.first().map(|&(_, column)| (field, column)));
            // "Length (m)" beside "Length (ft)" is one figure twice; the same header twice may be anything.
            if let [(_, a), (_, b), ..] = named[..]
                && same_words(&layout.headers[a], &layout.headers[b])
                && rows[first..].iter().any(|row| row.get(a) != row.get(b))
            {
                let name = |column: usize| format!("{} in {}", layout.headers[column], rows[header].cell_name(column));
                layout.doubt.get_or_insert(ListError::TwoColumns { field, first: name(a), second: name(b) });
            }
        }
        layout
    }
}
