//! Headers that take two rows.

use std::ops::Range;

use itertools::Itertools;

use super::header::Header;
use super::sheet::Row;
use crate::import::value::Value;
use crate::import::{LengthUnit, Measure, WeightUnit, number};

/// Whether a row only divides some of the headings above it, as "Net" and "Gross" do "Weight".
fn only_divides(above: &Row, below: &Row) -> bool {
    let is_own = |column: usize| *below.get(column) != Value::Empty && below.get(column) != above.get(column);
    !is_own(0) && (0..below.cells.len()).filter(|&column| is_own(column)).count() >= 2
}

/// The rows that make the header, and each column's text. A second row may hold the units, or the parts of a
/// heading that spans several columns: "Dimensions (mm)" over "L", "W" and "H".
pub(super) fn with_second_row(rows: &[Row], header: usize) -> (Range<usize>, Vec<String>) {
    let is_unit = |cell: &&Value| {
        let word = cell.to_string().replace(['(', ')', '[', ']'], "");
        LengthUnit::parse(&word).is_some() || WeightUnit::parse(&word).is_some()
    };
    let holds_units = |row: &Row| row.cells.iter().filter(is_unit).count() >= 2;
    let joined = |upper: usize| {
        let (above, below) = (&rows[upper], rows.get(upper + 1)?);
        let mut heading = String::new();
        let text = |column| {
            // In a row of units, the rest is filler such as "-" or "pcs".
            let lower = Some(below.get(column)).filter(|cell| is_unit(cell) || !holds_units(below));
            let (own, lower) = (above.get(column).to_string(), lower.map(Value::to_string).unwrap_or_default());
            if lower.is_empty() || own == lower {
                heading.clear();
                return own;
            }
            if !own.is_empty() {
                heading = own;
            }
            format!("{heading} {lower}").trim().into()
        };
        let has_figures = below.cells.iter().any(|cell| number::read(cell).is_some());
        (!has_figures).then(|| (upper..upper + 2, (0..above.cells.len().max(below.cells.len())).map(text).collect()))
    };
    let merit = |(span, headers): &(Range<usize>, Vec<String>)| {
        let read = headers.iter().map(|header| Header::read(header)).filter(|own| own.field.is_some()).collect_vec();
        let with_units = read.iter().filter(|own| own.length_unit.is_some() || own.weight_unit.is_some()).count();
        (
            read.iter().filter_map(|own| Some(own.field?.0)).unique().count(),
            with_units,
            holds_units(&rows[span.end - 1])
                || span.start == header && span.len() == 2 && only_divides(&rows[header], &rows[header + 1]),
        )
    };
    let alone = (header..header + 1, rows[header].cells.iter().map(Value::to_string).collect());
    let others = [header.checked_sub(1), Some(header)].into_iter().flatten().filter_map(joined);
    others.fold(alone, |best, other| if merit(&other) > merit(&best) { other } else { best })
}
