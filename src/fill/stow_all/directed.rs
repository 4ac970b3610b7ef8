//! Cargo that directions confine to a part of the ship.

use std::collections::HashSet;

use itertools::Itertools;

use super::StowOptions;
use super::consignment::Consignment;
use super::ground::ramps_to_quay;
use super::stower::Stower;
use crate::check::{Closure, Directed, Forbidden, Inspection, Profile, Rule};
use crate::geometry::Region;
use crate::model::{DeckIndex, Direction, UnitSet};

/// A deck of which a lot may use less than this share is not allotted to it with the others.
pub(super) const MOST_OF_A_DECK: f64 = 0.7;

/// A stand-in for one of some consignments that is bound only by the directions that bind them all.
pub(super) fn as_free_as_any(one: &Consignment, all: &[Consignment]) -> Consignment {
    let directed = all.iter().fold(one.slot.directed.clone(), |common, other| common.shared_with(&other.slot.directed));
    Consignment { slot: Profile { directed, ..one.slot.clone() }, ..one.clone() }
}

/// Sorts out the groups of consignments that have too few whole decks to go to, and so must have their holds and areas
/// before other cargo takes them. The last group is all the rest.
pub(super) fn confined_first(stower: &Stower, cargo: &[Consignment], decks: &[DeckIndex]) -> Vec<Vec<Consignment>> {
    let Some(free) = cargo.first().map(|first| as_free_as_any(first, cargo)) else { return Vec::new() };
    let is_confined = |bound_by: &[usize]| {
        let own = bound_by.iter().filter(|index| !free.slot.directed.bound_by.contains(index));
        let (mut in_whole_decks, mut has_parts) = (0.0, false);
        for deck in decks.iter().map(|&deck| stower.inspection.deck(deck)) {
            let closed = Region::union(own.clone().filter_map(|&index| deck.closures()[index].region(deck.own())));
            let (usable, open) = (deck.site().usable().area(), deck.site().usable().difference(&closed).area());
            if open >= MOST_OF_A_DECK * usable { in_whole_decks += open } else { has_parts |= open > 1.0 }
        }
        let alike = cargo.iter().filter(|other| other.slot.directed.bound_by == bound_by);
        has_parts && in_whole_decks < 2.0 * alike.map(Consignment::area).sum::<f64>()
    };
    let kinds = cargo.iter().map(|own| &own.slot.directed.bound_by).unique();
    let confined = kinds.filter(|&kind| *kind != free.slot.directed.bound_by && is_confined(kind)).collect_vec();
    let mut groups = vec![Vec::new(); confined.len() + 1];
    for own in cargo {
        let group = confined.iter().position(|&kind| *kind == own.slot.directed.bound_by);
        groups[group.unwrap_or(confined.len())].push(own.clone());
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// The first of the planner's own `directions` that keeps a consignment from a free place.
pub(super) fn in_the_way<'a>(
    stower: &Stower,
    cargo: &Consignment,
    decks: &[DeckIndex],
    directions: &'a [Direction],
) -> Option<&'a Direction> {
    let own = &cargo.slot.directed;
    let with = |is_kept: &dyn Fn(usize) -> bool| {
        let kept = |list: &[usize]| {
            list.iter().copied().filter(|&index| index >= directions.len() || is_kept(index)).collect()
        };
        let directed = Directed { bound_by: kept(&own.bound_by), shunned_by: kept(&own.shunned_by) };
        Consignment { slot: Profile { directed, ..cargo.slot.clone() }, ..cargo.clone() }
    };
    let unbound = with(&|_| false);
    let takes_a_place = |index: usize, deck: DeckIndex| {
        let barred = Forbidden::new(stower.inspection.deck(deck), &with(&|other| other == index).slot).barred;
        let closed = Region::union(
            barred.into_iter().filter(|barred| barred.rule == Rule::Direction).map(|barred| barred.region),
        );
        !closed.is_empty()
            && ramps_to_quay(&stower.inspection, &stower.ways, cargo.lot, deck).is_some()
            && stower.room(&unbound, deck).within(closed).has_a_place()
    };
    let mut given = own.all().filter(|&index| index < directions.len());
    given.find(|&index| decks.iter().any(|&deck| takes_a_place(index, deck))).map(|index| &directions[index])
}

/// The plan with the chosen lots' units back on the quay, but for those that are fixed, or wholly in the chosen places.
pub fn without_strays(start: &Inspection, options: &StowOptions) -> Inspection {
    let mut plan = start.plan().clone();
    let only = Direction { only: options.places.clone(), ..Direction::default() };
    let lots: HashSet<_> = options.lots.iter().collect();
    let mut strays = UnitSet::default();
    for deck in start.decks() {
        let elsewhere = Closure::new(&plan.ship, deck.own(), &only);
        let chosen = deck.units.iter().filter(|unit| !deck.is_fixed(unit) && lots.contains(&unit.lot));
        strays.extend(chosen.filter(|unit| elsewhere.is_entered_by(&start.body(unit).footprint())).map(|unit| unit.id));
    }
    plan.remove(&strays);
    start.follow(plan)
}
