//! What the colours of cargo mean.

use std::collections::HashMap;

use itertools::Itertools;

use crate::model::{CargoGroup, Facet, LikeCargo, Lot, LotIndex, PerLot, Plan, Port, Selector};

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
    Shipper,
    Kind,
    Imdg,
}

impl ColourBy {
    pub const ALL: [Self; 8] =
        [Self::Discharge, Self::Load, Self::Lot, Self::Weight, Self::Power, Self::Shipper, Self::Kind, Self::Imdg];

    pub fn name(self) -> &'static str {
        self.facet().map_or("Weight", Facet::name)
    }

    pub fn facet(self) -> Option<Facet> {
        match self {
            Self::Discharge => Some(Facet::Discharge),
            Self::Load => Some(Facet::Load),
            Self::Lot => Some(Facet::Lot),
            Self::Weight => None,
            Self::Power => Some(Facet::Power),
            Self::Shipper => Some(Facet::Shipper),
            Self::Kind => Some(Facet::Kind),
            Self::Imdg => Some(Facet::Imdg),
        }
    }

    /// By discharge port, as the trade does, unless no lot has one.
    pub fn usual(plan: &Plan) -> Self {
        if plan.lots.iter().any(|lot| lot.discharge.is_some()) { Self::Discharge } else { Self::Lot }
    }
}

/// What a legend entry stands for. It holds ids and not indexes, so it outlasts edits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// A port, a power type, a shipper or the like.
    Named(String),
    /// By the id of the first of its like lots.
    Cargo(String),
    WeightBand(usize),
    NotGiven,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub class: Class,
    pub name: String,
    pub colour: [u8; 3],
}

/// The colour of each lot, and what the colours mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    pub by: ColourBy,
    /// Only those that some lot has.
    pub entries: Vec<LegendEntry>,
    /// For each lot, its entry.
    pub of_lot: PerLot<usize>,
}

impl Legend {
    pub fn new(plan: &Plan, by: ColourBy) -> Self {
        let like = LikeCargo::new(plan);
        let values =
            by.facet().filter(|&facet| facet != Facet::Lot).map(|facet| facet.values(plan)).unwrap_or_default();
        let places: HashMap<_, _> = values.iter().map(|value| value.to_lowercase()).zip(0..).collect();
        // A lot's place in the list of groups, weight bands or values.
        let rank = |(index, lot): (LotIndex, &Lot)| match by {
            ColourBy::Lot => Some(like.group_of(index).0),
            ColourBy::Weight => lot.weight.and_then(|weight| WEIGHT_BANDS.iter().position(|band| weight <= band.0)),
            _ => places.get(&by.facet()?.of(lot)?.to_lowercase()).copied(),
        };
        let ranks: Vec<_> = plan.lots.iter_enumerated().map(|lot| rank(lot).unwrap_or(usize::MAX)).collect();
        let used: Vec<_> = ranks.iter().copied().sorted().dedup().collect();
        let entry = |(number, &rank): (usize, &usize)| {
            let (class, name, colour) = match by {
                _ if rank == usize::MAX => (Class::NotGiven, "Not given".into(), UNKNOWN),

                ColourBy::Lot => {
                    let first = &plan.lots[like.lots(CargoGroup(rank))[0]];
                    (Class::Cargo(first.id.clone()), like.title(plan, CargoGroup(rank)), COLOURS[rank % COLOURS.len()])
                }
                ColourBy::Weight => (Class::WeightBand(rank), WEIGHT_BANDS[rank].1.into(), WEIGHT_BANDS[rank].2),
                _ => {
                    let place = match by {
                        // Each power type keeps its colour from plan to plan.
                        ColourBy::Power => rank,
                        ColourBy::Load => colour_of_load_port(plan, values[rank], number),
                        _ => number,
                    };
                    let colour = COLOURS[place % COLOURS.len()];
                    (Class::Named(values[rank].into()), values[rank].into(), colour)
                }
            };
            LegendEntry { class, name, colour }
        };
        let of_lot = ranks.iter().map(|rank| used.partition_point(|other| other < rank)).collect();
        Self { by, entries: used.iter().enumerate().map(entry).collect(), of_lot }
    }

    pub fn entry(&self, lot: LotIndex) -> &LegendEntry {
        &self.entries[self.of_lot[lot]]
    }

    /// What chooses the lots of an entry, if anything can.
    pub fn selector(&self, plan: &Plan, entry: &LegendEntry) -> Option<Selector> {
        let facet = self.by.facet()?;
        let lots = plan.lots.iter_enumerated().filter(|&(lot, _)| self.entry(lot).class == entry.class);
        Some(Selector::of(facet, lots.filter_map(|(_, lot)| facet.of(lot)))).filter(|selector| !selector.takes_all())
    }
}

/// A port has one colour on all papers, so the `number`th load port takes none that a discharge port has.
fn colour_of_load_port(plan: &Plan, port: &str, number: usize) -> usize {
    let discharges = |port: &&Port| plan.lots.iter().any(|lot| lot.discharge.as_ref() == Some(&port.id));
    let discharge_ports = plan.ports.iter().filter(discharges).collect_vec();
    discharge_ports.iter().position(|own| own.id == port).unwrap_or(discharge_ports.len() + number)
}
