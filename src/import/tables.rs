//! A ship's hydrostatics and tanks, as they are typed or pasted from a spreadsheet.

use std::borrow::Cow;

use itertools::Itertools;

use super::number;
use super::value::Value;
use crate::model::{Cause, Fault, Hydrostatic, Limit, Quantity, Tank};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TableError {
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error(transparent)]
    Invalid(#[from] Fault),
}

struct Column {
    title: &'static str,
    /// What a heading starts with, in lower case and with letters only.
    headings: &'static [&'static str],
    /// `None` for a name.
    quantity: Option<Quantity>,
}

/// In the order that a table with no headings must have. The last two may be left out.
const HYDROSTATICS: [Column; 6] = [
    Column { title: "Displacement", headings: &["disp"], quantity: Some(Quantity::DISPLACEMENT) },
    Column { title: "Draught", headings: &["draught", "draft"], quantity: Some(Quantity::DRAUGHT) },
    Column { title: "KM", headings: &["kmt", "tkm", "km"], quantity: Some(Quantity::CLEAR_SIZE) },
    Column { title: "Least GM", headings: &["least", "min", "req", "gm"], quantity: Some(Quantity::GAP) },
    Column { title: "LCB", headings: &["lcb"], quantity: Some(Quantity::COORDINATE) },
    Column { title: "MCT", headings: &["mct", "mtc"], quantity: Some(Quantity::MCT) },
];

const TANKS: [Column; 3] = [
    Column { title: "Tank", headings: &["tank", "name", "id"], quantity: None },
    Column { title: "Capacity", headings: &["cap", "weight", "tonnes"], quantity: Some(Quantity::SHIP_WEIGHT) },
    Column { title: "z", headings: &["z", "vcg", "kg"], quantity: Some(Quantity::FLOOR) },
];

/// One line of figures, with a cell for each column.
struct Line<const N: usize> {
    number: usize,
    name: String,
    figures: [Option<f64>; N],
}

pub fn hydrostatics(text: &str) -> Result<Vec<Hydrostatic>, TableError> {
    let mut rows = Vec::new();
    for Line { number, figures, .. } in lines(text, &HYDROSTATICS, 4, Limit::HYDROSTATICS)? {
        let [displacement, draught, km, least_gm, ..] = figures.map(Option::unwrap_or_default);
        let row = Hydrostatic { displacement, draught, km, least_gm, lcb: figures[4], mct: figures[5] };
        row.validate(rows.last(), format_args!("line {number}"))?;
        rows.push(row);
    }
    Ok(rows)
}

pub fn tanks(text: &str) -> Result<Vec<Tank>, TableError> {
    let mut tanks: Vec<Tank> = Vec::new();
    for Line { number, name, figures } in lines(text, &TANKS, 3, Limit::TANKS)? {
        if tanks.iter().any(|tank| tank.id == name) {
            return Err(Cause::DuplicateId.at(format_args!("line {number}")).into());
        }
        let [_, capacity, z] = figures.map(Option::unwrap_or_default);
        tanks.push(Tank { id: name, capacity, z });
    }
    Ok(tanks)
}

/// As [`hydrostatics`] reads them.
pub fn hydrostatics_text(rows: &[Hydrostatic]) -> String {
    let cells = |row: &Hydrostatic| {
        let figures = [Some(row.displacement), Some(row.draught), Some(row.km), Some(row.least_gm), row.lcb, row.mct];
        figures.map(|figure| figure.map(|figure| figure.to_string()).unwrap_or_default())
    };
    text(&HYDROSTATICS, rows.iter().map(cells))
}

/// As [`tanks`] reads them.
pub fn tanks_text(tanks: &[Tank]) -> String {
    text(&TANKS, tanks.iter().map(|tank| [tank.id.clone(), tank.capacity.to_string(), tank.z.to_string()]))
}

/// Padded, so that the columns line up in a fixed-width font.
fn text<const N: usize>(columns: &[Column; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = [columns.each_ref().map(|column| column.title.to_owned())].into_iter().chain(rows).collect_vec();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).join(" ; ");
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

fn cells(line: &str) -> Vec<&str> {
    match ["\t", ";", "|", ", "].into_iter().find(|separator| line.contains(separator)) {
        Some(separator) => line.split(separator).map(str::trim).collect(),
        None if line.trim().contains(' ') && !is_comma_separated(line) => line.split_whitespace().collect(),
        None => line.split(',').map(str::trim).collect(),
    }
}

/// "DB 1,900,1.4", and not "DB1 900 1,4".
fn is_comma_separated(line: &str) -> bool {
    line.split_whitespace().any(|word| word.matches(',').count() > 1)
}

/// Which cell holds each column, if these are headings.
fn order<const N: usize>(cells: &[&str], columns: &[Column; N]) -> Option<[Option<usize>; N]> {
    // With spaces between the columns, "Least GM" comes as two cells.
    let letters = cells.iter().map(|cell| cell.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), ""));
    let letters = letters
        .coalesce(|a, b| if b == "gm" && ["least", "min"].contains(&a.as_str()) { Ok(a) } else { Err((a, b)) })
        .collect_vec();
    let find = |column: &Column| {
        column.headings.iter().find_map(|heading| letters.iter().position(|own| own.starts_with(heading)))
    };
    Some(columns.each_ref().map(find)).filter(|order| order.iter().flatten().count() >= 2)
}

/// Titles and units above the figures are passed over. The first so many columns are `needed`.
fn lines<const N: usize>(
    text: &str,
    columns: &[Column; N],
    needed: usize,
    limit: Limit,
) -> Result<Vec<Line<N>>, TableError> {
    let all = text.lines().map(cells).zip(1..).filter(|(cells, _)| cells.iter().any(|cell| !cell.is_empty()));
    let all = all.take(limit.most + 100).collect_vec();
    let values = all.iter().flat_map(|(cells, _)| cells).map(|cell| Cow::Owned(Value::text(cell)));
    let decimal_mark = number::decimal_mark(values);
    let (mut places, mut has_headings) = (std::array::from_fn(Some), false);
    let mut lines = Vec::new();
    for (cells, number) in all {
        let fault = |cause: String| TableError::Line { line: number, cause };
        let figures = cells.iter().filter(|cell| number::read(&Value::text(cell)).is_some()).count();
        if lines.is_empty() && figures < 2 && (figures == 0 || !has_headings) {
            if let Some(order) = order(&cells, columns) {
                if let Some(lacking) = order[..needed].iter().position(Option::is_none) {
                    return Err(fault(format!("no column is headed {}", columns[lacking].title)));
                }
                (places, has_headings) = (order, true);
            }
            continue;
        }
        // A name that was typed with spaces in it takes the cells that are too many.
        let width = places.iter().flatten().max().map_or(0, |last| last + 1);
        let extra = if columns[0].quantity.is_none() && !text.contains(['\t', ';', '|']) {
            cells.len().saturating_sub(width)
        } else {
            0
        };
        let mut line = Line { number, name: String::new(), figures: [None; N] };
        for (index, (column, place)) in columns.iter().zip(places).enumerate() {
            let cell = place.and_then(|place| cells.get(place + extra)).filter(|cell| !cell.is_empty());
            match (cell, column.quantity, place) {
                (None, ..) if index < needed => return Err(fault(format!("{} is missing", column.title))),
                (Some(cell), Some(quantity), _) => {
                    let read = figure(cell, quantity, decimal_mark);
                    line.figures[index] = Some(read.map_err(|cause| fault(format!("{}: {cause}", column.title)))?);
                }
                (Some(_), None, Some(place)) => line.name = cells[place..=place + extra].join(" "),
                _ => {}
            }
        }
        lines.push(line);
        limit.admit(lines.len()).map_err(|cause| fault(cause.to_string()))?;
    }
    Ok(lines)
}

fn figure(cell: &str, quantity: Quantity, decimal_mark: Option<char>) -> Result<f64, String> {
    let written =
        number::read(&Value::text(cell)).filter(|own| own.suffix.is_empty() || own.suffix == quantity.unit.symbol());
    let meanings = written.ok_or_else(|| format!("\"{cell}\" is not a number"))?.reading.meanings(decimal_mark);
    match meanings.into_iter().map(|value| quantity.admit(value)).partition_result::<Vec<_>, Vec<_>, _, _>() {
        (taken, _) if taken.len() == 1 => Ok(taken[0]),
        (taken, refused) if taken.is_empty() => Err(refused.iter().take(1).join("")),
        (both, _) => Err(format!("\"{cell}\" could be {}", both.iter().join(" or "))),
    }
}
