//! A booking list, read from text or from a workbook.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::sheet::{HEADER_WITHIN, Worksheet};
use super::{ListError, header, workbook};
use crate::import::value::Value;

const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct List {
    pub(super) sheets: Vec<Worksheet>,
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

fn split(text: &str, separator: u8, most_rows: usize) -> Result<Worksheet, ListError> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut sheet, mut record, mut row, mut end) = (Worksheet::default(), csv::StringRecord::new(), 0, 0);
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
