//! XLSX, XLS and ODS.

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx};

use super::sheet::Worksheet;
use super::{ListError, markings};
use crate::import::guarded;
use crate::import::value::Value;

pub(super) const ZIP: &[u8] = b"PK\x03\x04";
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
    let (mut sheets, mut markings) = (Vec::new(), guarded(|| markings::read(bytes)).map_err(ListError::Workbook)?);
    for about in book.sheets_metadata().to_vec().into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let mut sheet = Worksheet::new(about.name, about.visible != SheetVisible::Visible);
        guarded(|| read(&mut book, &mut sheet)).map_err(ListError::Workbook)??;
        let mut marks = markings.remove(&sheet.name).unwrap_or_default();
        marks.merged.extend(guarded(|| merged_cells(&mut book, &sheet.name)).map_err(ListError::Workbook)?);
        marks.apply(&mut sheet)?;
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn read(book: &mut Sheets<Cursor<&[u8]>>, sheet: &mut Worksheet) -> Result<Result<(), ListError>, calamine::Error> {
    // Cell by cell where that can be done: one stray cell far away would make a range enormous.
    if let Sheets::Xlsx(xlsx) = book {
        let mut cells = xlsx.worksheet_cells_reader(&sheet.name.clone())?;
        while let Some(cell) = cells.next_cell_with_formula()? {
            let own = match (cell.value.into(), cell.formula) {
                (Data::Empty, Some(formula)) => Value::Broken(format!("={formula}")),
                (data, _) => value(&data),
            };
            if let full @ Err(_) = sheet.put(cell.pos.0 as usize, cell.pos.1 as usize, own) {
                return Ok(full);
            }
        }
        drop(cells);
        return apply_styles(xlsx, sheet).map(Ok);
    }
    let range = book.worksheet_range(&sheet.name)?;
    let (top, left) = range.start().unwrap_or_default();
    Ok(range
        .used_cells()
        .try_for_each(|(row, column, data)| sheet.put(top as usize + row, left as usize + column, value(data))))
}

/// Notes what is struck out, and gives a number the leading zeros that it is shown with.
fn apply_styles(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &mut Worksheet) -> Result<(), calamine::Error> {
    let mut cells = book.worksheet_cells_reader(&sheet.name)?;
    let look = |style: &calamine::Style| {
        let code = style.number_format.as_ref().map(|format| format.format_code.as_str()).unwrap_or_default();
        let digits =
            Some(code.len()).filter(|&digits| (2..40).contains(&digits) && code.bytes().all(|byte| byte == b'0'));
        (style.font.as_ref().is_some_and(|font| font.strikethrough), digits)
    };
    let looks: Vec<_> = cells.styles().iter().map(look).collect();
    if looks.iter().all(|&look| look == (false, None)) {
        return Ok(());
    }
    while let Some((row, column, style)) = cells.next_style_id()? {
        let (Some(row), Some(&(is_struck, digits))) = (sheet.row_mut(row as usize), looks.get(style)) else { continue };
        row.struck.extend(is_struck.then_some(column as usize));
        if let (&Value::Number(number), Some(digits)) = (row.get(column as usize), digits) {
            row.cells[column as usize] = Value::Text(format!("{number:0digits$}"));
        }
    }
    Ok(())
}

/// Those of an ODS file come with its markings.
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
        Data::Error(error) => Value::Broken(error.to_string()),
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
    let (mut total, mut rows, mut columns, mut furthest) = (0_u64, 0_u64, 0_u64, (0_u64, 0_u64));
    markings::each_tag(content, |name, tag| {
        let repeats = |name| markings::attribute(tag, name).and_then(|repeats| repeats.parse().ok()).unwrap_or(1);
        match name {
            "table" => {
                (total, rows, furthest) = (total.saturating_add(furthest.0.saturating_mul(furthest.1)), 0, (0, 0))
            }
            "table-row" => (rows, columns) = (rows.saturating_add(repeats("number-rows-repeated")), 0),
            "table-cell" | "covered-table-cell" => {
                columns = columns.saturating_add(repeats("number-columns-repeated"));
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
    });
    total.saturating_add(furthest.0.saturating_mul(furthest.1))
}
