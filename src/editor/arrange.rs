//! Where a block's units go when it is turned, mirrored, aligned, closed up or repeated.

use super::carry::{shifted, turned};
use super::contact::{contact_with_unit, first_contact};
use crate::check::Inspection;
use crate::geometry::{Bounds, Contact, Frame, Grid, Point, Pose, direction, point, turn_between};
use crate::model::{DeckIndex, Placement};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Aft,
    Forward,
    Port,
    Starboard,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// About the selection's centre.
    Turn(f64),
    TurnEach(f64),
    Face(f64),
    Reverse,
    Mirror,
    Align(Edge),
    CloseUp,
    Shift(Point),
    ToDeck(DeckIndex),
}

impl Arrangement {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Turn(_) | Self::TurnEach(_) | Self::Face(_) => "Turn",
            Self::Reverse => "Reverse",
            Self::Mirror => "Mirror",
            Self::Align(_) => "Align",
            Self::CloseUp => "Close up",
            Self::Shift(_) | Self::ToDeck(_) => "Move",
        }
    }

    /// `units` are all on one deck, and `rest` is the plan without them.
    pub(super) fn apply(self, rest: &Inspection, units: &[Placement]) -> Vec<Placement> {
        let each = |change: &dyn Fn(Pose) -> Pose| {
            units.iter().map(|placement| placement.at(change(placement.unit.pose))).collect()
        };
        match self {
            Self::Turn(angle) => turned(rest, units, angle),
            Self::TurnEach(angle) => each(&|pose| pose.turned(pose.at, angle)),
            Self::Face(heading) => each(&|pose| Pose { heading, ..pose }),
            Self::Reverse => each(&|pose| pose.turned(pose.at, 180.0)),
            Self::Mirror => each(&|pose| Pose::new(pose.at.x, -pose.at.y, -pose.heading)),
            Self::Shift(offset) => each(&|pose| pose.shifted(offset)),
            Self::ToDeck(deck) => units.iter().map(|&placement| Placement { deck, ..placement }).collect(),
            Self::Align(edge) => align(rest, units, edge),
            Self::CloseUp => {
                let axes = block_axes(units);
                close_up(rest, &close_up(rest, units, -axes.forward), -axes.forward.perp())
            }
        }
    }
}

fn align(rest: &Inspection, units: &[Placement], edge: Edge) -> Vec<Placement> {
    let all = rest.bounds_of(units);
    let offset = |own: Bounds| match edge {
        Edge::Aft => point(all.min.x - own.min.x, 0.0),
        Edge::Forward => point(all.max.x - own.max.x, 0.0),
        Edge::Port => point(0.0, all.max.y - own.max.y),
        Edge::Starboard => point(0.0, all.min.y - own.min.y),
    };
    units.iter().map(|placement| shifted(*placement, offset(rest.bounds_of([placement])))).collect()
}

/// The axes that a block's units stand square to, nearest to the ship's own.
fn block_axes(units: &[Placement]) -> Frame {
    Frame { origin: Point::ZERO, forward: direction(turn_between(0.0, units[0].unit.pose.heading % 360.0, 90.0)) }
}

/// The box round a unit's corners, along the axes of `frame`.
fn extent_in(frame: Frame, corners: [Point; 4]) -> Bounds {
    Bounds::of(corners.map(|corner| frame.to_local(corner)))
}

/// Each unit, foremost first, goes `way` until it is at its gap from something, or level with the foremost.
fn close_up(rest: &Inspection, units: &[Placement], way: Point) -> Vec<Placement> {
    let frame = Frame { origin: Point::ZERO, forward: way };
    let front = |placement: &Placement| extent_in(frame, rest.body(&placement.unit).footprint().corners()).max.x;
    let mut units = units.to_vec();
    units.sort_by(|a, b| front(b).total_cmp(&front(a)));
    let strip = |placement: &Placement| {
        let across = extent_in(frame, rest.body(&placement.unit).cargo_envelope().corners());
        Bounds { min: point(0.0, across.min.y), max: point(1.0, across.max.y) }
    };
    let (strips, foremost) = (Grid::new(units.iter().map(strip).collect()), front(&units[0]));
    for index in 1..units.len() {
        let (placement, body) = (units[index], rest.body(&units[index].unit));
        let motion = way * (foremost - front(&placement));
        let mut first = first_contact(rest.deck(placement.deck), body, motion).map(|(contact, _)| contact);
        strips.each(strips.bounds(index), |other| {
            let other_body = rest.body(&units[other].unit);
            if other < index && body.sails_with(other_body) {
                first = Contact::earlier(first, contact_with_unit(body, motion, other_body));
            }
        });
        units[index] = shifted(placement, motion * first.map_or(1.0, |contact| contact.share));
    }
    units
}

/// A grid of copies at the required gaps. The counts include the original; negative ones go aft or to starboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repeat {
    pub along: i32,
    pub across: i32,
}

impl Repeat {
    pub fn copies(self) -> usize {
        (self.along.unsigned_abs().max(1) as usize * self.across.unsigned_abs().max(1) as usize) - 1
    }

    /// `units` are all on one deck.
    pub(super) fn apply(self, inspection: &Inspection, units: &[Placement]) -> Vec<Placement> {
        let axes = block_axes(units);
        let bodies = || units.iter().map(|placement| inspection.body(&placement.unit));
        let footprints = Bounds::around(bodies().map(|body| extent_in(axes, body.footprint().corners())));
        let envelopes = Bounds::around(bodies().map(|body| extent_in(axes, body.cargo_envelope().corners())));
        let pitch = (envelopes.max - footprints.min).max(footprints.max - envelopes.min);
        let steps = |count: i32| (0..count.abs().max(1)).map(move |step| f64::from(step * count.signum()));
        let offsets = itertools::iproduct!(steps(self.along), steps(self.across)).skip(1);
        let offsets = offsets.map(|(along, across)| axes.to_deck(point(along, across) * pitch));
        offsets.flat_map(|offset| units.iter().map(move |&placement| shifted(placement, offset))).collect()
    }
}
