//! How far a shape can travel before it touches something.

use super::{Placed, Point, Segment, Solid, TOLERANCE};

/// An edge that would be entered by no more than this is grazed, not hit: rounding leaves units that far off true.
const GRAZE: f64 = 0.001;

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The share of the motion that is free, from 0 to 1.
    pub share: f64,
    /// Points away from what is hit.
    pub normal: Point,
    pub edge: Segment,
}

impl Contact {
    pub fn earlier(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by(|a, b| a.share.total_cmp(&b.share))
    }
}

impl Placed<'_> {
    /// The first edge of `solid` that it hits on the way. Edges that it is already into are passed over,
    /// so that a unit can be taken out of a bad place.
    pub fn sweep(&self, motion: Point, solid: &impl Solid) -> Option<Contact> {
        let swept = self.bounds().join(self.bounds().shifted(motion));
        let local_motion = self.frame.vector_to_local(motion);
        let mut first = None;
        solid.each_edge(swept, |edge| {
            if !edge.bounds().meets(swept) {
                return;
            }
            let local_edge = self.frame.segment_to_local(edge);
            self.shape.each_piece(|piece| {
                let hit = sweep_piece(piece, local_motion, local_edge);
                let hit = hit.map(|(share, normal)| Contact { share, normal: self.frame.forward.rotate(normal), edge });
                first = Contact::earlier(first, hit);
            });
        });
        first
    }
}

/// Separating axes over time: the two meet while their shadows overlap on every axis. A piece has up to four sides.
fn sweep_piece(piece: &[Point], motion: Point, edge: Segment) -> Option<(f64, Point)> {
    // For each axis, turned along the motion: the speed, and the travel at which the shadows meet and part.
    let mut shadows = [(Point::ZERO, 0.0, f64::NEG_INFINITY, f64::INFINITY); 5];
    for (shadow, side) in shadows.iter_mut().zip(Segment::around(piece).chain([edge])) {
        let Some(axis) = side.vector().perp().try_normalize() else { continue };
        let axis = if axis.dot(motion) < 0.0 { -axis } else { axis };
        let span = |points: &[Point]| {
            points.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), p| {
                (low.min(axis.dot(*p)), high.max(axis.dot(*p)))
            })
        };
        let ((own_low, own_high), (low, high)) = (span(piece), span(&[edge.from, edge.to]));
        *shadow = (axis, axis.dot(motion), low - own_high, high - own_low);
    }
    let depth_now = shadows.iter().map(|&(_, _, meet, part)| part.min(-meet)).fold(f64::INFINITY, f64::min);
    if depth_now > TOLERANCE {
        return None;
    }

    let slack = GRAZE.max(depth_now + 1e-7);
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    let mut touch = (f64::NEG_INFINITY, Point::ZERO);
    for (axis, speed, meet, part) in shadows {
        if speed > 1e-12 {
            enters = enters.max((meet + slack) / speed);
            leaves = leaves.min((part - slack) / speed);
            if meet / speed > touch.0 {
                touch = (meet / speed, -axis);
            }
        } else if meet + slack >= 0.0 || part - slack <= 0.0 {
            return None;
        }
    }
    (enters < leaves).then_some((touch.0.max(0.0), touch.1))
}
