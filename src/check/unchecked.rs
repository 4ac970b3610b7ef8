//! The rules that lack a figure. They are never shown as passed.

use itertools::Itertools;

use super::Rule;
use crate::model::{DeckIndex, LotIndex, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotChecked {
    pub rule: Rule,
    pub missing: Missing,
}

/// A fact, and what lacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Missing {
    OfLot(LotIndex, Fact),
    OfDeck(DeckIndex, Fact),
    /// By its place in the ship's list.
    OfRamp(usize, Fact),
    OfShip(Fact),
    OfVoyage(Fact),
}

/// Something that a rule needs to be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fact {
    Ramps,
    Weight,
    WeightForRamps,
    Ports,
    Height,
    HeightForRamps,
    AxleLoad,
    LoadLimit,
    ClearHeight,
    AxleLoadLimit,
    Mouth,
    HeightLimit,
    WeightLimit,
    StabilityTables,
    Floor,
    Segregation,
}

impl Fact {
    fn name(self) -> &'static str {
        match self {
            Self::Ramps => "ramps",
            Self::Weight => "weight",
            Self::WeightForRamps => "weight to hold against the ramps",
            Self::Ports => "ports",
            Self::Height => "height",
            Self::HeightForRamps => "height to hold against the ramps",
            Self::AxleLoad => "axle load",
            Self::LoadLimit => "load limit",
            Self::ClearHeight => "clear height",
            Self::AxleLoadLimit => "axle load limit",
            Self::Mouth => "mouth",
            Self::HeightLimit => "height limit",
            Self::WeightLimit => "weight limit",
            Self::StabilityTables => "stability tables",
            Self::Floor => "floor height",
            Self::Segregation => "check against the other dangerous goods aboard",
        }
    }
}

impl Missing {
    fn fact(self) -> Fact {
        let (Self::OfLot(_, fact)
        | Self::OfDeck(_, fact)
        | Self::OfRamp(_, fact)
        | Self::OfShip(fact)
        | Self::OfVoyage(fact)) = self;
        fact
    }

    /// The noun for what lacks the fact, and its id.
    fn owner(self, plan: &Plan) -> (&'static str, &str) {
        match self {
            Self::OfLot(lot, _) => ("lot", &plan.lots[lot].id),
            Self::OfDeck(deck, _) => ("deck", &plan.ship.decks[deck].id),
            Self::OfRamp(ramp, _) => ("ramp", &plan.ship.ramps[ramp].id),
            Self::OfShip(_) => ("the", "ship"),
            Self::OfVoyage(_) => ("the", "voyage"),
        }
    }
}

impl NotChecked {
    /// "lot A has no weight".
    pub fn reason(self, plan: &Plan) -> String {
        Self::summary(&[self], plan)
    }

    /// "lots A, B, C and 14 more have no weight; deck 2 has no load limit".
    pub fn summary(all: &[Self], plan: &Plan) -> String {
        const NAMED: usize = 3;
        let all = all.iter().map(|each| each.missing).sorted_by_key(|missing| missing.fact()).collect_vec();
        let line = |alike: &[Missing]| {
            let (noun, _) = alike[0].owner(plan);
            let fact = alike[0].fact().name();
            let ids = alike.iter().take(NAMED).map(|missing| missing.owner(plan).1).join(", ");
            match alike.len() {
                1 => format!("{noun} {ids} has no {fact}"),
                2..=NAMED => format!("{noun}s {ids} have no {fact}"),
                count => format!("{noun}s {ids} and {} more have no {fact}", count - NAMED),
            }
        };
        all.chunk_by(|a, b| a.fact() == b.fact()).map(line).join("; ")
    }
}
