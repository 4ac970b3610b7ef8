//! What is to be stowed, and in what order.

use std::cell::LazyCell;

use itertools::Itertools;

use super::{Attempt, StowOptions, headroom};
use crate::check::route::{Mover, Roads, Traffic, ports_of};
use crate::check::{DeckView, Forbidden, Inspection, exceeds};
use crate::model::{Limit, Lot, LotIndex, PerDeck};
use crate::summary::lot_totals;

/// In tonnes. Above this it is plant or a truck, and no car.
const HEAVY: f64 = 3.5;
/// Plant and trucks stand so loosely that they take this many times their slots.
const HEAVY_SPREAD: f64 = 1.5;
/// Units above each of these weights, in tonnes, go before those below it, and so go lower.
const WEIGHT_CLASSES: [f64; 2] = [1.9, HEAVY];

/// A list with a line for each car gives each its own weight. Those within this factor are stowed together.
const WEIGHT_STEP: f64 = 1.1;

/// Lots that the rules cannot tell apart.
#[derive(Clone, Debug)]
pub(super) struct Consignment {
    /// Each lot, and how many of its units are waiting.
    pub lots: Vec<(LotIndex, usize)>,
    /// It has no count, so that whatever does not fit is not left behind.
    pub is_open_ended: bool,
}

impl Consignment {
    /// One that stands for all.
    pub fn lot(&self) -> LotIndex {
        self.lots[0].0
    }

    pub fn waiting(&self) -> usize {
        self.lots.iter().map(|&(_, waiting)| waiting).sum()
    }

    /// Of the slots of the units that are waiting.
    pub fn area(&self, inspection: &Inspection) -> f64 {
        self.waiting() as f64 * inspection.profiles()[self.lot()].slot_area
    }

    pub fn is_heavy(&self, inspection: &Inspection) -> bool {
        inspection.plan().lots[self.lot()].weight.is_some_and(|weight| weight > HEAVY)
    }

    /// The lots of the next so many units.
    pub fn take(&mut self, count: usize) -> Vec<LotIndex> {
        let mut taken = Vec::with_capacity(count);
        for (lot, waiting) in &mut self.lots {
            let some = (*waiting).min(count - taken.len());
            taken.extend(std::iter::repeat_n(*lot, some));
            *waiting -= some;
        }
        taken
    }
}

/// The area of each deck that can take a vehicle and that it can reach, were the ship empty.
pub fn bearing_areas(inspection: &Inspection, roads: &Roads, lot: LotIndex) -> PerDeck<f64> {
    let (profile, mover) = (&inspection.profiles()[lot], Mover::of(inspection, lot));
    let networks =
        [mover.rough(), mover].map(|mover| LazyCell::new(move || roads.network(inspection, mover, Traffic::default())));
    let is_reached = |deck| {
        ports_of(inspection, lot).next().is_none()
            || networks.iter().any(|network| !network.reached_on(deck).is_empty())
    };
    let area = |deck: DeckView| {
        let area = deck.site().usable().difference(&Forbidden::new(deck, profile).barred_region()).area();
        if area > 0.0 && is_reached(deck.deck) { area } else { 0.0 }
    };
    inspection.decks().map(area).collect()
}

/// The cargo that competes with one consignment for its places: all that sails with it and has no more choice.
/// `bearing` is each one's area of the ship.
pub(super) fn rivals<'a>(
    inspection: &Inspection,
    all: &'a [Consignment],
    bearing: &[f64],
    own: usize,
) -> Vec<&'a Consignment> {
    let legs = |cargo: &Consignment| inspection.profiles()[cargo.lot()].legs;
    let competes = |(other, area): &(&Consignment, &f64)| {
        !other.is_open_ended && other.waiting() > 0 && **area <= bearing[own] + 1.0 && legs(other).meet(legs(&all[own]))
    };
    all.iter().zip(bearing).filter(competes).map(|(other, _)| other).collect()
}

/// Whether the places that can take a consignment are too few for it and its rivals.
pub(super) fn is_cramped(inspection: &Inspection, all: &[Consignment], bearing: &[f64], own: usize) -> bool {
    let needed =
        |cargo: &Consignment| cargo.area(inspection) * if cargo.is_heavy(inspection) { HEAVY_SPREAD } else { 1.0 };
    rivals(inspection, all, bearing, own).into_iter().map(needed).sum::<f64>() > bearing[own]
}

/// Of the decks and the ramps. Like vehicles that exceed as many are barred from the same places.
fn weight_limits_exceeded(inspection: &Inspection, lot: LotIndex) -> usize {
    let (plan, deck_load) = (inspection.plan(), inspection.profiles()[lot].deck_load);
    let of_decks = inspection.decks().flat_map(|deck| deck.site().load.figures()).map(|limit| (deck_load, limit));
    let of_ramps = plan.ship.ramps.iter().filter_map(|ramp| Some((plan.lots[lot].weight, ramp.max_weight?)));
    of_decks.chain(of_ramps).filter(|&(own, limit)| own.is_some_and(|own| exceeds(own, limit))).count()
}

/// In the order to stow them.
pub(super) fn consignments(
    inspection: &Inspection,
    roads: &Roads,
    options: &StowOptions,
    attempt: &Attempt,
) -> Vec<Consignment> {
    let (plan, totals) = (inspection.plan(), lot_totals(inspection.plan()));
    let chosen = if options.lots.is_empty() {
        plan.lots.keys().collect()
    } else {
        options.lots.iter().copied().unique().collect_vec()
    };
    let waiting = |lot: LotIndex| match totals[lot].booked {
        None if !options.lots.is_empty() => Limit::UNITS.most,
        _ => totals[lot].left(),
    };
    let kind = |&lot: &LotIndex| {
        let own = &plan.lots[lot];
        let weight =
            own.weight.map(|weight| if own.count == Some(1) { weight.log(WEIGHT_STEP).ceil() } else { weight });
        let count = own.count.map(|count| u32::from(count == 1));
        let lot_like = Lot { id: String::new(), name: None, count, weight, ..own.clone() };
        (format!("{lot_like:?}"), weight_limits_exceeded(inspection, lot))
    };
    let groups = chosen.into_iter().filter(|&lot| waiting(lot) > 0).into_group_map_by(kind).into_values().sorted();
    let all = groups.map(|lots| Consignment {
        is_open_ended: totals[lots[0]].booked.is_none(),
        lots: lots.into_iter().map(|lot| (lot, waiting(lot))).collect(),
    });
    let all = all.collect_vec();
    let bearing =
        all.iter().map(|cargo| bearing_areas(inspection, roads, cargo.lot()).iter().sum::<f64>()).collect_vec();

    let mut random = fastrand::Rng::with_seed(options.seed.wrapping_add(attempt.number.wrapping_mul(0x9e37_79b9)));
    let whole: f64 = inspection.decks().map(|deck| deck.site().usable().area()).sum();
    let order = |&index: &usize| {
        let consignment = &all[index];
        let (lot, profile) = (&plan.lots[consignment.lot()], &inspection.profiles()[consignment.lot()]);
        // In twelfths of the ship, so that a duct here or there does not reorder the cargo.
        let choice = (12.0 * bearing[index] / whole.max(1.0)).round() as i64;
        let weight_class =
            WEIGHT_CLASSES.iter().filter(|&&class| lot.weight.is_some_and(|weight| weight > class)).count() as i64;
        let stay = (profile.legs.last.0 - profile.legs.first.0) as i64;
        let is_shuffled = attempt.number.is_multiple_of(2) && attempt.number > 0;
        let (weight_class, shuffle) =
            if is_shuffled { (weight_class / 2, random.i64(0..3)) } else { (weight_class, 0) };
        let choice = choice - attempt.misses.iter().filter(|&&lot| lot == consignment.lot()).count() as i64;
        // What needs panels stowed goes first, while they are empty; and of that the widest, while there are wide ways.
        let homeless_width = if is_cramped(inspection, &all, &bearing, index)
            && !headroom::hosts(inspection, consignment.lot()).is_empty()
        {
            (10.0 * lot.width).ceil() as i64
        } else {
            0
        };
        // Among plant and trucks the largest go first, since small ones fit what they leave; among cars, the heaviest.
        let bulk = if weight_class > 1 { profile.slot_area } else { profile.deck_load.unwrap_or_default() };
        (
            consignment.is_open_ended,
            choice,
            -homeless_width,
            -weight_class,
            shuffle - stay,
            profile.legs,
            (-1000.0 * bulk) as i64,
            random.u32(..),
        )
    };
    (0..all.len()).sorted_by_cached_key(order).map(|index| all[index].clone()).collect()
}
