//! What the colours of cargo mean.

use itertools::Itertools;

use crate::model::{Lot, Plan, Power};

/// Told apart by colour-blind eyes, and light enough for dark text. Red is kept for findings.
const COLOURS: [[u8; 3]; 9] = [
    [0x6c, 0xb8, 0xea],
    [0xf0, 0xb0, 0x3c],
    [0x3f, 0xb8, 0x96],
    [0xb8, 0xa2, 0xe6],
    [0xee, 0xe3, 0x6a],
    [0x5e, 0x8b, 0xd8],
    [0xa5, 0xde, 0xd4],
    [0xa9, 0xa8, 0x4c],
    [0xd8, 0xc3, 0xa5],
];
const UNKNOWN: [u8; 3] = [0xb4, 0xba, 0xc2];

/// The heaviest unit of each band, its name and its colour, from light to dark.
const WEIGHT_BANDS: [(f64, &str, [u8; 3]); 5] = [
    (1.5, "up to 1.5 t", [0xee, 0xe9, 0x8c]),
    (2.0, "1.5 to 2 t", [0xa6, 0xd9, 0x9c]),
    (3.5, "2 to 3.5 t", [0x55, 0xbc, 0xb4]),
    (15.0, "3.5 to 15 t", [0x55, 0x94, 0xd4]),
    (f64::INFINITY, "over 15 t", [0x8a, 0x74, 0xc8]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourBy {
    Discharge,
    Load,
    Lot,
    Weight,
    Power,
}

impl ColourBy {
    pub const ALL: [Self; 5] = [Self::Discharge, Self::Load, Self::Lot, Self::Weight, Self::Power];

    pub fn name(self) -> &'static str {
        ["Discharge port", "Load port", "Lot", "Weight", "Power type"][self as usize]
    }

    /// By discharge port, as the trade does, unless no lot has one.
    pub fn usual(plan: &Plan) -> Self {
        if plan.lots.iter().any(|lot| lot.discharge.is_some()) { Self::Discharge } else { Self::Lot }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub name: String,
    pub colour: [u8; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    pub by: ColourBy,
    /// Only those that some lot has.
    pub entries: Vec<LegendEntry>,
    /// For each lot, its entry.
    pub of_lot: Vec<usize>,
}

impl Legend {
    pub fn new(plan: &Plan, by: ColourBy) -> Self {
        // A class is an index into the ports, lots, weight bands or power types.
        let class = |(index, lot): (usize, &Lot)| match by {
            ColourBy::Discharge => plan.port_index(lot.discharge.as_ref()?),
            ColourBy::Load => plan.port_index(lot.load.as_ref()?),
            ColourBy::Lot => Some(index),
            ColourBy::Weight => lot.weight.and_then(|weight| WEIGHT_BANDS.iter().position(|band| weight <= band.0)),
            ColourBy::Power => lot.power.map(|power| power as usize),
        };
        let classes: Vec<_> = plan.lots.iter().enumerate().map(|lot| class(lot).unwrap_or(usize::MAX)).collect();
        let used: Vec<_> = classes.iter().copied().sorted().dedup().collect();
        let entry = |(rank, &class): (usize, &usize)| {
            let (name, colour) = match by {
                _ if class == usize::MAX => ("Not given".into(), UNKNOWN),
                ColourBy::Discharge | ColourBy::Load => (plan.ports[class].id.clone(), COLOURS[rank % COLOURS.len()]),
                ColourBy::Lot => (plan.lots[class].full_title(), COLOURS[class % COLOURS.len()]),
                ColourBy::Weight => (WEIGHT_BANDS[class].1.into(), WEIGHT_BANDS[class].2),
                ColourBy::Power => (Power::ALL[class].name().into(), COLOURS[class]),
            };
            LegendEntry { name, colour }
        };
        let of_lot = classes.iter().map(|class| used.partition_point(|other| other < class)).collect();
        Self { by, entries: used.iter().enumerate().map(entry).collect(), of_lot }
    }

    pub fn entry(&self, lot: usize) -> &LegendEntry {
        &self.entries[self.of_lot[lot]]
    }
}
