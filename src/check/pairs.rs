//! The rules between two units: `overlap` and `clearance`.

use super::{Body, DeckView, Figures, Finding, measure_gap};
use crate::geometry::{Bounds, Ground, Outside, Placed, Solid, TOLERANCE};
use crate::model::Rule;

/// A unit in conflict with more than this many is in a heap, whose pairs are too many to list.
const HEAP: usize = 24;

/// Whether either unit is in the other's envelope.
#[inline]
pub fn conflict(a: Body, b: Body) -> bool {
    a.sails_with(b) && (enters(a, b) || !is_mutual(a, b) && enters(b, a))
}

#[inline(always)]
fn enters(own: Body, other: Body) -> bool {
    own.cargo_envelope().enters_unit(&other.footprint())
}

/// Like units that face the same way, with the same gap on opposite sides, enter each other alike.
fn is_mutual(a: Body, b: Body) -> bool {
    let gaps = a.vehicle.clearances.cargo;
    std::ptr::eq(a.vehicle, b.vehicle)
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

pub(super) fn measure(a: Body, b: Body) -> Finding {
    let (one, other) = (a.footprint(), b.footprint());
    if one.enters_unit(&other) { overlap(&one, &other) } else { too_near(a, b) }
}

fn overlap(a: &Placed, b: &Placed) -> Finding {
    let region = b.clip(&a.region());
    let area = region.area();
    let lies_in = |inner: &Placed, outer: &Placed| {
        area > 0.5 * inner.shape.area() && !inner.enters(&Outside(&Ground::new(outer.region())))
    };
    let contained = lies_in(a, b) || lies_in(b, a);
    let both_rectangles = a.shape.is_rectangle() && b.shape.is_rectangle();
    let depth = if both_rectangles { a.rectangles_overlap_by(b) } else { a.depth_in(b, &region) };
    Finding::of_ground(Rule::Overlap, region, depth, contained)
}

fn too_near(a: Body, b: Body) -> Finding {
    let measure_from = |own: Body, other: Body| {
        let region = other.footprint().clip(&own.cargo_envelope().region());
        (measure_gap(&own.footprint(), own.vehicle.clearances.cargo, &region), region)
    };
    let (gap, region) = match (enters(a, b), !is_mutual(a, b) && enters(b, a)) {
        (true, true) => {
            let (from_a, from_b) = (measure_from(a, b), measure_from(b, a));
            if from_b.0.shortfall() > from_a.0.shortfall() + 1e-5 { from_b } else { from_a }
        }
        (true, false) => measure_from(a, b),
        (false, _) => measure_from(b, a),
    };
    Finding { region, ..Finding::new(Rule::Clearance, Figures::Gap(gap)) }
}
