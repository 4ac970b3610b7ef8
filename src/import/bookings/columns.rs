//! Finds the sheet, the header row and the columns.

use std::borrow::Cow;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::header::{Header, fields_named, names_sizes, size_order};
use super::second_row::with_second_row;
use super::sheet::{HEADER_WITHIN, Row, Worksheet};
use super::words::power;
use super::{Choices, Field, List, ListError};
use crate::import::number;
use crate::import::number::size_parts;
use crate::import::value::Value;

/// Where the bookings are in a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    pub sheet: usize,
    /// As a spreadsheet numbers it.
    pub header_row: usize,
    /// For each column.
    pub headers: Vec<String>,
    /// The index of the first row of bookings among the sheet's rows.
    pub(super) first: usize,
    columns: Vec<(Field, usize)>,
    /// What the parts of the length's column are, if it holds all the sizes.
    size_order: Option<[Field; 3]>,
    /// Every column that is headed like an id, unless one was chosen.
    pub(super) id_columns: Vec<usize>,
    /// What has to be settled before the list can be read. The mapping is still worth showing.
    pub doubt: Option<ListError>,
}

impl Mapping {
    pub fn column(&self, field: Field) -> Option<usize> {
        self.columns.iter().find(|(own, _)| *own == field).map(|&(_, column)| column)
    }

    pub(super) fn text(&self, row: &Row, field: Field) -> String {
        self.cell(row, field).to_string()
    }

    /// A row's cell for a field, or the field's part of a cell that holds all the sizes.
    pub(super) fn cell<'r>(&self, row: &'r Row, field: Field) -> Cow<'r, Value> {
        let cell = self.column(field).map_or(&Value::Empty, |column| row.get(column));
        let order = self.size_order.filter(|_| self.column(field) == self.column(Field::Length));
        match order.and_then(|order| order.iter().position(|&size| size == field)) {
            Some(part) => Cow::Owned(size_parts(cell).into_iter().nth(part).unwrap_or_default()),
            None => Cow::Borrowed(cell),
        }
    }

    /// Where the width has no column of its own, the length's may hold all three sizes.
    fn share_size_column(&mut self, rows: &[Row], choices: &Choices) {
        let Some(column) = self.column(Field::Length) else { return };
        if self.column(Field::Width).is_none_or(|own| own == column)
            && rows.iter().any(|row| size_parts(row.get(column)).len() > 1)
        {
            let is_open = |&field: &Field| self.column(field).is_none() && !choices.columns.contains(&(field, None));
            let lacking = [Field::Width, Field::Height].into_iter().filter(is_open).collect_vec();
            self.columns.extend(lacking.into_iter().map(|field| (field, column)));
            self.size_order = Some(size_order(&self.headers[column]));
        }
    }

    /// The headers of the columns that no field is read from.
    pub(super) fn unused_headers(&self) -> Vec<String> {
        quoted(
            (0..self.headers.len())
                .filter(|&own| self.columns.iter().all(|&(_, used)| used != own))
                .map(|own| &self.headers[own]),
        )
    }

    pub(super) fn named_headers(&self) -> Vec<String> {
        quoted(self.headers.iter())
    }
}

fn quoted<'a>(headers: impl Iterator<Item = &'a String>) -> Vec<String> {
    let named = headers.filter(|header| !header.is_empty()).take(30);
    named.map(|header| format!("\"{}\"", header.chars().take(40).collect::<String>())).collect()
}

pub(super) fn same_words(a: &str, b: &str) -> bool {
    a.to_lowercase().split_whitespace().eq(b.to_lowercase().split_whitespace())
}

/// The likeliest header row of a sheet, and how many fields it names.
fn best_header(sheet: &Worksheet, choices: &Choices) -> Option<(usize, usize)> {
    let merit = |row: &Row| {
        let chosen = choices.columns.iter().filter_map(|(_, header)| header.as_ref());
        let found = chosen.filter(|header| row.cells.iter().any(|cell| same_words(&cell.to_string(), header))).count();
        (fields_named(row) + found, row.cells.iter().filter(|cell| matches!(cell, Value::Text(_))).count())
    };
    let rows = sheet.rows.iter().take(HEADER_WITHIN).map(merit).enumerate().rev();
    rows.max_by_key(|&(_, merit)| merit).map(|(index, (fields, _))| (index, fields))
}

impl List {
    /// One for each sheet that is read, and never none.
    pub fn mappings(&self, choices: &Choices) -> Result<Vec<Mapping>, ListError> {
        let mapping_of = |sheet: usize| {
            let (row, fields) = best_header(&self.sheets[sheet], choices)?;
            Some((fields, self.lay_out(sheet, row, choices)))
        };
        if !choices.sheets.is_empty() && !self.is_text {
            let find = |name: &String| {
                let sheet = self.sheets.iter().position(|sheet| same_words(name, &sheet.name));
                sheet.ok_or_else(|| ListError::NoSuchSheet { name: name.clone(), sheets: self.sheet_names() })
            };
            let sheets: BTreeSet<usize> = choices.sheets.iter().map(find).try_collect()?;
            return sheets.into_iter().map(|sheet| Ok(mapping_of(sheet).ok_or(ListError::Empty)?.1)).collect();
        }
        let visible = self.sheets.iter().positions(|sheet| !sheet.is_hidden).filter_map(mapping_of).collect_vec();
        let holds_bookings = |mapping: &&Mapping| {
            let has = |field| mapping.column(field).is_some();
            let has_rows = mapping.first < self.sheets[mapping.sheet].rows.len();
            has_rows && (has(Field::Length) || has(Field::Id) && (has(Field::Count) || has(Field::Loaded)))
        };
        let mut with_bookings =
            visible.iter().map(|(_, mapping)| mapping).filter(holds_bookings).cloned().collect_vec();
        if with_bookings.len() > 1 {
            let names = with_bookings.iter().map(|mapping| self.sheets[mapping.sheet].name.clone()).collect();
            with_bookings[0].doubt = Some(ListError::SeveralSheets(names));
        }
        if with_bookings.is_empty() {
            with_bookings.push(visible.into_iter().rev().max_by_key(|(fields, _)| *fields).ok_or(ListError::Empty)?.1);
        }
        Ok(with_bookings)
    }

    fn lay_out(&self, sheet: usize, header: usize, choices: &Choices) -> Mapping {
        let rows = &self.sheets[sheet].rows;
        let (header_rows, headers) = with_second_row(rows, header);
        let first = header_rows.end;
        let mut mapping = Mapping {
            sheet,
            header_row: rows[header].number,
            headers,
            first,
            columns: Vec::new(),
            size_order: None,
            id_columns: Vec::new(),
            doubt: None,
        };
        for (field, header) in choices.columns.iter().filter_map(|(field, header)| Some((*field, header.as_ref()?))) {
            let own = mapping.headers.iter().position(|own| same_words(own, header));
            let in_cell = |row: &Row| row.cells.iter().position(|own| same_words(&own.to_string(), header));
            match own.or_else(|| rows[header_rows.clone()].iter().rev().find_map(in_cell)) {
                Some(column) => mapping.columns.push((field, column)),
                None => {
                    mapping.doubt = Some(ListError::NoSuchColumn {
                        header: header.clone(),
                        row: mapping.header_row,
                        headers: mapping.named_headers(),
                    })
                }
            }
        }
        if self.sheets[sheet].is_too_wide {
            mapping.doubt = Some(ListError::TooLarge("256 columns"));
        }
        let read = mapping.headers.iter().map(|header| Header::read(header)).collect_vec();
        let chosen = mapping.columns.clone();
        for field in Field::all().filter(|field| !choices.columns.iter().any(|(own, _)| own == field)) {
            let is_free = |column: usize| !chosen.iter().any(|&(_, taken)| taken == column);
            let holds_it = |column: usize| {
                let mut cells = rows[first..].iter().map(|row| row.get(column));
                match field {
                    // A column called Power may as well hold kilowatts.
                    Field::Power => cells.any(|cell| matches!(power(&cell.to_string(), true), Ok(Some(_)))),
                    Field::Id if read[column].is_numbering => {
                        !cells.any(|cell| number::read(cell).is_some_and(|own| own.suffix.is_empty()))
                    }
                    _ => true,
                }
            };
            let named = read
                .iter()
                .enumerate()
                .filter_map(|(column, own)| own.field.filter(|own| own.0 == field).map(|(_, rank)| (rank, column)));
            let named = named.filter(|&(_, column)| is_free(column) && holds_it(column)).sorted().collect_vec();
            mapping.id_columns.extend(named.iter().filter(|_| field == Field::Id).map(|&(_, column)| column));
            // A list with a line for each vehicle repeats its booking numbers, and its VINs tell the lines apart.
            let counts = read.iter().position(|own| own.field.is_some_and(|(own, _)| own == Field::Count));
            let is_one =
                |row: &Row| counts.is_none_or(|column| ["", "1"].contains(&row.get(column).to_string().as_str()));
            let is_by_vehicle = field == Field::Id
                && named.len() > 1
                && rows[first..].iter().filter(|row| *row.get(named[1].1) != Value::Empty).all(is_one);
            let tells_apart = |&&(_, column): &&(usize, usize)| {
                let ids = rows[first..].iter().map(|row| row.get(column).to_string());
                !is_by_vehicle || ids.filter(|id| !id.is_empty()).all_unique()
            };
            mapping.columns.extend(named.iter().find_or_first(tells_apart).map(|&(_, column)| (field, column)));
            // "Length (m)" beside "Length (ft)" is one figure twice; the same header twice may be anything.
            if let [(_, a), (_, b), ..] = named[..]
                && same_words(&mapping.headers[a], &mapping.headers[b])
                && rows[first..].iter().any(|row| row.get(a) != row.get(b))
            {
                let name = |column: usize| format!("{} in {}", mapping.headers[column], rows[header].cell_name(column));
                mapping.doubt.get_or_insert(ListError::TwoColumns { field, first: name(a), second: name(b) });
            }
        }
        let same_cells = |a: &Row, b: &Row| {
            mapping.columns.iter().all(|&(_, at)| same_words(&a.get(at).to_string(), &b.get(at).to_string()))
        };
        let is_repeat = |row: &Row| rows[header_rows.clone()].iter().any(|own| same_cells(own, row));
        if let Some(other) = rows[first..].iter().find(|row| names_sizes(row) && !is_repeat(row)) {
            mapping.doubt.get_or_insert(ListError::OtherHeader { row: other.number, first: mapping.header_row });
        }
        mapping.share_size_column(&rows[first..], choices);
        mapping
    }
}
