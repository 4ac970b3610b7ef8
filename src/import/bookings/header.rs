//! What a column's header says: its field, and its unit.

use itertools::Itertools;

use super::sheet::Row;
use super::words::{WORDS, is_east_asian, words};
use crate::import::value::Value;
use crate::import::{LengthUnit, Measure, WeightUnit, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Field {
    Id,
    Name,
    Count,
    Length,
    Width,
    Height,
    Weight,
    /// Of the whole line.
    TotalWeight,
    AxleLoad,
    Load,
    Discharge,
    Power,
    Shipper,
    Kind,
    Imdg,
    Un,
    Remarks,
    TurningRadius,
    Vcg,
    Loaded,
    /// Booked, less loaded.
    ShutOut,
    /// It tells which lines are cancelled.
    Status,
}

/// In the order of the variants, each with its key and its title.
const FIELDS: [(Field, &str, &str); 22] = [
    (Field::Id, "id", "Booking number"),
    (Field::Name, "name", "Description"),
    (Field::Count, "count", "Quantity"),
    (Field::Length, "length", "Length"),
    (Field::Width, "width", "Width"),
    (Field::Height, "height", "Height"),
    (Field::Weight, "weight", "Weight of a unit"),
    (Field::TotalWeight, "total_weight", "Weight of the line"),
    (Field::AxleLoad, "axle_load", "Axle load"),
    (Field::Load, "load", "Load port"),
    (Field::Discharge, "discharge", "Discharge port"),
    (Field::Power, "power", "Power"),
    (Field::Shipper, "shipper", "Shipper"),
    (Field::Kind, "kind", "Kind"),
    (Field::Imdg, "imdg", "IMDG class"),
    (Field::Un, "un", "UN number"),
    (Field::Remarks, "remarks", "Remarks"),
    (Field::TurningRadius, "turning_radius", "Turning radius"),
    (Field::Vcg, "vcg", "Centre of gravity"),
    (Field::Loaded, "loaded", "Loaded"),
    (Field::ShutOut, "shut_out", "Shut out"),
    (Field::Status, "status", "Status"),
];

const SIZES: [Field; 3] = [Field::Length, Field::Width, Field::Height];
const ABBREVIATIONS: [(&str, &str); 3] = [("wt", "weight"), ("wgt", "weight"), ("prt", "port")];

impl Field {
    pub(super) const FIGURES: [Self; 8] = [
        Self::Count,
        Self::Length,
        Self::Width,
        Self::Height,
        Self::Weight,
        Self::TotalWeight,
        Self::AxleLoad,
        Self::Loaded,
    ];

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        FIELDS.into_iter().map(|entry| entry.0)
    }

    /// As `--column` takes it.
    pub fn key(self) -> &'static str {
        FIELDS[self as usize].1
    }

    pub fn title(self) -> &'static str {
        FIELDS[self as usize].2
    }
}

/// A header, taken apart.
#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    /// The field, and how far down its list of names this one is.
    pub field: Option<(Field, usize)>,
    pub length_unit: Option<LengthUnit>,
    pub weight_unit: Option<WeightUnit>,
    /// Whether it says that a weight is one unit's, and does not leave that open.
    pub is_per_unit: bool,
    /// Such as "No.", which heads ids only if its cells do not merely count the rows.
    pub is_numbering: bool,
}

impl Header {
    pub fn read(text: &str) -> Self {
        let words = header_words(text);
        let length_unit = words.iter().rev().find_map(|word| LengthUnit::parse(word));
        let weight_unit = words.iter().rev().find_map(|word| WeightUnit::parse(word));
        let of = |words: Vec<String>| Self::named(&words, weight_unit.is_some());
        // A header may be given in two languages: "数量 Qty", or "Länge / Length".
        let by_script = || {
            let (eastern, western) = words.iter().cloned().partition(|word| word.starts_with(is_east_asian));
            of(western).or(of(eastern))
        };
        let by_halves = || {
            let (first, second) = text.split_once(['/', '\n'])?;
            let (first, second) = (of(header_words(first))?, of(header_words(second))?);
            (first.field?.0 == second.field?.0).then_some(first)
        };
        Self { length_unit, weight_unit, ..of(words.clone()).or_else(by_script).or_else(by_halves).unwrap_or_default() }
    }

    /// With no units yet.
    fn named(words: &[String], has_weight_unit: bool) -> Option<Self> {
        let is_unit = |word: &str| LengthUnit::parse(word).is_some() || WeightUnit::parse(word).is_some();
        let in_full = |word| ABBREVIATIONS.iter().find(|(short, _)| *short == word).map_or(word, |own| own.1);
        let is_bare_unit = words.iter().any(|word| WeightUnit::parse(word).is_some());
        let words = words.iter().map(String::as_str).filter(|word| !is_unit(word)).collect_vec();
        let look_up = |name: String| match name.as_str() {
            "" if is_bare_unit => Self::known("weight"),
            "total" | "unit" if has_weight_unit => Self::known(&(name + "weight")),
            _ => Self::known(&name),
        };
        let exact = look_up(words.concat()).or_else(|| look_up(words.iter().map(|&word| in_full(word)).collect()));
        exact.or_else(|| {
            let bare = words.iter().filter(|word| !WORDS.qualifiers.has(word)).map(|&word| in_full(word));
            let header = look_up(bare.collect())?;
            // "Max load" is no load port, and "Height" goes before "Max height".
            let (field, rank) = header.field.filter(|(field, _)| Field::FIGURES.contains(field))?;
            Some(Self { field: Some((field, rank + 200)), ..header })
        })
    }

    fn known(name: &str) -> Option<Self> {
        let of = |field, rank| Self { field: Some((field, rank)), ..Self::default() };
        if let Some(rank) = WORDS.unit_weights.rank(name) {
            return Some(Self { is_per_unit: true, ..of(Field::Weight, rank) });
        }
        if let Some(rank) = WORDS.numberings.rank(name) {
            return Some(Self { is_numbering: true, ..of(Field::Id, rank + 200) });
        }
        WORDS.headers.iter().find_map(|(&field, phrases)| Some(of(field, phrases.rank(name)? + 100)))
    }
}

fn header_words(text: &str) -> Vec<String> {
    // "LengthMM" is two words.
    let spaced = text
        .chars()
        .take(100)
        .tuple_windows()
        .flat_map(|(a, b)| [Some(a), (a.is_lowercase() && b.is_uppercase()).then_some(' ')]);
    let mut all = words(&spaced.flatten().chain(text.chars().last()).collect::<String>());
    // "Length in m" is in metres, and "Length (in)" in inches.
    let last = all.pop();
    all.retain(|word| word != "in");
    all.extend(last);
    all.retain(|word| word != "metric" && !(word.starts_with(is_east_asian) && WORDS.count_units.has(word)));
    all
}

/// The order of the sizes in a column that holds them all, from a header such as "Dimensions (L x H x W)".
pub(super) fn size_order(header: &str) -> [Field; 3] {
    let size = |word: &str| Header::read(word).field.map(|(field, _)| field).filter(|field| SIZES.contains(field));
    let lower = header.to_lowercase();
    let named =
        lower.split(|letter: char| letter == 'x' || !letter.is_alphabetic()).filter(|word| !word.starts_with("dim"));
    named.filter_map(size).unique().collect_array().unwrap_or(SIZES)
}

/// Whether a row heads a table of bookings.
pub(super) fn names_sizes(row: &Row) -> bool {
    let fields = || row.cells.iter().filter_map(|cell| Header::read(&cell.to_string()).field);
    row.cells.iter().all(|cell| number::read(cell).is_none())
        && fields_named(row) >= 2
        && fields().any(|(field, _)| field == Field::Length)
}

pub(super) fn fields_named(row: &Row) -> usize {
    let texts = row.cells.iter().filter_map(|cell| if let Value::Text(text) = cell { Some(text) } else { None });
    texts
        .map(|text| Header::read(text))
        .filter(|header| !header.is_numbering)
        .filter_map(|header| header.field)
        .map(|(field, _)| field)
        .unique()
        .count()
}
