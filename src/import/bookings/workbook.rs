//! XLSX, XLS and ODS.

use std::io::{BufReader, Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets};
use quick_xml::events::Event;

use super::ListError;
use super::sheet::Worksheet;
use crate::import::guarded;
use crate::import::value::Value;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const MOST_UNPACKED_BYTES: u64 = 200 << 20;
/// calamine lays an ODS sheet out in full, from its first cell to its furthest.
const MOST_ODS_CELLS: u64 = 10_000_000;

pub(super) fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<Worksheet>, ListError> {
    if bytes.starts_with(ZIP) {
        admit_package(bytes)?;
    }
    let unknown = |_| "it is damaged, protected by a password, or no spreadsheet";
    let mut book = guarded(|| calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unknown))
        .map_err(ListError::Workbook)?;
    let mut sheets = Vec::new();
    for about in book.sheets_metadata().to_vec().into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let mut sheet = Worksheet::new(about.name, about.visible != SheetVisible::Visible);
        guarded(|| read(&mut book, &mut sheet)).map_err(ListError::Workbook)??;
        for Dimensions { start, end } in
            guarded(|| merged_cells(&mut book, &sheet.name)).map_err(ListError::Workbook)?
        {
            sheet.merge_down((start.0 as usize, end.0 as usize), start.1 as usize)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn read(book: &mut Sheets<Cursor<&[u8]>>, sheet: &mut Worksheet) -> Result<Result<(), ListError>, calamine::Error> {
    // Cell by cell where that can be done: one stray cell far away would make a range enormous.
    if let Sheets::Xlsx(xlsx) = book {
        let mut cells = xlsx.worksheet_cells_reader(&sheet.name.clone())?;
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            if let full @ Err(_) = sheet.put(row as usize, column as usize, value(&cell.get_value().clone().into())) {
                return Ok(full);
            }
        }
        return Ok(Ok(()));
    }
    let range = book.worksheet_range(&sheet.name)?;
    let (top, left) = range.start().unwrap_or_default();
    Ok(range
        .used_cells()
        .try_for_each(|(row, column, data)| sheet.put(top as usize + row, left as usize + column, value(data))))
}

/// calamine does not give those of an ODS file.
fn merged_cells(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Dimensions>, calamine::Error> {
    Ok(match book {
        Sheets::Xlsx(xlsx) => xlsx.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(sheet)?,
        _ => Vec::new(),
    })
}

fn value(data: &Data) -> Value {
    match data {
        Data::Float(number) => Value::Number(*number),
        Data::Int(number) => Value::Number(*number as f64),
        // A spreadsheet that was given 1.5 may have made the first of May of it. Its serial number is no size.
        Data::DateTime(_) => Value::text(&format!("date {data}")),
        other => Value::text(&other.to_string()),
    }
}

/// A small package can unpack to far more than memory holds, and its own figures for that may be false.
fn admit_package(bytes: &[u8]) -> Result<(), ListError> {
    let damaged = |error: &dyn std::fmt::Display| ListError::Workbook(error.to_string());
    let mut package = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let mut left = MOST_UNPACKED_BYTES;
    for index in 0..package.len() {
        let part = package.by_index(index).map_err(|error| damaged(&error))?;
        let size = std::io::copy(&mut part.take(left + 1), &mut std::io::sink()).map_err(|error| damaged(&error))?;
        left = left.checked_sub(size).ok_or(ListError::TooLarge("200 MB a workbook, unpacked"))?;
    }
    match package.by_name("content.xml").map(ods_cells) {
        Ok(MOST_ODS_CELLS..) => {
            Err(ListError::TooLarge("10,000,000 cells in an ODS file, counting the empty ones between"))
        }
        _ => Ok(()),
    }
}

/// Rows times columns, up to each sheet's furthest cell with a value.
fn ods_cells(content: impl Read) -> u64 {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut total, mut rows, mut columns, mut furthest) = (0_u64, 0_u64, 0_u64, (0_u64, 0_u64));
    while let Some(event) = xml.read_event_into(&mut buffer).ok().filter(|event| *event != Event::Eof) {
        if let Event::Start(tag) | Event::Empty(tag) = event {
            let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten();
            let repeats = |name| attribute(name).and_then(|repeats| repeats.value.parse().ok()).unwrap_or(1);
            match tag.local_name().as_ref() {
                "table" => {
                    (total, rows, furthest) = (total.saturating_add(furthest.0.saturating_mul(furthest.1)), 0, (0, 0))
                }
                "table-row" => (rows, columns) = (rows.saturating_add(repeats("table:number-rows-repeated")), 0),
                "table-cell" | "covered-table-cell" => {
                    columns = columns.saturating_add(repeats("table:number-columns-repeated"));
                    if tag
                        .attributes()
                        .flatten()
                        .any(|own| own.key.as_ref().starts_with("office:") || own.key.as_ref() == "table:formula")
                    {
                        furthest = (rows, furthest.1.max(columns));
                    }
                }
                _ => {}
            }
        }
        buffer.clear();
    }
    total.saturating_add(furthest.0.saturating_mul(furthest.1))
}
