//! Finds the pairs of units that are within each other's gaps, and has the rules judge them.

use itertools::Itertools;

use super::{Body, DeckView, Finding, Rule};
use crate::geometry::{Frame, Point, TOLERANCE};
use crate::model::{LotIndex, Unit};

/// A unit in conflict with more than this many is in a heap, whose pairs are too many to list.
const HEAP: usize = 24;
/// Fewer pairs than this take less time to measure than another thread takes to wake.
const MANY_PAIRS: usize = 128;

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
    // The units that have listed all of their pairs, as far as they reach.
    let mut has_searched = vec![false; deck.units.len()];
    for unit in units {
        let (start, body, own_bounds) = (listed.len(), deck.body(unit), deck.index().bounds(unit));
        let is_heaped = deck.index().any_but(unit, reach(unit), |other| {
            let is_known = has_searched[other] && reach(other).meets(own_bounds);
            if !is_known && conflict(body, deck.body(other)) {
                listed.push(pair(unit, other));
            }
            listed.len() - start > HEAP
        });
        if is_heaped {
            listed.truncate(start + 1);
            heaped.push(unit);
        } else {
            has_searched[unit] = true;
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

/// The findings of some pairs. In a block, most neighbours stand alike, and those are measured once.
pub(super) fn measure(deck: DeckView, pairs: &[(usize, usize)]) -> Vec<Finding> {
    let relations = pairs
        .iter()
        .map(|&(a, b)| (Relation::new(&deck.units[a], &deck.units[b]), a, b))
        .sorted_unstable()
        .collect_vec();
    let measure_alike = |alike: &&[(Relation, usize, usize)]| {
        let (relation, a, b) = alike[0];
        let at =
            |unit: usize, origin: Point| Body { frame: Frame { origin, ..deck.body(unit).frame }, ..deck.body(unit) };
        let (a, b) = (at(a, Point::ZERO), at(b, relation.offset()));
        let finding = Rule::all()
            .find_map(|rule| rule.judge().judge_pair(a, b))
            .expect("any pair is a clearance finding, if no other");
        std::iter::repeat_n(finding, alike.len())
    };
    let groups = relations.chunk_by(|a, b| a.0 == b.0).collect_vec();
    // The caller takes half, since it would otherwise sleep through the time that other threads take to wake.
    let (own, others) = groups.split_at(if groups.len() < MANY_PAIRS { groups.len() } else { groups.len() / 2 });
    let (mut first, mut second) = (Vec::new(), Vec::new());
    rayon::in_place_scope(|scope| {
        if !others.is_empty() {
            scope.spawn(|_| second.extend(others.iter().map(measure_alike)));
        }
        first.extend(own.iter().map(measure_alike));
    });
    let put_in_place = |(mut finding, &(_, a, b)): (Finding, &(Relation, usize, usize))| {
        finding.region.shift(deck.units[a].pose.at);
        Finding { units: vec![deck.units[a].id, deck.units[b].id], ..finding }
    };
    first.into_iter().chain(second).flatten().zip(&relations).map(put_in_place).collect()
}

/// How two units stand to each other, wherever on the deck that is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Relation {
    /// From the first to the second.
    nanometres: [i64; 2],
    lots: [LotIndex; 2],
    heading_bits: [u64; 2],
}

impl Relation {
    fn new(a: &Unit, b: &Unit) -> Self {
        Self {
            nanometres: (b.pose.at - a.pose.at).to_array().map(|metres| (metres * 1e9).round() as i64),
            lots: [a.lot, b.lot],
            heading_bits: [a, b].map(|unit| unit.pose.heading.to_bits()),
        }
    }

    fn offset(self) -> Point {
        Point::from(self.nanometres.map(|nanometres| nanometres as f64 / 1e9))
    }
}
