//! Counts, weights and centres.

use glam::DVec3;

use super::{DeckView, Inspection};
use crate::model::{Placement, Power, Unit};
use crate::wording::thousands;

/// The footprint of the RT43 reference car, which is one CEU.
const CEU_AREA: f64 = 4.125 * 1.55;

/// Sums over any set of units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub units: usize,
    pub tonnes: f64,
    /// Of the slots, so with the gaps.
    pub area: f64,
    pub ceu: f64,
    pub electric: usize,
    /// Units with no power type, any of which may be electric.
    pub of_unknown_power: usize,
    /// Units with no weight. Tonnes and centres leave them out.
    pub unweighed: usize,
    /// Weighed units whose lot gives no `vcg`, so that it is estimated.
    pub estimated: usize,
    /// In t·m, about the stern, the centreline and the keel.
    pub moment: DVec3,
    /// Weighed units with no height, or on a deck with no floor height.
    pub unlevelled: usize,
}

/// The cargo's centre of gravity, each unit's weight taken at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Centres {
    pub longitudinal: f64,
    pub transverse: f64,
    /// Above the keel.
    pub vertical: Option<f64>,
}

impl Tally {
    pub const VERTICAL_NOTE: &str =
        "Where a lot gives no vertical centre, it is estimated as 40% of its height above its deck.";

    pub fn of(inspection: &Inspection, units: impl IntoIterator<Item = Placement>) -> Self {
        units.into_iter().map(|placement| Self::of_unit(inspection.deck(placement.deck), &placement.unit)).sum()
    }

    pub fn of_unit(deck: DeckView, unit: &Unit) -> Self {
        let (lot, at) = (&deck.plan.lots[unit.lot], unit.pose.at);
        let tonnes = lot.weight.unwrap_or_default();
        let floor = deck.own().floor.map(|floor| floor + deck.site().lift_at(at));
        let level = floor.zip(lot.centre_height()).map(|(floor, height)| floor + height);
        Self {
            units: 1,
            tonnes,
            area: deck.profiles[unit.lot].slot_area,
            ceu: lot.length * lot.width / CEU_AREA,
            electric: usize::from(lot.power == Some(Power::Electric)),
            of_unknown_power: usize::from(lot.power.is_none()),
            unweighed: usize::from(lot.weight.is_none()),
            estimated: usize::from(lot.weight.is_some() && lot.vcg.is_none()),
            moment: at.extend(level.unwrap_or_default()) * tonnes,
            unlevelled: usize::from(level.is_none() && lot.weight.is_some()),
        }
    }

    pub fn centres(&self) -> Option<Centres> {
        (self.tonnes > 0.0).then(|| Centres {
            longitudinal: self.moment.x / self.tonnes,
            transverse: self.moment.y / self.tonnes,
            vertical: (self.unlevelled == 0).then_some(self.moment.z / self.tonnes),
        })
    }

    pub fn electric_text(&self) -> String {
        match self.of_unknown_power {
            0 => thousands(self.electric),
            all if all == self.units => "not given".into(),
            _ => format!("≥ {}", thousands(self.electric)),
        }
    }

    /// The tonnes, marked where units with no weight make them too few.
    pub fn weight_text(&self) -> String {
        if self.units > 0 && self.unweighed == self.units {
            return "no weight given".into();
        }
        format!("{}{}", if self.unweighed > 0 { "≥ " } else { "" }, crate::wording::tonnes(self.tonnes))
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.units += more.units;
        self.tonnes += more.tonnes;
        self.area += more.area;
        self.ceu += more.ceu;
        self.electric += more.electric;
        self.of_unknown_power += more.of_unknown_power;
        self.unweighed += more.unweighed;
        self.moment += more.moment;
        self.estimated += more.estimated;
        self.unlevelled += more.unlevelled;
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}
