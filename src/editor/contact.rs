//! Where a moving unit first comes to its required gap from something.

use crate::check::{Body, DeckView, Inspection, conflict};
use crate::geometry::{Contact, Outside, Point, Pose, round_to_mm};
use crate::model::{Placement, UnitId};

/// A slide is stopped by one face and goes on along it; a curved hull has many faces.
const MOST_SLIDES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    Unit(UnitId),
    DeckEdge,
    Obstacle(usize),
}

impl Target {
    /// Whether `body` would have a finding against it.
    pub fn refuses(self, deck: DeckView, body: Body) -> bool {
        match self {
            Self::Unit(id) => deck
                .plan
                .unit_on(deck.deck, id)
                .is_some_and(|unit| conflict(body, deck.profiles[unit.lot].at(unit.pose))),
            Self::DeckEdge => body.structure_envelope().enters(&Outside(&deck.site().plating)),
            Self::Obstacle(index) => body.structure_envelope().enters(&deck.site().obstacles.items[index].1),
        }
    }
}

/// The footprints are swept too, so that a unit already inside a gap still cannot be pushed through.
pub(super) fn contact_with_unit(body: Body, motion: Point, other: Body) -> Option<Contact> {
    let own_gap = body.cargo_envelope().sweep(motion, &other.footprint());
    let other_gap = body.footprint().sweep(motion, &other.cargo_envelope());
    Contact::earlier(own_gap, other_gap).or_else(|| body.footprint().sweep(motion, &other.footprint()))
}

pub(super) fn first_contact(deck: DeckView, body: Body, motion: Point) -> Option<(Contact, Target)> {
    let mut first: Option<(Contact, Target)> = None;
    let mut offer = |contact: Option<Contact>, target| {
        if let Some(contact) = contact.filter(|new| first.is_none_or(|(old, _)| new.share < old.share)) {
            first = Some((contact, target));
        }
    };
    let start = body.structure_envelope().bounds().join(body.cargo_envelope().bounds());
    let swept = start.join(start.shifted(motion));
    for shape in [body.structure_envelope(), body.footprint()] {
        offer(shape.sweep(motion, &deck.site().plating), Target::DeckEdge);
        deck.site()
            .obstacles
            .each_near(swept, |&index, ground| offer(shape.sweep(motion, ground), Target::Obstacle(index)));
    }
    deck.any_neighbour(body, swept, |unit, other| {
        offer(contact_with_unit(body, motion, other), Target::Unit(unit.id));
        false
    });
    first
}

/// How far `units` get, all together, towards an offset of `wanted`, stopping at and sliding along what is in `rest`.
pub(super) fn slide(rest: &Inspection, units: &[Placement], wanted: Point) -> Point {
    let reached = slide_exactly(rest, units, wanted).map(round_to_mm);
    // Along a slanting face, rounding can push a unit in. A millimetre to some side makes up for it.
    let clear: Vec<_> = units.iter().filter(|placement| !touches(rest, placement, placement.unit.pose)).collect();
    let is_free =
        |offset: &Point| !clear.iter().any(|placement| touches(rest, placement, placement.unit.pose.shifted(*offset)));
    let mut near =
        itertools::iproduct!([0.0, 0.001, -0.001], [0.0, 0.001, -0.001]).map(|(x, y)| reached + Point::new(x, y));
    near.find(is_free).unwrap_or_default()
}

/// Whether a unit at `pose` would be within its gap of cargo, an obstacle or the deck's edge.
fn touches(rest: &Inspection, placement: &Placement, pose: Pose) -> bool {
    let (deck, body) = (rest.deck(placement.deck), rest.profiles()[placement.unit.lot].at(pose.rounded()));
    let mut touches = Target::DeckEdge.refuses(deck, body) || deck.cargo_refuses(body, |_| false);
    deck.site().obstacles.each_near(body.structure_envelope().bounds(), |&index, _| {
        touches |= Target::Obstacle(index).refuses(deck, body)
    });
    touches
}

fn slide_exactly(rest: &Inspection, units: &[Placement], wanted: Point) -> Point {
    let (mut reached, mut motion) = (Point::ZERO, wanted);
    for _ in 0..MOST_SLIDES {
        let hit = |placement: &Placement| {
            let body = rest.profiles()[placement.unit.lot].at(placement.unit.pose.shifted(reached));
            first_contact(rest.deck(placement.deck), body, motion).map(|(contact, _)| contact)
        };
        let Some(contact) = units.iter().map(hit).fold(None, Contact::earlier) else { return reached + motion };
        reached += motion * contact.share;
        let along = (wanted - reached).reject_from_normalized(contact.normal);
        // Wedged in a corner, or square on to the face.
        if along.length() < 1e-4 || contact.share == 0.0 && along.dot(motion) <= 1e-12 {
            break;
        }
        motion = along;
    }
    reached
}

/// How far `units` can turn about `pivot`, up to `wanted` degrees, before one that was clear hits something.
pub(super) fn swing(rest: &Inspection, units: &[Placement], pivot: Point, wanted: f64) -> f64 {
    let clear: Vec<_> = units.iter().filter(|placement| !touches(rest, placement, placement.unit.pose)).collect();
    let is_free =
        |angle: f64| !clear.iter().any(|placement| touches(rest, placement, placement.unit.pose.turned(pivot, angle)));

    // Steps in which no corner moves more than 10 cm cannot jump over anything.
    let bounds = rest.bounds_of(units);
    let radius = bounds.corners().iter().map(|corner| corner.distance(pivot)).fold(0.1, f64::max);
    let steps = (wanted.abs().to_radians() * radius / 0.1).ceil().clamp(1.0, 2_000.0);
    let angle = |step: f64| wanted * step / steps;
    let Some(blocked) = (1..=steps as u32).map(f64::from).find(|&step| !is_free(angle(step))) else { return wanted };
    let (mut free, mut blocked) = (angle(blocked - 1.0), angle(blocked));
    while (blocked - free).abs() > 0.01 {
        let middle = (free + blocked) / 2.0;
        if is_free(middle) { free = middle } else { blocked = middle }
    }
    free
}
