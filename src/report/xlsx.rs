use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::own::MAKER;
use super::{Cell, ExportError, Table};
use crate::progress::Progress;

const MOST_ROWS: usize = 1_000_000;
const MOST_CHARACTERS: usize = 32_000;

/// A sheet for each table, with its notes above it.
pub(super) fn workbook(tables: &[Table], progress: &Progress) -> Result<Vec<u8>, ExportError> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&rust_xlsxwriter::DocProperties::new().set_author(MAKER));
    for (done, table) in tables.iter().enumerate() {
        progress.report(done, 2 * tables.len())?;
        if table.rows.len() > MOST_ROWS {
            return Err(ExportError::of("workbook")("a sheet holds no more than 1,000,000 rows; use CSV"));
        }
        fill(workbook.add_worksheet(), table).map_err(ExportError::of("workbook"))?;
    }
    workbook.save_to_buffer().map_err(ExportError::of("workbook"))
}

fn fill(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let clipped = |text: &str| text.chars().take(MOST_CHARACTERS).collect::<String>();
    sheet.set_name(&table.title)?;
    for (note, row) in table.notes.iter().zip(0..) {
        sheet.write_string(row, 0, clipped(note))?;
    }
    let header = if table.notes.is_empty() { 0 } else { table.notes.len() as u32 + 1 };
    for (column, name) in table.columns.iter().enumerate() {
        let align = if table.is_numeric(column) { FormatAlign::Right } else { FormatAlign::Left };
        let format = Format::new().set_bold().set_border_bottom(FormatBorder::Thin).set_align(align);
        sheet.write_string_with_format(header, column as u16, clipped(name), &format)?;
        let widest = table.all_rows().take(500).map(|row| row[column].to_string().chars().count()).max().unwrap_or(0);
        sheet.set_column_width(column as u16, (widest.max(name.len()) + 2).min(80) as f64)?;
    }
    sheet.set_freeze_panes(header + 1, 0)?;

    let by_decimals = ["#,##0", "#,##0.0", "#,##0.00", "0.000", "0.0000", "0.00000", "0.000000"];
    let by_decimals = by_decimals.map(|pattern| Format::new().set_num_format(pattern));
    let code = Format::new().set_num_format("0");
    for (cells, row) in table.all_rows().zip(header + 1..) {
        for (cell, column) in cells.iter().zip(0..) {
            match cell {
                Cell::Empty => continue,
                Cell::Text(text) => sheet.write_string(row, column, clipped(text)),
                Cell::Code(value) => sheet.write_number_with_format(row, column, *value as f64, &code),
                Cell::Number(value, decimals) => {
                    sheet.write_number_with_format(row, column, *value, &by_decimals[usize::from(*decimals)])
                }
            }?;
        }
    }
    Ok(())
}
