//! A list's sizes, weights and counts, in metres and tonnes.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::header::Header;
use super::sheet::Row;
use super::words::WORDS;
use super::{Choices, Field, ListError, Mapping};
use crate::import::number::{self, Written};
use crate::import::value::Value;
use crate::import::{LengthUnit, Measure, WeightUnit};
use crate::model::Number;
use crate::wording::rounded;

/// For each size, what is usual for rolling cargo, by which a unit is told, and what is possible at all.
const SIZES: [(Field, RangeInclusive<f64>, RangeInclusive<f64>); 3] = [
    (Field::Length, 1.7..=26.0, 0.2..=100.0),
    (Field::Width, 0.65..=4.0, 0.1..=30.0),
    (Field::Height, 0.6..=4.8, 0.02..=30.0),
];
/// Likewise, in tonnes for each square metre of footprint.
const USUAL_DENSITY: RangeInclusive<f64> = 0.085..=4.0;
const POSSIBLE_DENSITY: RangeInclusive<f64> = 0.002..=40.0;
/// Below each height, the most that a car comes to. What is taller, or smaller than a car, may be plant.
const HEAVIEST_CARS: [(f64, f64); 2] = [(1.85, 0.42), (2.1, 0.8)];
const LEAST_CAR_AREA: f64 = 5.5;
/// How to read the figures of one list.
pub(super) struct FigureReader<'a> {
    mapping: &'a Mapping,
    decimal_mark: Option<char>,
    /// For each of the three sizes, the unit of a cell that states none.
    size_units: [Option<LengthUnit>; 3],
    pub weight: Option<WeightColumn>,
    axle_unit: Option<WeightUnit>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct WeightColumn {
    pub field: Field,
    unit: Option<WeightUnit>,
    pub is_total: bool,
}

/// The candidates that make sense of nearly all of a column. The few rows left are then named as faulty.
fn sensible<C: Copy>(candidates: impl Iterator<Item = C>, verdicts: impl Fn(C) -> Vec<bool>) -> Vec<C> {
    let makes_sense = |&candidate: &C| {
        let verdicts = verdicts(candidate);
        6 * verdicts.iter().filter(|&&is_usual| !is_usual).count() <= verdicts.len()
    };
    candidates.filter(makes_sense).collect()
}

/// Whether a unit with a footprint of `area` usually weighs so much.
pub(super) fn is_usual_for(weight: f64, area: f64, height: Option<f64>) -> bool {
    let car =
        HEAVIEST_CARS.iter().find(|(top, _)| area >= LEAST_CAR_AREA && height.is_some_and(|height| height < *top));
    (*USUAL_DENSITY.start()..=car.map_or(*USUAL_DENSITY.end(), |&(_, most)| most)).contains(&(weight / area))
}

pub(super) fn is_no_figure(text: &str) -> bool {
    ["-", "–", "—", "－", "/"].contains(&text) || WORDS.no_figure.has(text)
}

fn units<U: Measure>() -> impl Iterator<Item = U> + Clone {
    U::ALL.iter().map(|entry| entry.0)
}

impl<'a> FigureReader<'a> {
    pub fn new(mapping: &'a Mapping, rows: &[&Row], choices: &Choices) -> Result<Self, ListError> {
        let decimal_mark = number::decimal_mark(
            itertools::iproduct!(Field::FIGURES, rows).map(|(field, row)| mapping.cell(row, field)),
        );
        let mut figures = Self { mapping, decimal_mark, size_units: [None; 3], weight: None, axle_unit: None };
        figures.size_units = figures.find_size_units(rows, choices)?;
        figures.weight = figures.find_weight_column(rows, choices)?;
        figures.confirm_imperial_sizes(rows, choices)?;
        let axle = figures.header(Field::AxleLoad).weight_unit.or(choices.weight_unit);
        figures.axle_unit = axle.or(figures.weight.and_then(|weight| weight.unit));
        Ok(figures)
    }

    fn header(&self, field: Field) -> Header {
        self.mapping.column(field).map(|column| Header::read(&self.mapping.headers[column])).unwrap_or_default()
    }

    /// A cell's number, if it states no unit of its own.
    fn bare(&self, row: &Row, field: Field) -> Option<f64> {
        let written = number::read(&self.mapping.cell(row, field)).filter(|written| written.suffix.is_empty())?;
        written.reading.meanings(self.decimal_mark).first().copied().filter(|&value| value > 0.0)
    }

    fn unknown_unit<U: Measure>(&self, field: Field, candidates: impl Iterator<Item = U>) -> ListError {
        let header = self.mapping.column(field).map(|column| self.mapping.headers[column].clone()).unwrap_or_default();
        ListError::UnknownUnit { header, kind: U::KIND, candidates: candidates.map(U::symbol).unique().collect() }
    }

    fn find_size_units(&self, rows: &[&Row], choices: &Choices) -> Result<[Option<LengthUnit>; 3], ListError> {
        let mut found = SIZES.map(|(field, ..)| self.header(field).length_unit.or(choices.length_unit));
        let open = (0..3)
            .filter(|&size| found[size].is_none() && rows.iter().any(|row| self.bare(row, SIZES[size].0).is_some()));
        let candidates = |size: usize| {
            let (field, usual, _) = &SIZES[size];
            let values = rows.iter().filter_map(|row| self.bare(row, *field)).collect_vec();
            (
                size,
                sensible(units::<LengthUnit>(), |unit| {
                    values.iter().map(|value| usual.contains(&(value * unit.size()))).collect()
                }),
            )
        };
        let open = open.map(candidates).collect_vec();
        // 14 may be the length of a bus in metres or of a car in feet; the width tells which.
        let for_all =
            units::<LengthUnit>().filter(|unit| open.iter().all(|(_, own)| own.contains(unit))).exactly_one().ok();
        for (size, own) in open {
            let unit = for_all.or(own.iter().copied().exactly_one().ok());
            found[size] = Some(unit.ok_or_else(|| self.unknown_unit(SIZES[size].0, own.into_iter()))?);
        }
        Ok(found)
    }

    fn find_weight_column(&self, rows: &[&Row], choices: &Choices) -> Result<Option<WeightColumn>, ListError> {
        let Some(field) =
            [Field::Weight, Field::TotalWeight].into_iter().find(|&field| self.mapping.column(field).is_some())
        else {
            return Ok(None);
        };
        let header = self.header(field);
        let stated = header.weight_unit.or(choices.weight_unit);
        let needs_unit = stated.is_none() && rows.iter().any(|row| self.bare(row, field).is_some());
        let is_total =
            field == Field::TotalWeight || header.field.is_some_and(|(named, _)| named == Field::TotalWeight);
        let is_open = !is_total && !header.is_per_unit && self.mapping.column(Field::TotalWeight).is_none();
        let totals = if is_open { vec![false, true] } else { vec![is_total] };
        let own_units = if needs_unit { units().map(Some).collect() } else { vec![stated] };
        let readings = itertools::iproduct!(totals, own_units)
            .map(|(is_total, unit)| WeightColumn { field, unit, is_total })
            .collect_vec();

        let verdicts = |column| rows.iter().filter_map(|row| self.is_usual_weight(row, column, needs_unit)).collect();
        let mut fitting = sensible(readings.iter().copied(), verdicts);
        // A plain "Weight" is a unit's, unless only a line's makes sense.
        if fitting.iter().any(|column| !column.is_total) && !needs_unit {
            fitting.retain(|column| !column.is_total);
        }
        match fitting.iter().map(|column| column.unit).dedup().collect_vec()[..] {
            _ if !needs_unit => Ok(Some(*fitting.first().unwrap_or(&readings[0]))),
            [_] => Ok(fitting.first().copied()),
            _ => Err(self.unknown_unit(field, fitting.iter().filter_map(|column| column.unit))),
        }
    }

    /// For the row's size. `None` if a figure is missing. With `is_strict`, 1,300 is never taken for 1.3.
    fn is_usual_weight(&self, row: &Row, column: WeightColumn, is_strict: bool) -> Option<bool> {
        let size = |field| self.size(row, field).ok().flatten();
        let area = size(Field::Length)? * size(Field::Width)?;
        let share = if column.is_total { f64::from(self.count(row, Field::Count).ok()?.unwrap_or(1)) } else { 1.0 };
        let (written, unit) =
            Self::with_unit(number::read(&self.mapping.cell(row, column.field))?, column.unit).ok()?;
        let meanings = written.reading.meanings(self.decimal_mark).into_iter().take(if is_strict { 1 } else { 2 });
        Some(
            meanings
                .map(|value| value * unit.size() / share)
                .any(|weight| is_usual_for(weight, area, size(Field::Height))),
        )
    }

    /// The sizes whose unit was told from their figures.
    fn guessed_sizes(&self, choices: &Choices) -> impl Iterator<Item = (Field, LengthUnit)> {
        let sizes = SIZES.into_iter().zip(self.size_units).filter_map(|((field, ..), unit)| Some((field, unit?)));
        sizes.filter(|&(field, _)| self.header(field).length_unit.or(choices.length_unit).is_none())
    }

    /// An outsize or swapped figure in metres passes for a usual one in feet, so the rest has to bear that out.
    fn confirm_imperial_sizes(&self, rows: &[&Row], choices: &Choices) -> Result<(), ListError> {
        let is_imperial = |unit: &LengthUnit| matches!(unit, LengthUnit::Ft | LengthUnit::In);
        let Some((field, unit)) = self.guessed_sizes(choices).find(|(_, unit)| is_imperial(unit)) else {
            return Ok(());
        };
        let verdicts = |column| rows.iter().filter_map(|row| self.is_usual_weight(row, column, false)).collect();
        let weights_agree = self.weight.is_none() || !sensible(self.weight.into_iter(), verdicts).is_empty();
        let agrees = weights_agree && self.size_units.iter().flatten().all(is_imperial);
        if agrees { Ok(()) } else { Err(self.unknown_unit(field, [LengthUnit::M, unit].into_iter())) }
    }

    /// What was told from the figures because the list does not state it: "length in mm".
    pub fn guesses(&self, choices: &Choices) -> Vec<String> {
        let sizes = self.guessed_sizes(choices).map(|(field, unit)| format!("{} in {}", field.key(), unit.symbol()));
        let weight = self.weight.filter(|own| self.header(own.field).weight_unit.or(choices.weight_unit).is_none());
        let weight = weight.and_then(|own| own.unit).map(|unit| format!("weight in {}", unit.symbol()));
        let is_named_total =
            |own: &WeightColumn| self.header(own.field).field.is_some_and(|(named, _)| named == Field::TotalWeight);
        let total = self.weight.filter(|own| own.is_total && own.field == Field::Weight && !is_named_total(own));
        sizes.chain(weight).chain(total.map(|_| "weight of the whole line".into())).collect()
    }

    fn with_unit<U: Measure>(written: Written, column: Option<U>) -> Result<(Written, U), String> {
        let unit = match written.suffix.as_str() {
            "" => column.ok_or_else(|| format!("it has no {} unit", U::KIND))?,
            suffix => U::parse(suffix).ok_or_else(|| format!("\"{suffix}\" is no unit of {}", U::KIND))?,
        };
        Ok((written, unit))
    }

    fn written(&self, row: &Row, field: Field) -> Result<Option<Written>, String> {
        match &*self.mapping.cell(row, field) {
            Value::Empty => Ok(None),
            Value::Text(text) if field != Field::Count && is_no_figure(text) => Ok(None),
            cell => number::read(cell).map(Some).ok_or_else(|| format!("\"{cell}\" is not a number")),
        }
    }

    /// The one meaning of a cell that `admit` takes.
    fn settle<T: std::fmt::Display>(
        &self,
        cell: &Value,
        written: &Written,
        admit: impl Fn(f64) -> Result<T, String>,
    ) -> Result<T, String> {
        let (taken, refused): (Vec<_>, Vec<_>) =
            written.reading.meanings(self.decimal_mark).into_iter().map(admit).partition_result();
        match taken.into_iter().at_most_one() {
            Ok(one) => one.ok_or_else(|| refused.into_iter().next_back().unwrap_or_default()),
            Err(mut both) => Err(format!(
                "\"{cell}\" is ambiguous: it could be {}, and no other number shows the file's decimal mark",
                both.join(" or ")
            )),
        }
    }

    /// `possible` is in metres or tonnes, after the division by `share`.
    fn measure<U: Measure>(
        &self,
        row: &Row,
        field: Field,
        column: Option<U>,
        share: f64,
        possible: RangeInclusive<f64>,
    ) -> Result<Option<f64>, String> {
        let Some(written) = self.written(row, field)? else { return Ok(None) };
        let name = field.key().replace('_', " ");
        if written.reading.meanings(self.decimal_mark) == [0.0] {
            return Err(format!("0 is not a possible {name}; leave the cell empty if it is not known"));
        }
        let (written, unit) = Self::with_unit(written, column)?;
        let admit = |value: f64| match rounded(value * unit.size() / share, 6) {
            figure if possible.contains(&figure) => Ok(figure),
            _ => Err(format!("{} {} is not a possible {name} for this vehicle", Number(value), unit.symbol())),
        };
        self.settle(&self.mapping.cell(row, field), &written, admit).map(Some)
    }

    pub fn size(&self, row: &Row, field: Field) -> Result<Option<f64>, String> {
        let size = SIZES.iter().position(|size| size.0 == field).unwrap_or_default();
        self.measure(row, field, self.size_units[size], 1.0, SIZES[size].2.clone())
    }

    /// Of one unit of `count`, each with a footprint of `area`.
    pub fn unit_weight(&self, row: &Row, count: u32, area: f64) -> Result<Option<f64>, String> {
        let Some(column) = self.weight.filter(|column| count > 0 || !column.is_total) else { return Ok(None) };
        let possible = POSSIBLE_DENSITY.start() * area..=POSSIBLE_DENSITY.end() * area;
        self.measure(row, column.field, column.unit, if column.is_total { count.into() } else { 1.0 }, possible)
    }

    pub fn axle_load(&self, row: &Row) -> Result<Option<f64>, String> {
        self.measure(row, Field::AxleLoad, self.axle_unit, 1.0, 0.02..=200.0)
    }

    /// A length other than the three sizes. With no unit of its own, it is in that of the lengths.
    pub fn distance(&self, row: &Row, field: Field) -> Result<Option<f64>, String> {
        if field == Field::TurningRadius && self.mapping.text(row, field) == "0" {
            return Ok(Some(0.0));
        }
        self.measure(row, field, self.header(field).length_unit.or(self.size_units[0]), 1.0, 0.1..=50.0)
    }

    pub fn count(&self, row: &Row, field: Field) -> Result<Option<u32>, String> {
        let Some(written) = self.written(row, field)? else { return Ok(None) };
        let cell = self.mapping.cell(row, field);
        let is_count = written.suffix.is_empty() || WORDS.count_units.has(&written.suffix);
        let admit = |value: f64| match is_count && value.fract() == 0.0 && (0.0..=250_000.0).contains(&value) {
            true => Ok(value as u32),
            false => Err(format!("\"{cell}\" is not a whole number from 0 to 250,000")),
        };
        self.settle(&cell, &written, admit).map(Some)
    }
}
