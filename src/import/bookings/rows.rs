//! From one row to one lot.

use super::columns::same_words;
use super::figures::{FigureReader, is_no_figure};
use super::ports::PortFinder;
use super::sheet::Row;
use super::words::{plain, power, speaks_of_cancelling};
use super::{Choices, Field, Mapping, Status};
use crate::geometry::point;
use crate::import::number;
use crate::import::value::Value;
use crate::model::{Lot, Plan};

/// Each field that is wrong, and why.
pub(super) type Faults = Vec<(Field, String)>;

/// Reads the rows of one sheet.
pub(super) struct RowReader<'a> {
    pub plan: &'a Plan,
    pub mapping: &'a Mapping,
    pub choices: &'a Choices,
    pub ports: &'a PortFinder,
    pub figures: FigureReader<'a>,
    /// The sheet's name, if that is a port's.
    pub sheet_port: Option<String>,
    pub gas_is_lpg: bool,
}

/// An empty cell leaves the lot what it had.
fn set<T>(faults: &mut Faults, field: Field, read: Result<Option<T>, String>, own: &mut Option<T>) {
    match read {
        Ok(value) => *own = value.or(own.take()),
        Err(cause) => faults.push((field, cause)),
    }
}

impl RowReader<'_> {
    /// The status, or else its text, if that has to be asked about. A remark may cancel a line too, but never unasked.
    pub fn status(&self, row: &Row, under: Option<&String>) -> Result<Status, (Field, String)> {
        let [own, remark] = [Field::Status, Field::Remarks].map(|field| self.mapping.text(row, field));
        let (field, text, meaning) = match under {
            _ if !plain(&own).is_empty() => (Field::Status, &own, Status::of(&own)),
            Some(heading) => (Field::Id, heading, None),
            None if speaks_of_cancelling(&remark) => (Field::Remarks, &remark, None),
            None => return Ok(Status::Booked),
        };
        let said = self.choices.statuses.iter().find(|(own, _)| same_words(own, text)).map(|&(_, status)| status);
        said.or(meaning).ok_or_else(|| (field, text.clone()))
    }

    /// The lot that a row makes of `old`, which keeps whatever the row lacks.
    pub fn lot(&self, row: &Row, old: Option<&Lot>) -> (Lot, Faults) {
        let mut lot = old.cloned().unwrap_or_else(|| Lot { count: Some(1), ..Lot::default() });
        let mut faults = Vec::new();
        self.read_counts(row, &mut lot, &mut faults);
        self.read_figures(row, old, &mut lot, &mut faults);
        self.read_words(row, &mut lot, &mut faults);
        let broken = self.broken_cells(row);
        if !broken.is_empty() {
            return (lot, broken);
        }
        if let Some((old, footprint)) =
            old.and_then(|old| Some((old, old.footprint.as_ref()?))).filter(|_| faults.is_empty())
        {
            let stretch = point(lot.length / old.length, lot.width / old.width);
            lot.footprint = footprint.map(|corner| corner * stretch).ok();
        }
        if let Some(fault) = self.plan.validate_lot(&lot).err().filter(|_| faults.is_empty()) {
            let field = Field::all().find(|field| fault.place.ends_with(field.key())).unwrap_or(Field::Id);
            faults.push((field, fault.cause.to_string()));
        }
        (lot, faults)
    }

    fn broken_cells(&self, row: &Row) -> Faults {
        // A port or a size holds for each row that it spans, but an amount would be booked once for each.
        let line_weight = self.figures.weight.filter(|column| column.is_total).map(|column| column.field);
        let is_amount =
            |field| [Field::Count, Field::Loaded, Field::ShutOut].contains(&field) || Some(field) == line_weight;
        let cause = |field: Field| match row.get(self.mapping.column(field)?) {
            Value::Broken(text) if text.starts_with('=') => Some(format!(
                "the formula {text} has no stored value; open the file in a spreadsheet and save it again"
            )),
            Value::Broken(text) => Some(format!("the cell holds the error {text}")),
            Value::Text(text)
                if field == Field::Id && text.contains("E+") && number::read(&Value::text(text)).is_some() =>
            {
                Some(format!("a spreadsheet has rounded the number to {text}; give the column the format Text"))
            }
            _ if is_amount(field) && row.merged.contains(&self.mapping.column(field)?) => {
                Some("the cell is merged with the one above; give each row its own figure".into())
            }
            _ => None,
        };
        Field::all().filter_map(|field| Some((field, cause(field)?))).collect()
    }

    fn read_counts(&self, row: &Row, lot: &mut Lot, faults: &mut Faults) {
        let (mut loaded, mut shut_out) = (None, None);
        for (field, own) in
            [(Field::Count, &mut lot.count), (Field::Loaded, &mut loaded), (Field::ShutOut, &mut shut_out)]
        {
            set(faults, field, self.figures.count(row, field), own);
        }
        if let Some((booked, shut_out)) = lot.count.zip(shut_out) {
            match booked.checked_sub(shut_out) {
                Some(rest) if loaded.is_none_or(|loaded| loaded == rest || shut_out == 0 && loaded > rest) => {
                    loaded = loaded.or(Some(rest))
                }
                _ => {
                    let loaded = loaded.map(|loaded| format!("{loaded} loaded and ")).unwrap_or_default();
                    faults.push((
                        Field::ShutOut,
                        format!("{loaded}{shut_out} shut out do not agree with {booked} booked"),
                    ));
                }
            }
        }
        lot.loaded = loaded.or(lot.loaded);
    }

    fn read_figures(&self, row: &Row, old: Option<&Lot>, lot: &mut Lot, faults: &mut Faults) {
        let figures = &self.figures;
        for (field, own) in [(Field::Length, &mut lot.length), (Field::Width, &mut lot.width)] {
            match figures.size(row, field).map(|size| size.or(old.map(|_| *own))) {
                Ok(Some(size)) => *own = size,
                Ok(None) => faults.push((field, format!("a new lot needs a {}", field.key()))),
                Err(cause) => faults.push((field, cause)),
            }
        }
        if faults.is_empty() && lot.width > lot.length && old.is_none_or(|old| old.width <= old.length) {
            faults.push((Field::Width, "it is wider than it is long; are the two swapped?".into()));
        }
        // Whether a weight is possible depends on the fields so far.
        if let Some(column) = figures.weight.filter(|_| faults.is_empty()) {
            set(
                faults,
                column.field,
                figures.unit_weight(row, lot.count.unwrap_or(1), lot.length * lot.width),
                &mut lot.weight,
            );
        }
        set(faults, Field::Height, figures.size(row, Field::Height), &mut lot.height);
        set(faults, Field::AxleLoad, figures.axle_load(row), &mut lot.axle_load);
        set(faults, Field::TurningRadius, figures.distance(row, Field::TurningRadius), &mut lot.turning_radius);
        set(faults, Field::Vcg, figures.distance(row, Field::Vcg), &mut lot.vcg);
    }

    fn read_words(&self, row: &Row, lot: &mut Lot, faults: &mut Faults) {
        let text = |field| self.mapping.text(row, field);
        let free = [
            (Field::Name, &mut lot.name),
            (Field::Shipper, &mut lot.shipper),
            (Field::Kind, &mut lot.kind),
            (Field::Remarks, &mut lot.remarks),
        ];
        for (field, own) in free {
            *own = Some(text(field)).filter(|text| !text.is_empty()).or(own.take());
        }
        for (field, own) in [(Field::Imdg, &mut lot.imdg), (Field::Un, &mut lot.un)] {
            set(faults, field, goods_code(&text(field)), own);
        }
        // On a sheet for each port, the port is the one of the two that has no column.
        let has_one_port = self.mapping.column(Field::Load).xor(self.mapping.column(Field::Discharge)).is_some();
        for (field, own) in [(Field::Load, &mut lot.load), (Field::Discharge, &mut lot.discharge)] {
            let of_sheet = self.sheet_port.clone().filter(|_| has_one_port && self.mapping.column(field).is_none());
            set(faults, field, self.ports.find(&of_sheet.unwrap_or_else(|| text(field))), own);
        }
        set(faults, Field::Power, power(&text(Field::Power), self.gas_is_lpg), &mut lot.power);
    }
}

/// "3" of "Class 3", or "1263" of "UN1263".
fn goods_code(text: &str) -> Result<Option<String>, String> {
    match text.find(|letter: char| letter.is_ascii_digit()) {
        Some(start) => Ok(Some(text[start..].replace(',', "."))),
        None if is_no_figure(text) || ["", "no", "n", "nondg", "nonhaz"].contains(&plain(text).as_str()) => Ok(None),
        None => Err(format!("\"{text}\" is no class or number of dangerous goods")),
    }
}
