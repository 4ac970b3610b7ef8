//! From one row to one lot.

use itertools::Itertools;

use super::figures::FigureReader;
use super::sheet::Row;
use super::words::{is_cancelled, plain, power};
use super::{Field, Mapping};
use crate::geometry::point;
use crate::import::value::Value;
use crate::model::{Lot, Plan, Port};

const TOTALS: [&str; 7] = ["total", "subtotal", "grandtotal", "sum", "gesamt", "zwischensumme", "totaal"];

/// By its id, or else by its name or its code without the country.
fn port(plan: &Plan, text: &str) -> Result<Option<String>, String> {
    let word = plain(text);
    let by = |name: &dyn Fn(&Port) -> bool| {
        Some(plan.ports.iter().filter(|port| name(port)).collect_vec()).filter(|found| !found.is_empty())
    };
    let found = by(&|port| port.id == text).or_else(|| by(&|port| plain(&port.id) == word)).or_else(|| {
        by(&|port| port.name.as_deref().map(plain).as_ref() == Some(&word) || plain(Port::short_code(&port.id)) == word)
    });
    match found.as_deref() {
        _ if word.is_empty() => Ok(None),
        Some([port]) => Ok(Some(port.id.clone())),
        Some(several) => {
            Err(format!("\"{text}\" could be the port {}", several.iter().map(|port| &port.id).join(" or ")))
        }
        None if plan.ports.is_empty() => {
            Err(format!("\"{text}\" is not on the voyage, which has no ports yet; enter them first"))
        }
        None => Err(format!(
            "\"{text}\" is not a port of the voyage ({})",
            plan.ports.iter().map(|port| &port.id).join(", ")
        )),
    }
}

impl Mapping {
    pub(super) fn text(&self, row: &Row, field: Field) -> String {
        self.cell(row, field).to_string()
    }

    /// Totals, notes and the header once more are no bookings.
    pub(super) fn is_booking(&self, row: &Row) -> bool {
        let filled = || row.cells.iter().filter(|cell| **cell != Value::Empty).map(Value::to_string);
        let lacks = |fields: &[Field]| fields.iter().all(|&field| self.text(row, field).is_empty());
        let is_total = |text: &str| TOTALS.iter().any(|word| plain(text).starts_with(word));
        let is_note = filled()
            .exactly_one()
            .is_ok_and(|text| text.contains(' ') || !text.contains(|letter: char| letter.is_ascii_digit()));
        let is_header = row
            .cells
            .iter()
            .zip(&self.headers)
            .filter(|(cell, header)| !header.is_empty() && cell.to_string() == **header)
            .count()
            >= 2;
        let is_sum = filled().next().is_some_and(|text| is_total(&text))
            && (lacks(&[Field::Length, Field::Width])
                || lacks(&[Field::Id, Field::Name])
                || TOTALS.contains(&plain(&self.text(row, Field::Id)).as_str()));
        !(is_note || is_header || is_sum || lacks(&[Field::Id, Field::Name, Field::Length, Field::Width]))
    }
}

/// The lot that a row makes of `old`, which keeps whatever the row lacks; or each field that is wrong, and why.
pub(super) fn lot(
    plan: &Plan,
    mapping: &Mapping,
    figures: &FigureReader,
    row: &Row,
    old: Option<&Lot>,
) -> Result<Lot, Vec<(Field, String)>> {
    let mut faults = Vec::new();
    let mut lot = old.cloned().unwrap_or_else(|| Lot { count: Some(1), ..Lot::default() });
    fn set<T>(faults: &mut Vec<(Field, String)>, field: Field, read: Result<Option<T>, String>, own: &mut Option<T>) {
        match read {
            Ok(value) => *own = value.or(own.take()),
            Err(cause) => faults.push((field, cause)),
        }
    }
    let text = |field| mapping.text(row, field);
    set(&mut faults, Field::Name, Ok(Some(text(Field::Name)).filter(|name| !name.is_empty())), &mut lot.name);
    set(&mut faults, Field::Count, figures.count(row), &mut lot.count);
    for (field, own) in [(Field::Length, &mut lot.length), (Field::Width, &mut lot.width)] {
        match figures.size(row, field).map(|size| size.or(old.map(|_| *own))) {
            Ok(Some(size)) => *own = size,
            Ok(None) => faults.push((field, format!("a new lot needs a {}", field.key()))),
            Err(cause) => faults.push((field, cause)),
        }
    }
    // Whether a weight is possible depends on the fields so far.
    if let Some(column) = figures.weight.filter(|_| faults.is_empty()) {
        set(
            &mut faults,
            column.field,
            figures.unit_weight(row, lot.count.unwrap_or(1), lot.length * lot.width),
            &mut lot.weight,
        );
    }
    set(&mut faults, Field::Height, figures.size(row, Field::Height), &mut lot.height);
    set(&mut faults, Field::AxleLoad, figures.axle_load(row), &mut lot.axle_load);
    set(&mut faults, Field::Load, port(plan, &text(Field::Load)), &mut lot.load);
    set(&mut faults, Field::Discharge, port(plan, &text(Field::Discharge)), &mut lot.discharge);
    set(&mut faults, Field::Power, power(&text(Field::Power)), &mut lot.power);
    if is_cancelled(&text(Field::Status)) {
        lot.count = Some(0);
    }
    // A port or a size holds for each row that it spans, but an amount would be booked once for each.
    let line_weight = figures.weight.filter(|column| column.is_total).map(|column| column.field);
    for field in line_weight.into_iter().chain([Field::Count]) {
        if mapping.column(field).is_some_and(|column| row.merged.contains(&column)) {
            faults.push((field, "the cell is merged with the one above; give each row its own figure".into()));
        }
    }

    if let Some((old, footprint)) =
        old.and_then(|old| Some((old, old.footprint.as_ref()?))).filter(|_| faults.is_empty())
    {
        let stretch = point(lot.length / old.length, lot.width / old.width);
        lot.footprint = footprint.map(|corner| corner * stretch).ok();
    }
    match plan.validate_lot(&lot) {
        Err(fault) if faults.is_empty() => {
            let field = Field::all().find(|field| fault.place.ends_with(field.key())).unwrap_or(Field::Id);
            Err(vec![(field, fault.cause.to_string())])
        }
        _ if faults.is_empty() => Ok(lot),
        _ => Err(faults),
    }
}
