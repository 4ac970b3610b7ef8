//! Finds the pairs of units that are within each other's gaps, for the rules to judge.

use super::{Body, DeckView};
use crate::geometry::{Bounds, TOLERANCE};

/// A unit in conflict with more than this many is in a heap, whose pairs are too many to list.
const HEAP: usize = 24;

/// Whether either unit is in the other's envelope.
#[inline(always)]
pub fn conflict(a: Body, b: Body) -> bool {
    a.sails_with(b) && (enters(a, b) || !is_mutual(a, b) && enters(b, a))
}

#[inline(always)]
pub(super) fn enters(own: Body, other: Body) -> bool {
    own.cargo_envelope().enters_unit(&other.footprint())
}

/// Like units that face the same way, with the same gap on opposite sides, enter each other alike.
pub(super) fn is_mutual(a: Body, b: Body) -> bool {
    let gaps = a.profile.clearances.cargo;
    std::ptr::eq(a.profile, b.profile)
        && a.frame.forward == b.frame.forward
        && (gaps.front, gaps.left) == (gaps.rear, gaps.right)
}

/// Units in conflict, by their indexes on the deck, the lower first.
pub(super) struct Pairs {
    pub listed: Vec<(usize, usize)>,
    pub some_left_off: bool,
}

/// The pairs that `units` are in. Unless both of each pair are among them, `margin` must be the deck's widest gap,
/// to reach the neighbours whose envelopes are larger than the unit's own.
pub(super) fn find(deck: DeckView, units: impl Iterator<Item = usize>, margin: f64) -> Pairs {
    let reach = |unit: usize| deck.body(unit).cargo_envelope().bounds().grown(margin - TOLERANCE / 2.0);
    let pair = |a: usize, b: usize| (a.min(b), a.max(b));

    let (mut listed, mut heaped) = (Vec::new(), Vec::new());
    // For each unit that has listed all of its pairs, how far it looked.
    let mut searched = vec![Bounds::EMPTY; deck.units.len()];
    for unit in units {
        let (start, body, own_reach, own_bounds) =
            (listed.len(), deck.body(unit), reach(unit), deck.index().bounds(unit));
        let is_heaped = deck.index().any_but(unit, own_reach, |other| {
            if !searched[other].meets(own_bounds) && conflict(body, deck.body(other)) {
                listed.push(pair(unit, other));
            }
            listed.len() - start > HEAP
        });
        if is_heaped {
            listed.truncate(start + 1);
            heaped.push(unit);
        } else {
            searched[unit] = own_reach;
        }
    }
    listed.sort_unstable();
    listed.dedup();
    // A trailer dropped on thirty cars is no heap: each car lists it.
    let is_left_off =
        |unit, other| listed.binary_search(&pair(unit, other)).is_err() && conflict(deck.body(unit), deck.body(other));
    let some_left_off =
        heaped.into_iter().any(|unit| deck.index().any_but(unit, reach(unit), |other| is_left_off(unit, other)));
    Pairs { listed, some_left_off }
}
