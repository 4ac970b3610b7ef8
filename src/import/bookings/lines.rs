//! Accounts for each row of a sheet: a booking, a total, or something else.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::figures::FigureReader;
use super::sheet::{Row, Worksheet};
use super::words::{WORDS, is_ditto, plain, speaks_of_cancelling, words};
use super::{Field, Mapping};
use crate::import::number;
use crate::import::value::Value;

/// What a row is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    /// With the heading that it stands under, if that speaks of cancelling.
    Booking {
        under: Option<String>,
    },
    Total,
    /// A hidden or struck-out booking, which the planner has said does not count.
    Skipped,
    /// With the reason.
    PassedOver(String),
}

pub(super) struct Line {
    /// With its ditto marks replaced.
    pub row: Row,
    pub role: Role,
}

impl Line {
    pub fn is_booking(&self) -> bool {
        matches!(self.role, Role::Booking { .. })
    }
}

impl Mapping {
    pub(super) fn lines(&self, sheet: &Worksheet) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        let (mut under, mut sums) = (None, RunningSums::default());
        let mut above: Option<usize> = None;
        for own in &sheet.rows[self.first..] {
            let mut row = own.clone();
            for (column, cell) in row.cells.iter_mut().enumerate() {
                if let Some(above) = above.filter(|_| matches!(&*cell, Value::Text(text) if is_ditto(text))) {
                    cell.clone_from(lines[above].row.get(column));
                }
            }
            let role = match self.only_text(&row) {
                Some(note) => {
                    under = speaks_of_cancelling(&note).then(|| note.clone());
                    Role::PassedOver(format!("a note, \"{}\"", note.chars().take(60).collect::<String>()))
                }
                None if self.repeats_header(&row) => Role::PassedOver("the header again".into()),
                None if self.is_total(&row, &sums) => Role::Total,
                None if [Field::Id, Field::Name, Field::Count, Field::Length, Field::Width]
                    .iter()
                    .all(|&field| self.text(&row, field).is_empty()) =>
                {
                    Role::PassedOver("it has no booking number, description, quantity or size".into())
                }
                None => Role::Booking { under: under.clone() },
            };
            match role {
                Role::Booking { .. } => {
                    above = Some(lines.len());
                    sums.add(self.rough_count(&row).unwrap_or(1.0));
                }
                Role::Total => sums.section = (0, 0.0),
                Role::Skipped | Role::PassedOver(_) => {}
            }
            lines.push(Line { row, role });
        }
        lines
    }

    fn rough_count(&self, row: &Row) -> Option<f64> {
        number::read(&self.cell(row, Field::Count))?.reading.meanings(None).first().copied()
    }

    /// The text of a row that has one cell, unless that could be a booking number or a total.
    fn only_text(&self, row: &Row) -> Option<String> {
        let cell = row.cells.iter().filter(|cell| **cell != Value::Empty).exactly_one().ok()?;
        let Value::Text(text) = cell else { return None };
        let is_prose = text.contains([' ', ':', '：']) || !text.contains(|letter: char| letter.is_ascii_digit());
        (is_prose && self.rough_count(row).is_none()).then(|| text.clone())
    }

    fn repeats_header(&self, row: &Row) -> bool {
        let is_same =
            |(cell, header): &(&Value, &String)| matches!(cell, Value::Text(text) if text.eq_ignore_ascii_case(header));
        row.cells.iter().zip(&self.headers).filter(is_same).count() >= 2
    }

    /// A word such as "total" is not enough, since a shipper may be called Total Auto Export.
    fn is_total(&self, row: &Row, sums: &RunningSums) -> bool {
        let [id, name] = [Field::Id, Field::Name].map(|field| self.text(row, field));
        if !id.is_empty() && !WORDS.totals.is_among(&id) {
            return false;
        }
        let has_sizes = !self.text(row, Field::Length).is_empty();
        let count = self.rough_count(row);
        let sums_up = count.is_some_and(|count| sums.come_to(count));
        match total_label(row) {
            Some(label) if !has_sizes || sums_up => {
                !(label == id && id.contains(|letter: char| letter.is_ascii_digit()) && !id.contains(' '))
            }
            Some(label) => rest_of_label(&label).is_empty() && (name.is_empty() || name == label || id == label),
            None => {
                let has_names = self.column(Field::Id).or(self.column(Field::Name)).is_some();
                has_names && id.is_empty() && name.is_empty() && count.is_some() && (!has_sizes || sums_up)
            }
        }
    }
}

/// The rows and the units of the bookings so far.
#[derive(Default)]
struct RunningSums {
    all: (usize, f64),
    /// Since the last total.
    section: (usize, f64),
}

impl RunningSums {
    fn add(&mut self, units: f64) {
        for (rows, sum) in [&mut self.all, &mut self.section] {
            *rows += 1;
            *sum += units;
        }
    }

    fn come_to(&self, units: f64) -> bool {
        [self.all, self.section].into_iter().any(|(rows, sum)| rows > 1 && sum == units)
    }
}

fn total_label(row: &Row) -> Option<String> {
    row.cells.iter().find_map(|cell| match cell {
        Value::Text(text) if WORDS.totals.is_among(text) => Some(text.clone()),
        _ => None,
    })
}

/// "hatch", of "Hatch Total".
fn rest_of_label(label: &str) -> String {
    words(label).into_iter().filter(|word| !WORDS.totals.has(word)).collect()
}

/// The totals that state another number of units than the rows have: by row, that and what the rows above come to.
/// A total may be of the rows above or below it, back to any other total or heading, or of those that its label
/// names. It may leave out the rows that do not count.
pub(super) fn wrong_totals(
    mapping: &Mapping,
    figures: &FigureReader,
    lines: &[Line],
    counts: impl Fn(&Row) -> bool,
) -> HashMap<usize, (u64, u64)> {
    let units = |row: &Row| figures.count(row, Field::Count).map(|count| u64::from(count.unwrap_or(1)));
    let (mut sums, mut totals) = ([0, 0], Vec::new());
    let (mut at_breaks, mut by_value) = (HashSet::from([(0, 0), (1, 0)]), HashMap::<String, [u64; 2]>::new());
    if lines.iter().all(|line| line.role != Role::Total) {
        return HashMap::new();
    }
    for line in lines {
        if !line.is_booking() && line.role != Role::Skipped {
            at_breaks.extend(sums.into_iter().enumerate());
            let stated = figures.count(&line.row, Field::Count).ok().flatten().filter(|_| line.role == Role::Total);
            totals.extend(stated.map(|stated| (&line.row, u64::from(stated), sums)));
            continue;
        }
        // That row is named as faulty, and no total can be checked without it.
        let Ok(own) = units(&line.row) else { return HashMap::new() };
        let add = |sums: &mut [u64; 2]| *sums = [sums[0] + own, sums[1] + if counts(&line.row) { own } else { 0 }];
        add(&mut sums);
        for field in [Field::Id, Field::Name, Field::Load, Field::Discharge, Field::Shipper, Field::Kind, Field::Power]
        {
            add(by_value.entry(plain(&mapping.text(&line.row, field))).or_default());
        }
    }
    at_breaks.extend(sums.into_iter().enumerate());
    let agrees = |&(row, stated, above): &(&Row, u64, [u64; 2])| {
        let named = total_label(row)
            .map(|label| rest_of_label(&label))
            .into_iter()
            .chain(row.cells.iter().map(|cell| plain(&cell.to_string())));
        let of_named = named.filter(|name| !name.is_empty()).filter_map(|name| by_value.get(&name)).flatten();
        let spans = |way: usize| {
            [above[way].wrapping_sub(stated), above[way] + stated].iter().any(|&end| at_breaks.contains(&(way, end)))
        };
        spans(0) || spans(1) || of_named.chain(&sums).contains(&stated)
    };
    totals
        .into_iter()
        .filter(|total| !agrees(total))
        .map(|(row, stated, above)| (row.number, (stated, above[0])))
        .collect()
}
