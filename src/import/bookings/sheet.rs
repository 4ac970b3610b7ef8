//! A list's cells, from text or from a workbook.

use super::ListError;
use crate::import::value::Value;

/// Titles and notes above the header take no more rows than this.
pub(super) const HEADER_WITHIN: usize = 60;
pub(super) const MOST_COLUMNS: usize = 256;
const MOST_CELLS: usize = 5_000_000;
const LETTERS_A_CELL: usize = 100;

/// Never empty, and with no empty cells at its end.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Value>,
    /// The columns in which its cell is merged with the one above.
    pub merged: Vec<usize>,
    /// The columns in which its text is struck out.
    pub struck: Vec<usize>,
    pub is_hidden: bool,
    /// In text, how many cells its separators make, empty ones too.
    pub width: usize,
}

impl Row {
    pub fn get(&self, column: usize) -> &Value {
        self.cells.get(column).unwrap_or(&Value::Empty)
    }

    /// "D19".
    pub fn cell_name(&self, column: usize) -> String {
        format!("{}{}", rust_xlsxwriter::column_number_to_name(column as u16), self.number)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Worksheet {
    pub name: String,
    pub rows: Vec<Row>,
    pub is_hidden: bool,
    /// Whether it has cells past the last column that is read.
    pub is_too_wide: bool,
    cells: usize,
}

impl Worksheet {
    pub fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, ..Self::default() }
    }

    /// Cells come row by row. Both indexes start at 0.
    pub fn put(&mut self, row: usize, column: usize, value: Value) -> Result<(), ListError> {
        if value == Value::Empty {
            return Ok(());
        }
        if column >= MOST_COLUMNS {
            self.is_too_wide = true;
            return Ok(());
        }
        if self.rows.last().is_none_or(|last| last.number != row + 1) {
            self.rows.push(Row { number: row + 1, ..Row::default() });
        }
        self.set(self.rows.len() - 1, column, value)
    }

    /// By its index from 0, unless it is empty.
    pub fn row_mut(&mut self, row: usize) -> Option<&mut Row> {
        let index = self.rows.binary_search_by_key(&(row + 1), |own| own.number).ok()?;
        Some(&mut self.rows[index])
    }

    /// A cell that is merged over several rows shows in each of them, but only the first holds it.
    pub fn merge_down(&mut self, (top, bottom): (usize, usize), column: usize) -> Result<(), ListError> {
        let Ok(first) = self.rows.binary_search_by_key(&(top + 1), |row| row.number) else { return Ok(()) };
        let value = self.rows[first].get(column).clone();
        for row in
            (first + 1..self.rows.partition_point(|row| row.number <= bottom + 1)).take_while(|_| value != Value::Empty)
        {
            self.rows[row].merged.push(column);
            self.set(row, column, value.clone())?;
        }
        Ok(())
    }

    fn set(&mut self, row: usize, column: usize, value: Value) -> Result<(), ListError> {
        let cells = &mut self.rows[row].cells;
        // A workbook holds a text once however many cells show it, so a long one counts for the memory that it takes.
        let extra = if let Value::Text(text) = &value { text.len() / LETTERS_A_CELL } else { 0 };
        self.cells += (column + 1).saturating_sub(cells.len()).max(1) + extra;
        cells.resize(cells.len().max(column + 1), Value::Empty);
        cells[column] = value;
        if self.cells > MOST_CELLS { Err(ListError::TooLarge("5,000,000 cells a sheet")) } else { Ok(()) }
    }
}
