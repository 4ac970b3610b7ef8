//! Snapping: to the required gap, in line with a row, and parallel to the hull.

use itertools::{Itertools, iproduct};

use super::contact::{Target, first_contact};
use crate::check::{Body, DeckView, Inspection};
use crate::geometry::{Bounds, Point, Pose, Segment, Solid, heading_of, turn_between};
use crate::model::{DeckIndex, Placement};

/// A unit dragged up to the hull turns parallel to it, if it is within this many degrees already.
const HULL_ANGLE: f64 = 12.0;
/// A turn by the handle clicks into place from this many degrees away.
const TURN_ANGLE: f64 = 2.0;

/// A line that shows what was snapped to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    pub deck: DeckIndex,
    pub line: Segment,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Snap {
    pub offset: Point,
    /// Only a single unit is turned.
    pub turn: f64,
    pub guides: Vec<Guide>,
}

#[derive(Clone, Copy)]
struct Candidate {
    offset: Point,
    target: Target,
    line: Segment,
    /// The least wins.
    pull: f64,
}

/// Snaps `units` as one, along the axes of the `anchor`, which is the one under the pointer.
/// `along` is the one direction in which they may move, if the axis is locked.
pub(super) fn snap(
    rest: &Inspection,
    units: &[Placement],
    anchor: Placement,
    reach: f64,
    along: Option<Point>,
) -> Snap {
    let deck = rest.deck(anchor.deck);
    let body = |placement: &Placement| rest.body(&placement.unit);
    if units.len() == 1
        && along.is_none()
        && let Some(turn) = turn_to_hull(deck, body(&anchor), anchor.unit.pose, reach, HULL_ANGLE)
    {
        let turned = body(&anchor).profile.at(anchor.unit.pose.turned(anchor.unit.pose.at, turn).rounded());
        if let Some((snap, targets)) = snap_bodies(deck, &[turned], turned, reach, None)
            && targets.contains(&Target::DeckEdge)
        {
            return Snap { turn, ..snap };
        }
    }
    let bodies: Vec<_> = units.iter().filter(|placement| placement.deck == anchor.deck).map(body).collect();
    snap_bodies(deck, &bodies, body(&anchor), reach, along).map(|(snap, _)| snap).unwrap_or_default()
}

fn snap_bodies(
    deck: DeckView,
    bodies: &[Body],
    anchor: Body,
    reach: f64,
    along: Option<Point>,
) -> Option<(Snap, Vec<Target>)> {
    let candidates = |axis: Point| {
        let mut all = Vec::new();
        if along.is_none_or(|along| along.perp_dot(axis).abs() < 1e-9) {
            all.extend([axis, -axis].into_iter().filter_map(|way| to_gap(deck, bodies, way, reach)));
            all.extend(in_line(deck, anchor, axis, reach));
        }
        all.sort_by(|a: &Candidate, b| a.pull.total_cmp(&b.pull));
        all.into_iter().take(3).map(Some).chain([None]).collect::<Vec<_>>()
    };
    let (ahead, beside) = (candidates(anchor.frame.forward), candidates(anchor.frame.forward.perp()));
    let choices = iproduct!(ahead, beside).map(|(a, b)| a.into_iter().chain(b).collect::<Vec<_>>());
    let choices = choices.filter(|chosen| !chosen.is_empty()).sorted_by_key(|chosen| 2 - chosen.len());

    let offset = |chosen: &[Candidate]| chosen.iter().map(|candidate| candidate.offset).sum::<Point>();
    // Judged where it will stand once rounded.
    let moved = |body: &Body<'_>, by: Point| {
        let origin = (body.frame.origin + by).map(crate::geometry::round_to_mm);
        body.frame.shifted(origin - body.frame.origin)
    };
    let holds = |chosen: &Vec<Candidate>| {
        let refused = |body: &Body| {
            let body = Body { frame: moved(body, offset(chosen)), ..*body };
            chosen.iter().any(|candidate| candidate.target.refuses(deck, body))
        };
        !bodies.iter().any(refused)
    };
    let is_legal =
        |chosen: &Vec<Candidate>| deck.admits(Body { frame: moved(&anchor, offset(chosen)), ..anchor }, |_| false);
    let chosen = choices.filter(holds).find_or_first(is_legal)?;
    let guides = chosen.iter().map(|candidate| Guide { deck: deck.deck, line: candidate.line }).collect();
    Some((Snap { offset: offset(&chosen), turn: 0.0, guides }, chosen.iter().map(|c| c.target).collect()))
}

/// Backs the leading units off by `reach`, and sweeps them forward through twice that.
fn to_gap(deck: DeckView, bodies: &[Body], way: Point, reach: f64) -> Option<Candidate> {
    let front =
        |body: &Body| body.footprint().corners().map(|corner| corner.dot(way)).into_iter().fold(f64::MIN, f64::max);
    let fronts: Vec<_> = bodies.iter().map(front).collect();
    let foremost = fronts.iter().copied().fold(f64::MIN, f64::max);
    let leading = bodies.iter().zip(fronts).filter(|&(_, front)| front > foremost - 1.0);
    let contacts = leading.filter_map(|(body, _)| {
        let start = Body { frame: body.frame.shifted(-way * reach), ..*body };
        // From inside a neighbour's gap, its far side is nothing to snap to.
        first_contact(deck, start, way * 2.0 * reach)
            .filter(|&(_, target)| target == Target::DeckEdge || !target.refuses(deck, start))
    });
    let (contact, target) = contacts.min_by(|a, b| a.0.share.total_cmp(&b.0.share))?;
    let travel = (2.0 * contact.share - 1.0) * reach;
    Some(Candidate { offset: way * travel, target, line: contact.edge, pull: travel.abs() })
}

/// In the lane of a parallel unit ahead or behind, or nose to nose with one alongside.
fn in_line(deck: DeckView, anchor: Body, axis: Point, reach: f64) -> Option<Candidate> {
    let own = anchor.footprint();
    let is_lane = axis != anchor.frame.forward;
    let mark = |body: Body| {
        body.frame.origin + if is_lane { Point::ZERO } else { axis * body.footprint().shape.bounds().max.x }
    };
    let mut best: Option<Candidate> = None;
    deck.any_neighbour(anchor, own.bounds().grown(own.shape.bounds().size().x.min(6.0)), |unit, other| {
        let between = mark(other) - mark(anchor);
        // A gap is worth more than a line, and a near unit more than a far one.
        let pull = between.dot(axis).abs() + 0.3 * reach + 0.001 * between.length();
        if other.frame.forward.perp_dot(anchor.frame.forward).abs() < 1e-4
            && between.dot(axis).abs() <= reach
            && best.is_none_or(|best| pull < best.pull)
        {
            let offset = between.project_onto_normalized(axis);
            let line = Segment::new(mark(anchor) + offset, mark(other));
            best = Some(Candidate { offset, target: Target::Unit(unit.id), line, pull });
        }
        false
    });
    best
}

/// The turn, of at most `limit` degrees, that makes a unit parallel to the deck edge beside it.
fn turn_to_hull(deck: DeckView, body: Body, pose: Pose, reach: f64, limit: f64) -> Option<f64> {
    let half_width = body.structure_envelope().shape.bounds().size().y / 2.0;
    let edge = deck.site().plating.nearest_edge(pose.at, half_width + reach)?;
    Some(turn_between(pose.heading, heading_of(edge.vector()), 180.0))
        .filter(|turn| (0.005..=limit).contains(&turn.abs()))
}

/// What to add to a turn by the handle to bring `anchor` square to the ship, the hull or a neighbour.
pub(super) fn snap_turn(rest: &Inspection, anchor: Placement) -> f64 {
    let (deck, body, pose) = (rest.deck(anchor.deck), rest.body(&anchor.unit), anchor.unit.pose);
    let mut turns = vec![turn_between(pose.heading, 0.0, 90.0)];
    turns.extend(turn_to_hull(deck, body, pose, 2.0, TURN_ANGLE));
    deck.any_neighbour(body, Bounds::near(pose.at, 4.0), |unit, _| {
        turns.push(turn_between(pose.heading, unit.pose.heading, 180.0));
        turns.len() > 16
    });
    turns.into_iter().filter(|turn| turn.abs() <= TURN_ANGLE).min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
}
