use std::collections::BTreeMap;

use crate::check::Inspection;
use crate::geometry::Point;
use crate::model::{DeckIndex, Leg, Legs, Lot, PerDeck, PerLot, Placement, Plan, Power};
use crate::wording::thousands;

/// The footprint of the RT43 reference car, which is one CEU.
const CEU_AREA: f64 = 4.125 * 1.55;
/// Bookings give no centre of gravity, so it is put at this share of a unit's height.
const CENTRE_SHARE_OF_HEIGHT: f64 = 0.4;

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
    moment: Point,
    vertical_moment: f64,
    /// Weighed units with no height, or on a deck with no floor height.
    unlevelled: usize,
}

/// The cargo's centre of gravity, each unit's weight taken at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Centres {
    pub longitudinal: f64,
    pub transverse: f64,
    /// Above the keel. Always an estimate.
    pub vertical: Option<f64>,
}

impl Tally {
    pub const VERTICAL_NOTE: &str = "The vertical centre is an estimate: 40% of each unit's height above its deck.";

    pub fn of(inspection: &Inspection, units: impl IntoIterator<Item = Placement>) -> Self {
        units.into_iter().map(|placement| Self::of_unit(inspection, placement)).sum()
    }

    fn of_unit(inspection: &Inspection, Placement { deck, unit }: Placement) -> Self {
        let (plan, at) = (inspection.plan(), unit.pose.at);
        let lot = &plan.lots[unit.lot];
        let tonnes = lot.weight.unwrap_or_default();
        let floor = plan.ship.decks[deck].floor.map(|floor| floor + inspection.deck(deck).site().lift_at(at));
        let level = floor.zip(lot.height).map(|(floor, height)| floor + CENTRE_SHARE_OF_HEIGHT * height);
        Self {
            units: 1,
            tonnes,
            area: inspection.profiles()[unit.lot].slot_area,
            ceu: lot.length * lot.width / CEU_AREA,
            electric: usize::from(lot.power == Some(Power::Electric)),
            of_unknown_power: usize::from(lot.power.is_none()),
            unweighed: usize::from(lot.weight.is_none()),
            moment: at * tonnes,
            vertical_moment: level.unwrap_or_default() * tonnes,
            unlevelled: usize::from(level.is_none() && lot.weight.is_some()),
        }
    }

    pub fn centres(&self) -> Option<Centres> {
        (self.tonnes > 0.0).then(|| Centres {
            longitudinal: self.moment.x / self.tonnes,
            transverse: self.moment.y / self.tonnes,
            vertical: (self.unlevelled == 0).then_some(self.vertical_moment / self.tonnes),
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
        self.vertical_moment += more.vertical_moment;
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

/// The units aboard on a leg, or with `None` every unit of the voyage.
fn aboard(inspection: &Inspection, leg: Option<Leg>) -> impl Iterator<Item = Placement> {
    let is_aboard = move |placement: &Placement| inspection.profiles()[placement.unit.lot].legs.show_on(leg);
    inspection.plan().units().filter(is_aboard)
}

fn grouped<K: Ord>(
    inspection: &Inspection,
    leg: Option<Leg>,
    key: impl Fn(Placement, &Lot) -> Option<K>,
) -> BTreeMap<K, Tally> {
    let mut groups = BTreeMap::<K, Tally>::new();
    for placement in aboard(inspection, leg) {
        if let Some(key) = key(placement, &inspection.plan().lots[placement.unit.lot]) {
            *groups.entry(key).or_default() += Tally::of_unit(inspection, placement);
        }
    }
    groups
}

/// One tally for each of the ship's decks.
pub fn by_deck(inspection: &Inspection, leg: Option<Leg>) -> PerDeck<Tally> {
    let mut decks = inspection.plan().ship.per_deck(Tally::default());
    aboard(inspection, leg).for_each(|placement| decks[placement.deck] += Tally::of_unit(inspection, placement));
    decks
}

/// The part of one deck that lies in one hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeckHold<'a> {
    pub deck: DeckIndex,
    /// The hold's id. `None` is outside any hold.
    pub hold: Option<&'a str>,
}

pub fn electric_by_hold(inspection: &Inspection, leg: Option<Leg>) -> BTreeMap<DeckHold<'_>, Tally> {
    let hold = |x| inspection.plan().ship.hold_at(x).map(|hold| hold.id.as_str());
    grouped(inspection, leg, |Placement { deck, unit }, lot| {
        (lot.power == Some(Power::Electric)).then(|| DeckHold { deck, hold: hold(unit.pose.at.x) })
    })
}

/// By the ports between which the units are aboard.
pub fn load_by_discharge(inspection: &Inspection, leg: Option<Leg>) -> BTreeMap<Legs, Tally> {
    grouped(inspection, leg, |placement, _| Some(inspection.profiles()[placement.unit.lot].legs))
}

/// Booked + extra = placed + left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LotTotal {
    pub booked: Option<usize>,
    pub placed: usize,
}

impl LotTotal {
    pub fn left(self) -> usize {
        self.booked.map_or(0, |booked| booked.saturating_sub(self.placed))
    }

    /// Placed, but not booked.
    pub fn extra(self) -> usize {
        self.placed.saturating_sub(self.booked.unwrap_or(0))
    }
}

pub fn lot_totals(plan: &Plan) -> PerLot<LotTotal> {
    let total = |(lot, placed): (&Lot, usize)| LotTotal { booked: lot.count.map(|count| count as usize), placed };
    plan.lots.iter().zip(plan.placed()).map(total).collect()
}
