use super::{Cell, ExportError, Table};

/// With a byte-order mark, without which Excel does not read it as UTF-8.
pub(super) fn text(table: &Table) -> Result<Vec<u8>, ExportError> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{FEFF}".as_bytes().to_vec());
    writer.write_record(&table.columns).map_err(ExportError::of("CSV"))?;
    for row in table.all_rows() {
        writer.write_record(row.iter().map(field)).map_err(ExportError::of("CSV"))?;
    }
    writer.into_inner().map_err(ExportError::of("CSV"))
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(value, _) => value.to_string(),
        Cell::Code(code) => code.to_string(),
        // A spreadsheet would run these as formulas. One that splits at semicolons starts a new cell at each.
        Cell::Text(text) => {
            let defuse = |part: &str| match part
                .trim_start_matches([' ', '"', '\t', '\r', '\n'])
                .starts_with(['=', '+', '-', '@'])
            {
                true => format!("'{part}"),
                false => part.to_owned(),
            };
            text.split_inclusive([';', '\t', '\n', '\r']).map(defuse).collect()
        }
    }
}
