use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::check::{DeckView, Inspection, Tally};
use crate::model::{DeckIndex, Leg, Legs, Lot, LotIndex, PerDeck, PerLot, Placement, Plan};
use crate::wording::counted;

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
            *groups.entry(key).or_default() += Tally::of_unit(inspection.deck(placement.deck), &placement.unit);
        }
    }
    groups
}

/// One tally for each of the ship's decks, as it is on a leg, or with `None` when that deck is fullest.
pub fn by_deck(inspection: &Inspection, leg: Option<Leg>) -> PerDeck<Tally> {
    inspection.decks().map(|deck| deck.aboard(leg.unwrap_or_else(|| fullest_leg_of(deck)))).collect()
}

/// The first of those on which cargo takes the most area.
fn fullest(plan: &Plan, tally: impl Fn(Leg) -> Tally) -> Leg {
    let legs = plan.all_legs().iter().map(|leg| (tally(leg).area.round() as u64, Reverse(leg)));
    legs.max().map_or(Leg::FIRST, |(_, Reverse(leg))| leg)
}

pub fn fullest_leg(inspection: &Inspection) -> Leg {
    fullest(inspection.plan(), |leg| inspection.aboard(leg))
}

pub fn fullest_leg_of(deck: DeckView) -> Leg {
    fullest(deck.plan, |leg| deck.aboard(leg))
}

/// The part of one deck that lies in one hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeckHold<'a> {
    pub deck: DeckIndex,
    /// The hold's id. `None` is outside any hold.
    pub hold: Option<&'a str>,
}

/// Of the lots that are `wanted`. A unit is in the hold that its centre is in.
pub fn by_hold(
    inspection: &Inspection,
    leg: Option<Leg>,
    wanted: impl Fn(&Lot) -> bool,
) -> BTreeMap<DeckHold<'_>, Tally> {
    let hold = |x| inspection.plan().ship.hold_at(x).map(|hold| hold.id.as_str());
    grouped(inspection, leg, |Placement { deck, unit }, lot| {
        wanted(lot).then(|| DeckHold { deck, hold: hold(unit.pose.at.x) })
    })
}

/// By the ports between which the units are aboard.
pub fn load_by_discharge(inspection: &Inspection, leg: Option<Leg>) -> BTreeMap<Legs, Tally> {
    grouped(inspection, leg, |placement, _| Some(inspection.profiles()[placement.unit.lot].legs))
}

/// Booked + extra = placed + shut out + left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LotTotal {
    pub booked: Option<usize>,
    /// How many belong aboard: those that were loaded, or else those that are booked. Of a lot that has sailed with
    /// no loaded figure, those that are placed.
    pub due: Option<usize>,
    pub placed: usize,
    pub has_sailed: bool,
}

impl LotTotal {
    /// Due, but with no place yet.
    pub fn left(self) -> usize {
        self.due.map_or(0, |due| due.saturating_sub(self.placed))
    }

    /// Those that are left, if a fill may place them.
    pub fn waiting(self) -> usize {
        if self.has_sailed { 0 } else { self.left() }
    }

    pub fn shut_out(self) -> usize {
        self.booked.zip(self.due).map_or(0, |(booked, due)| booked.saturating_sub(due))
    }

    /// Placed, but not due.
    pub fn surplus(self) -> usize {
        self.due.map_or(0, |due| self.placed.saturating_sub(due))
    }

    /// Placed or to be placed, and not among the booked units that are due.
    pub fn extra(self) -> usize {
        self.placed + self.shut_out() + self.left() - self.booked.unwrap_or(0)
    }
}

/// "102 booked units of 3 lots are not placed", and what else keeps the places from agreeing with the figures.
pub fn unplaced_text(plan: &Plan) -> Option<String> {
    let totals = lot_totals(plan);
    let say = |part: &dyn Fn(LotIndex) -> usize, noun: &str, what: &str| {
        let (units, lots) = (totals.keys().map(part).sum(), totals.keys().filter(|&lot| part(lot) > 0).count());
        let verb = if units == 1 { "is" } else { "are" };
        (units > 0).then(|| format!("{} of {} {verb} {what}", counted(units, noun), counted(lots, "lot")))
    };
    // What is rolled to a later port is booked again, and accounted for there.
    let booked: HashMap<_, _> = plan.lots.iter().map(|lot| (&lot.id, lot.count.unwrap_or(0) as usize)).collect();
    let not_rolled =
        |lot: LotIndex| totals[lot].shut_out().saturating_sub(*booked.get(&plan.lots[lot].rolled_id()).unwrap_or(&0));
    let parts = [
        say(&|lot| totals[lot].left(), "booked unit", "not placed"),
        say(&not_rolled, "unit", "shut out"),
        say(
            &|lot| if totals[lot].has_sailed { totals[lot].surplus() } else { 0 },
            "unit",
            "placed but not loaded; mend the stow",
        ),
    ];
    parts.into_iter().flatten().reduce(|first, next| format!("{first}. {next}"))
}

pub fn lot_totals(plan: &Plan) -> PerLot<LotTotal> {
    let total = |(lot, placed): (&Lot, usize)| {
        let (booked, has_sailed) = (lot.count.map(|count| count as usize), plan.is_record(lot));
        let due = lot.loaded.map(|loaded| loaded as usize).or(if has_sailed { Some(placed) } else { booked });
        LotTotal { booked, due, placed, has_sailed }
    };
    plan.lots.iter().zip(plan.placed()).map(total).collect()
}
