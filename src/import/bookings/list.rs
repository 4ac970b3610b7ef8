//! A booking list, read from text or from a workbook.

use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::sheet::{HEADER_WITHIN, Row, Worksheet};
use super::{ListError, header, workbook};
use crate::import::value::Value;

const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct List {
    pub(super) sheets: Vec<Worksheet>,
    pub(super) is_text: bool,
    /// What text that is not Unicode was taken to be, and its bytes.
    guessed: Option<(&'static Encoding, Arc<[u8]>)>,
}

impl List {
    /// By its content, whatever the file is called.
    pub fn read(bytes: &[u8]) -> Result<Self, ListError> {
        if bytes.len() > MOST_BYTES {
            return Err(ListError::TooLarge("32 MB a booking list"));
        }
        if workbook::is_one(bytes) {
            return Ok(Self { sheets: workbook::sheets(bytes)?, is_text: false, guessed: None });
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self::decode(bytes, detector.guess(None, Utf8Detection::Allow))
    }

    fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<Self, ListError> {
        let (text, used, _) = encoding.decode(bytes);
        let is_unicode = used.output_encoding() == encoding_rs::UTF_8;
        Ok(Self { guessed: (!is_unicode).then(|| (used, bytes.into())), ..Self::from_text(&text)? })
    }

    /// For text that does not state its encoding, the one that it is read in.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.guessed.as_ref().map(|(encoding, _)| *encoding)
    }

    /// A few names are too little to tell an encoding by, so the planner may name it.
    pub fn in_encoding(&self, encoding: &'static Encoding) -> Result<Self, ListError> {
        self.guessed.as_ref().map_or_else(|| Ok(self.clone()), |(_, bytes)| Self::decode(bytes, encoding))
    }

    pub fn from_text(text: &str) -> Result<Self, ListError> {
        if text.contains('\0') {
            return Err(ListError::NotText);
        }
        if text.trim_start().starts_with('<') && text.trim_end().ends_with('>') {
            return Err(ListError::WebPage);
        }
        // The separator that makes the best header, or failing that the most cells.
        let merit = |&separator: &u8| {
            let mut sheet = Worksheet::default();
            // A fault is named below, once the separator is known.
            let _ = split(text, separator, HEADER_WITHIN, &mut sheet);
            let rows = sheet.rows;
            (
                rows.iter().map(header::fields_named).max(),
                rows.iter().map(|row| row.cells.len()).min(),
                rows.first().map(|row| row.cells.len()),
            )
        };
        let separator = [b'|', b',', b';', b'\t'].into_iter().max_by_key(merit).unwrap_or(b',');
        let mut sheet = Worksheet::default();
        split(text, separator, usize::MAX, &mut sheet)?;
        Ok(Self { sheets: vec![sheet], is_text: true, guessed: None })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets.iter().map(|sheet| sheet.name.clone()).collect()
    }
}

fn split(text: &str, separator: u8, most_rows: usize, sheet: &mut Worksheet) -> Result<(), ListError> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut row, mut end) = (csv::StringRecord::new(), 0, 0);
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
        // So do two stray quotes, as far as the second.
        let holds_rows = |cell: &str| {
            cell.contains(['\n', '\r']) && cell.matches(char::from(separator)).count() + 1 >= record.len().max(3)
        };
        if let Some(column) = record.iter().position(holds_rows).filter(|_| !sheet.rows.is_empty()) {
            return Err(ListError::StrayQuotes(Row { number: row + 1, ..Row::default() }.cell_name(column)));
        }
        record.iter().enumerate().try_for_each(|(column, cell)| sheet.put(row, column, Value::text(cell)))?;
        if let Some(own) = sheet.row_mut(row) {
            own.width = record.len();
        }
        row += 1;
    }
    Ok(())
}
