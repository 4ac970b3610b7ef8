//! Where on a deck a kind of cargo could be stowed, and why it could not be at all.

use itertools::Itertools;

use super::consignment::Consignment;
use super::stower::Stower;
use crate::check::way::{Stop, Ways, calls_of};
use crate::check::{DeckView, Forbidden, Inspection, Profile};
use crate::fill::{FillOptions, NoRoom, Room};
use crate::geometry::Region;
use crate::model::{DeckIndex, LotIndex, Placement};

/// What the rules of height, load and zones leave of a deck.
pub(super) fn bearing_ground(deck: DeckView, slot: &Profile) -> Region {
    deck.site().usable().difference(&Forbidden::new(deck, slot).barred_region())
}

/// The parts of the bearing ground that no step or stowed panel parts from a landing.
pub(super) fn reached_ground(deck: DeckView, slot: &Profile) -> Region {
    let (site, forbidden) = (deck.site(), Forbidden::new(deck, slot));
    let bearing = site.usable().difference(&forbidden.barred_region());
    if deck.plan.ship.ramps.is_empty() || deck.own().panels.is_empty() {
        return bearing;
    }
    let closed = forbidden.barred.into_iter().filter(|barred| !barred.is_drivable).map(|barred| barred.region);
    let steps = site
        .platforms
        .iter()
        .map(|platform| platform.ground.region())
        .map(|raised| raised.offset(0.1, 0.05).difference(raised));
    let drivable = site.open().region().difference(&Region::union(closed.chain(steps)));
    let landings = Region::union(deck.plan.ship.landings(&deck.own().id).map(|(_, landing, _)| landing.region()));
    bearing.intersection(&Region::side_by_side(
        drivable.pieces().filter(|piece| piece.intersection(&landings).area() > 1.0),
    ))
}

/// How many ramps lie between a deck and the quay for a lot. 0 on a ship that has none.
pub(super) fn ramps_to_quay(inspection: &Inspection, ways: &Ways, lot: LotIndex, deck: DeckIndex) -> Option<usize> {
    if calls_of(inspection, lot).is_empty() { Some(0) } else { ways.at(inspection, None).ramps_to_quay(lot, deck) }
}

/// What keeps a consignment off every one of some decks, were there no other cargo. `None` if nothing does.
pub(super) fn why_never(empty: &Inspection, ways: &Ways, cargo: &Consignment, decks: &[DeckIndex]) -> Option<NoRoom> {
    let (mut refusals, mut stop) = (Vec::new(), None::<Stop>);
    let ramps = |deck: DeckIndex| ramps_to_quay(empty, ways, cargo.lot, deck).unwrap_or(usize::MAX);
    let by_any_ramp = empty.doors().ramps_to_quay(|_| true);
    for deck in decks.iter().copied().sorted_by_key(|&deck| (ramps(deck), by_any_ramp[deck].unwrap_or(usize::MAX))) {
        let options = FillOptions { faces_aft: true, ..FillOptions::default() };
        match Room::new(empty.deck(deck), &cargo.slot).fill_or_say_why(options) {
            Err(refusal) => refusals.push(refusal),
            Ok(_) if calls_of(empty, cargo.lot).is_empty() => return None,
            Ok(poses) => {
                let spread = poses.iter().step_by(poses.len().div_ceil(6));
                let units = spread.map(|&pose| Placement::new(deck, cargo.lot, pose).unit).collect_vec();
                let call = ways.at(empty, None);
                if call.easy_ways(deck, &units).iter().any(Option::is_some) {
                    return None;
                }
                stop = stop.or_else(|| Some(call.quick_stop(deck, units[units.len() / 2])));
            }
        }
    }
    // The deck that comes nearest to taking it says the most.
    let shortfall = |refusal: &NoRoom| match refusal {
        NoRoom::Full => 0.0,
        NoRoom::Barred { by: Some(by), .. } => *by,
        NoRoom::Closed => f64::INFINITY,
        _ => f64::MAX,
    };
    stop.map(NoRoom::Unreachable).or(refusals.into_iter().min_by(|a, b| shortfall(a).total_cmp(&shortfall(b))))
}

/// Why a consignment that the ship could take finds no more room in her.
pub(super) fn why_no_more(stower: &Stower, cargo: &Consignment, decks: &[DeckIndex]) -> NoRoom {
    let inspection = &stower.inspection;
    let mut reached = decks.iter().filter(|&&deck| ramps_to_quay(inspection, &stower.ways, cargo.lot, deck).is_some());
    if reached.any(|&deck| Room::new(inspection.deck(deck), &cargo.slot).has_a_place()) {
        NoRoom::NoWay
    } else {
        NoRoom::Full
    }
}
