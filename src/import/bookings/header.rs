//! What a column's header says: its field, and its unit.

use itertools::Itertools;

use super::sheet::Row;
use crate::import::value::Value;
use crate::import::{LengthUnit, Measure, WeightUnit, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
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
    /// It tells which lines are cancelled.
    Status,
}

/// In the order of the variants: the key, the title, and the usual headers, the surest first. A header must be one
/// of these as a whole, so that "Number of seats" is no quantity.
const FIELDS: [(Field, &str, &str, &str); 13] = [
    (
        Field::Id,
        "id",
        "Booking number",
        "booking|booking no|booking number|booking nr|booking ref|booking reference|booking id|bkg|bkg no|bkg ref|buchung|buchungsnummer|buchungsnr|lot|lot id|lot no|lot number|id|ref|ref no|reference|reference no|b l|b l no|bl no|order no|order number|vin|chassis no",
    ),
    (
        Field::Name,
        "name",
        "Description",
        "description|cargo description|desc|name|model|make model|make and model|vehicle model|vehicle|vehicle type|cargo|cargo type|commodity|goods|type|bezeichnung|beschreibung|modell|désignation|modèle",
    ),
    (
        Field::Count,
        "count",
        "Quantity",
        "quantity|qty|count|units|no of units|number of units|no units|nr of units|total units|unit count|units booked|booked|booked qty|qty booked|qty units|quantity units|qty pcs|quantity pcs|number of vehicles|no of vehicles|number of cars|no of cars|vehicles|cars|pcs|pieces|nos|qnty|qte|anzahl|menge|stück|quantité|aantal|cantidad",
    ),
    (
        Field::Length,
        "length",
        "Length",
        "length|l|len|lgth|lng|unit length|overall length|length overall|vehicle length|loa|länge|laenge|longueur|lengte|largo|l x w x h|l x b x h|l x h x w|w x l x h|w x h x l|h x w x l|l w h|dimensions|dims|abmessungen",
    ),
    (
        Field::Width,
        "width",
        "Width",
        "width|w|wid|wdth|unit width|overall width|width overall|vehicle width|breadth|beam|b|breite|largeur|breedte|ancho",
    ),
    (
        Field::Height,
        "height",
        "Height",
        "height|h|ht|hgt|hght|unit height|overall height|height overall|vehicle height|höhe|hoehe|hauteur|hoogte|alto",
    ),
    (
        Field::Weight,
        "weight",
        "Weight of a unit",
        "unit weight|weight per unit|weight unit|weight each|unit wt|wt per unit|wt unit|weight per vehicle|weight per car|weight per piece|vehicle weight|unit mass|per unit|each|unit gross weight|gross weight per unit|kerb weight|curb weight|einzelgewicht|stückgewicht|poids unitaire|weight|wt|wgt|mass|gross weight|gross wt|gewicht|poids|peso",
    ),
    (
        Field::TotalWeight,
        "total_weight",
        "Weight of the line",
        "total weight|weight total|line weight|total wt|tot weight|ttl weight|total gross weight|gross weight total|total mass|lot weight|booking weight|gesamtgewicht|poids total",
    ),
    (Field::AxleLoad, "axle_load", "Axle load", "axle load|max axle load|axle weight|max axle weight|achslast"),
    (
        Field::Load,
        "load",
        "Load port",
        "load port|pol|port of loading|loading port|port of load|port load|load|loading|from|from port|origin|ladehafen",
    ),
    (
        Field::Discharge,
        "discharge",
        "Discharge port",
        "discharge port|pod|port of discharge|disch port|discharging port|port discharge|discharge|disch|unloading port|to|to port|destination|dest|löschhafen",
    ),
    (
        Field::Power,
        "power",
        "Power",
        "power|power type|powertrain|fuel|fuel type|propulsion|drive|drivetrain|engine type|energy|antrieb|kraftstoff",
    ),
    (Field::Status, "status", "Status", "status|booking status|bkg status"),
];

/// Words that leave a figure's meaning as it is: "Max height", "Confirmed units", "Dimensions L".
const QUALIFIERS: &str =
    "max|maximum|overall|approx|est|estimated|actual|confirmed|planned|firm|booked|dimensions|dimension|dims|size";
const SIZES: [Field; 3] = [Field::Length, Field::Width, Field::Height];
const ABBREVIATIONS: [(&str, &str); 3] = [("wt", "weight"), ("wgt", "weight"), ("prt", "port")];

impl Field {
    pub(super) const FIGURES: [Self; 7] =
        [Self::Count, Self::Length, Self::Width, Self::Height, Self::Weight, Self::TotalWeight, Self::AxleLoad];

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
}

impl Header {
    pub fn read(text: &str) -> Self {
        let spaced = text
            .chars()
            .take(100)
            .tuple_windows()
            .flat_map(|(a, b)| [Some(a), (a.is_lowercase() && b.is_uppercase()).then_some(' ')]);
        let lower = spaced.flatten().chain(text.chars().last()).collect::<String>().to_lowercase();
        let all: Vec<_> =
            lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        // "Length in m" is in metres, and "Length (in)" in inches.
        let words = all
            .iter()
            .enumerate()
            .filter(|&(index, word)| *word != "in" || index + 1 == all.len())
            .map(|(_, word)| *word);
        let words = words.filter(|word| *word != "metric").collect_vec();
        let length_unit = words.iter().rev().find_map(|word| LengthUnit::parse(word));
        let weight_unit = words.iter().rev().find_map(|word| WeightUnit::parse(word));
        let is_unit = |word: &str| LengthUnit::parse(word).is_some() || WeightUnit::parse(word).is_some();
        let in_full = |word| ABBREVIATIONS.iter().find(|(short, _)| *short == word).map_or(word, |own| own.1);
        let words = words.into_iter().filter(|word| !is_unit(word)).collect_vec();
        let named = |name: String| {
            let name = match name.as_str() {
                "" | "total" | "unit" if weight_unit.is_some() => name + "weight",
                _ => name,
            };
            let is_named = |known: &str| known.chars().filter(|&letter| letter != ' ').eq(name.chars());
            FIELDS.iter().find_map(|entry| Some((entry.0, entry.3.split('|').position(is_named)?)))
        };
        let exact = named(words.concat()).or_else(|| named(words.iter().map(|&word| in_full(word)).collect()));
        let bare = words.iter().filter(|&&word| !QUALIFIERS.split('|').contains(&word)).map(|&word| in_full(word));
        // "Max load" is no load port.
        let field = exact.or_else(|| named(bare.collect()).filter(|(field, _)| Field::FIGURES.contains(field)));
        let bare_weight = FIELDS[Field::Weight as usize].3.split('|').position(|known| known == "weight");
        let is_per_unit = field.is_some_and(|(_, rank)| Some(rank) < bare_weight);
        // "Height" goes before "Max height".
        let field = field.map(|(field, rank)| (field, rank + if exact.is_some() { 0 } else { 100 }));
        Self { field, length_unit, weight_unit, is_per_unit }
    }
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
    texts.filter_map(|text| Header::read(text).field).map(|(field, _)| field).unique().count()
}
