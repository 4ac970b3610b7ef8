//! The figures of a `clearance` finding.

use crate::geometry::{Gaps, Placed, Point, Region, Segment, Side, Solid, TOLERANCE};

/// The room found on one side of a unit, beside the room wanted there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub actual: f64,
    pub required: f64,
    pub side: Side,
}

impl Gap {
    pub fn shortfall(self) -> f64 {
        self.required - self.actual
    }
}

/// The tightest gap between a footprint and `intruder`, which is the part of something else in its envelope.
///
/// Were all four gaps shrunk in step until the envelope just touched the intruder, it would touch on some side.
/// That side is reported, with what is left of its gap.
pub fn measure_gap(footprint: &Placed, gaps: Gaps, intruder: &Region) -> Gap {
    let per_metre = Side::ALL.map(|side| side.outward() / gaps.on(side).max(TOLERANCE));
    let share_of_gap = |offset: Point| per_metre.map(|scale| scale.dot(offset));
    let mut tightest = (f64::INFINITY, Point::ZERO);
    let mut consider = |offsets: Segment| {
        if !offsets.bounds().meets(gaps.brush().grown(TOLERANCE)) {
            return;
        }
        // The share is least at an end, on an axis, or where two sides' shares are equal.
        let [front, rear, left, right] = per_metre;
        let turns = [Point::X, Point::Y, front - left, front - right, rear - left, rear - right];
        let turns = turns.map(|normal| -normal.dot(offsets.from) / normal.dot(offsets.vector()));
        for along in turns.into_iter().filter(|along| (0.0..1.0).contains(along)).chain([0.0, 1.0]) {
            let offset = offsets.at(along);
            // Between parallel faces every point ties; the one straight across tells the side.
            let share = share_of_gap(offset).into_iter().fold(0.0, f64::max) + 1e-3 * offset.abs().element_sum();
            if share < tightest.0 {
                tightest = (share, offset);
            }
        }
    };
    let mut own_edges = Vec::new();
    footprint.each_edge(intruder.bounds().grown(1.5 * gaps.widest()), |edge| {
        own_edges.push(footprint.frame.segment_to_local(edge))
    });
    for far in intruder.edges().map(|edge| footprint.frame.segment_to_local(edge)) {
        let near = far.bounds().grown(gaps.widest() + TOLERANCE);
        for own in own_edges.iter().filter(|own| own.bounds().meets(near)) {
            // It may be in by as much as the tolerance, which is no gap, and not one on the far side.
            if far.crosses(*own) {
                consider(Segment::new(Point::ZERO, Point::ZERO));
            }
            consider(far.map(|p| p - own.from));
            consider(own.map(|p| far.from - p));
        }
    }

    // Where the two touch, the offset is nothing, and the side is the one on which the intruder lies.
    let (bounds, offset) = (footprint.shape.bounds(), tightest.1);
    let beyond = || {
        let middle = footprint.frame.to_local(intruder.centroid().unwrap_or(footprint.frame.origin)) - bounds.centre();
        Side::ALL.map(|side| side.outward().dot(middle) - side.outward().abs().dot(bounds.size()) / 2.0)
    };
    let shares = if offset.length() > 1e-5 { share_of_gap(offset) } else { beyond() };
    let wanted = Side::ALL.into_iter().filter(|&side| gaps.on(side) > 0.0);
    let side = wanted.max_by(|&a, &b| shares[a as usize].total_cmp(&shares[b as usize])).unwrap_or(Side::Front);
    Gap { actual: side.outward().dot(offset).max(0.0), required: gaps.on(side), side }
}
