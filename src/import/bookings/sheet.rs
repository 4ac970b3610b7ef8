//! A list's cells, from text or from a workbook.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{ListError, header, workbook};

/// Titles and notes above the header take no more rows than this.
pub(super) const HEADER_WITHIN: usize = 60;
pub(super) const MOST_COLUMNS: usize = 256;
const MOST_CELLS: usize = 5_000_000;
const LETTERS_A_CELL: usize = 100;
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Empty,
    /// Trimmed, and never empty.
    Text(String),
    /// A workbook's own number, which has no separators to misread.
    Number(f64),
}

impl Value {
    pub fn text(text: &str) -> Self {
        match text
            .trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{200B}' | '\u{FEFF}' | '\u{1A}'))
        {
            "" => Self::Empty,
            text => Self::Text(text.into()),
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// Never empty, and with no empty cells at its end.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Value>,
    /// The columns in which its cell is merged with the one above.
    pub merged: Vec<usize>,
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
pub(super) struct Sheet {
    pub name: String,
    pub rows: Vec<Row>,
    pub is_hidden: bool,
    cells: usize,
}

impl Sheet {
    pub fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, ..Self::default() }
    }

    /// Cells come row by row. Both indexes start at 0.
    pub fn put(&mut self, row: usize, column: usize, value: Value) -> Result<(), ListError> {
        if value == Value::Empty {
            return Ok(());
        }
        if column >= MOST_COLUMNS {
            return Err(ListError::TooLarge("256 columns"));
        }
        if self.rows.last().is_none_or(|last| last.number != row + 1) {
            self.rows.push(Row { number: row + 1, cells: Vec::new(), merged: Vec::new() });
        }
        self.set(self.rows.len() - 1, column, value)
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

#[derive(Clone, Debug)]
pub struct List {
    pub(super) sheets: Vec<Sheet>,
    /// In text, a stray separator shifts the rest of a row, which a workbook's cells cannot suffer.
    pub(super) is_text: bool,
}

impl List {
    /// By its content, whatever the file is called.
    pub fn read(bytes: &[u8]) -> Result<Self, ListError> {
        if bytes.len() > MOST_BYTES {
            return Err(ListError::TooLarge("32 MB a booking list"));
        }
        if workbook::is_one(bytes) {
            return Ok(Self { sheets: workbook::sheets(bytes)?, is_text: false });
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self::from_text(&detector.guess(None, Utf8Detection::Allow).decode(bytes).0)
    }

    pub fn from_text(text: &str) -> Result<Self, ListError> {
        if text.contains('\0') {
            return Err(ListError::NotText);
        }
        // The separator that makes the best header, or failing that the most cells.
        let merit = |&separator: &u8| {
            let rows = split(text, separator, HEADER_WITHIN).map(|sheet| sheet.rows).unwrap_or_default();
            (
                rows.iter().map(header::fields_named).max(),
                rows.iter().map(|row| row.cells.len()).min(),
                rows.first().map(|row| row.cells.len()),
            )
        };
        let separator = [b'|', b',', b';', b'\t'].into_iter().max_by_key(merit).unwrap_or(b',');
        Ok(Self { sheets: vec![split(text, separator, usize::MAX)?], is_text: true })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets.iter().map(|sheet| sheet.name.clone()).collect()
    }
}

fn split(text: &str, separator: u8, most_rows: usize) -> Result<Sheet, ListError> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut sheet, mut record, mut row, mut end) = (Sheet::default(), csv::StringRecord::new(), 0, 0);
    // Reading from a string that is valid UTF-8, with rows of any length, cannot fail.
    while sheet.rows.len() < most_rows && reader.read_record(&mut record).unwrap_or(false) {
        // The reader passes over blank lines, which a spreadsheet counts; and it stops between CR and LF.
        let own = &text[end..reader.position().byte() as usize];
        let lead = &own[..own.len() - own.trim_start_matches(['\r', '\n']).len()];
        let lead = if text[..end].ends_with('\r') { lead.strip_prefix('\n').unwrap_or(lead) } else { lead };
        row += lead.replace("\r\n", "\n").len();
        end += own.len();
        // An open quote swallows every later row into one cell.
        if end == text.len()
            && own.matches('"').count() % 2 == 1
            && record.iter().any(|cell| cell.trim_end().contains(['\n', '\r']))
        {
            return Err(ListError::OpenQuote(row + 1));
        }
        record.iter().enumerate().try_for_each(|(column, cell)| sheet.put(row, column, Value::text(cell)))?;
        row += 1;
    }
    Ok(sheet)
}
