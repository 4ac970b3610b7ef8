//! Every rule but `blocked`, by geo's own boolean operations on every pair. It shares no geometry with the checker.

use std::collections::BTreeMap;

use deckplan::check::{Figures, Rule, Verdict};
use deckplan::geometry::{Gaps, Pose, Ring};
use deckplan::model::{Deck, Limits, Lot, Plan, Unit};
use geo::{
    Area, BooleanOps, BoundingRect, Centroid, ConvexHull, Distance, Euclidean, Intersects, LinesIter, MultiPoint,
};
use geo::{Contains, MultiPolygon, Point, Polygon, Rect, Rotate, Translate};

type Key = (Rule, Vec<u64>, Option<String>);

/// The area, where the rule has one, and whether the finding is sure. The depth here is measured at a few points
/// only, so one within a millimetre of the tolerance may go either way.
#[derive(Default)]
pub struct Expected(BTreeMap<Key, (Option<f64>, bool)>);

#[derive(Clone, Copy, PartialEq)]
enum Meeting {
    Clear,
    Marginal,
    Enters(f64),
}

pub fn polygon(ring: &Ring) -> MultiPolygon {
    Polygon::new(ring.points().iter().map(|p| (p.x, p.y)).collect(), Vec::new()).into()
}

pub fn union(shapes: impl IntoIterator<Item = MultiPolygon>) -> MultiPolygon {
    shapes.into_iter().fold(MultiPolygon::empty(), |all, shape| all.union(&shape))
}

pub fn placed(shape: &MultiPolygon, pose: Pose) -> MultiPolygon {
    shape.rotate_around_point(pose.heading, Point::new(0.0, 0.0)).translate(pose.at.x, pose.at.y)
}

pub fn footprint(lot: &Lot) -> MultiPolygon {
    let whole =
        || Rect::new((-lot.length / 2.0, -lot.width / 2.0), (lot.length / 2.0, lot.width / 2.0)).to_polygon().into();
    lot.footprint.as_ref().map_or_else(whole, polygon)
}

fn envelope(lot: &Lot, Gaps { front, rear, left, right }: Gaps) -> MultiPolygon {
    let corners = [(front, left), (front, -right), (-rear, left), (-rear, -right)];
    let hull = |ends: Vec<geo::Coord>| -> MultiPolygon {
        ends.iter()
            .flat_map(|end| corners.map(|(x, y)| Point::new(end.x + x, end.y + y)))
            .collect::<MultiPoint>()
            .convex_hull()
            .into()
    };
    match footprint(lot) {
        own if lot.footprint.is_none() => hull(own.0[0].exterior().0.clone()),
        own => union(own.lines_iter().map(|edge| hull(vec![edge.start, edge.end])).chain([own.clone()])),
    }
}

fn meeting(a: &MultiPolygon, b: &MultiPolygon) -> Meeting {
    if !a.bounding_rect().zip(b.bounding_rect()).is_some_and(|(a, b)| a.intersects(&b)) {
        return Meeting::Clear;
    }
    let shared = a.intersection(b);
    let inside = shared.iter().filter_map(|piece| piece.centroid().filter(|centre| piece.contains(centre)));
    let probes = shared.lines_iter().flat_map(|edge| [edge.start_point(), edge.centroid()]).chain(inside);
    let to_edge = |shape: &MultiPolygon, p: Point| {
        shape.lines_iter().map(|edge| Euclidean.distance(&p, &edge)).fold(f64::MAX, f64::min)
    };
    match probes.map(|p| to_edge(a, p).max(to_edge(b, p))).fold(0.0, f64::max) {
        ..0.001 => Meeting::Clear,
        ..0.003 => Meeting::Marginal,
        _ => Meeting::Enters(shared.unsigned_area()),
    }
}

fn worst(a: Meeting, b: Meeting) -> Meeting {
    if matches!(a, Meeting::Enters(_)) || b == Meeting::Clear { a } else { b }
}

/// The places where each figure of one limit holds.
fn limit_areas(deck: &Deck, figure: fn(&Limits) -> Option<f64>) -> Vec<(f64, MultiPolygon)> {
    let zones: Vec<_> =
        deck.zones.iter().filter_map(|zone| Some((figure(&zone.limits)?, polygon(&zone.outline)))).collect();
    let rest =
        figure(&deck.limits).map(|limit| (limit, sea().difference(&union(zones.iter().map(|(_, zone)| zone.clone())))));
    zones.into_iter().chain(rest).collect()
}

fn sea() -> MultiPolygon {
    Rect::new((-600.0, -600.0), (600.0, 600.0)).to_polygon().into()
}

impl Expected {
    fn note(&mut self, rule: Rule, units: &[&Unit], with: Option<&String>, meeting: Meeting, has_area: bool) {
        let key = (rule, units.iter().map(|unit| unit.id.0).collect(), with.cloned());
        match meeting {
            Meeting::Clear => {}
            Meeting::Marginal => _ = self.0.entry(key).or_insert((None, false)),
            Meeting::Enters(area) => _ = self.0.insert(key, (has_area.then_some(area), true)),
        }
    }

    /// A `clearance` stands only where the harder finding does not.
    fn note_both(&mut self, rule: Rule, units: &[&Unit], with: Option<&String>, hard: Meeting, soft: Meeting) {
        self.note(rule, units, with, hard, true);
        match hard {
            Meeting::Clear => self.note(Rule::Clearance, units, with, soft, false),
            Meeting::Marginal => self.note(Rule::Clearance, units, with, hard, false),
            Meeting::Enters(_) => {}
        }
    }

    /// Panels that are raised but not stowed are not modelled.
    pub fn of(plan: &Plan) -> Self {
        let mut expected = Self::default();
        for (deck, units) in plan.ship.decks.iter().zip(&plan.stow).filter(|(_, units)| !units.is_empty()) {
            expected.add_deck(plan, deck, units);
        }
        for (index, lot) in plan.lots.iter_enumerated() {
            let mut own: Vec<_> =
                plan.stow.iter().flat_map(|units| units.iter()).filter(|unit| unit.lot == index).collect();
            own.sort_by_key(|unit| unit.id);
            if let Some(booked) = lot.count.map(|count| count as usize).filter(|&count| own.len() > count) {
                expected.note(Rule::Overbooked, &own[booked..], None, Meeting::Enters(0.0), false);
            }
        }
        expected
    }

    fn add_deck(&mut self, plan: &Plan, deck: &Deck, units: &[Unit]) {
        let off_deck = sea().difference(&polygon(&deck.outline)).union(&union(deck.holes.iter().map(polygon)));
        let mut ceilings = limit_areas(deck, |limits| limits.clear_height);
        for upper in plan.ship.decks.iter().filter(|upper| upper.floor > deck.floor) {
            let room = |panel: &deckplan::model::Panel| {
                upper.floor.unwrap() + panel.position().lift - panel.depth - deck.floor.unwrap()
            };
            ceilings.extend(upper.panels.iter().map(|panel| (room(panel), polygon(&panel.outline))));
        }
        let (loads, axle_loads) =
            (limit_areas(deck, |limits| limits.max_load), limit_areas(deck, |limits| limits.max_axle_load));
        let shapes = |unit: &Unit| {
            let (lot, gaps) = (&plan.lots[unit.lot], plan.clearances_of(&plan.lots[unit.lot]));
            [footprint(lot), envelope(lot, gaps.cargo), envelope(lot, gaps.structure)]
                .map(|shape| placed(&shape, unit.pose))
        };
        let shapes: Vec<_> = units.iter().map(shapes).collect();
        let stay = |unit: &Unit| {
            let call = |port: &Option<String>| {
                plan.ports.iter().position(|own| Some(&own.id) == port.as_ref()).map(|index| index as i32)
            };
            (call(&plan.lots[unit.lot].load).unwrap_or(-1), call(&plan.lots[unit.lot].discharge).unwrap_or(i32::MAX))
        };

        for (index, (unit, [own, to_cargo, to_structure])) in units.iter().zip(&shapes).enumerate() {
            let solids =
                deck.obstacles.iter().map(|obstacle| (Rule::Obstacle, Some(&obstacle.id), polygon(&obstacle.outline)));
            for (rule, with, solid) in solids.chain([(Rule::Boundary, None, off_deck.clone())]) {
                self.note_both(rule, &[unit], with, meeting(own, &solid), meeting(to_structure, &solid));
            }
            for (other, [far, far_envelope, _]) in units.iter().zip(&shapes).skip(index + 1) {
                if stay(unit).0 < stay(other).1 && stay(other).0 < stay(unit).1 {
                    let soft = worst(meeting(to_cargo, far), meeting(far_envelope, own));
                    self.note_both(Rule::Overlap, &[unit, other], None, meeting(own, far), soft);
                }
            }
            let zones = deck.zones.iter().filter(|zone| zone.keep_clear).map(|zone| (&zone.id, &zone.outline));
            for (id, outline) in zones.chain(
                deck.panels.iter().filter(|panel| panel.position().stowed).map(|panel| (&panel.id, &panel.outline)),
            ) {
                self.note(Rule::KeepClear, &[unit], Some(id), meeting(own, &polygon(outline)), true);
            }

            let (lot, gaps) = (&plan.lots[unit.lot], plan.clearances_of(&plan.lots[unit.lot]));
            let slot = (lot.length + gaps.cargo.front.midpoint(gaps.cargo.rear))
                * (lot.width + gaps.cargo.left.midpoint(gaps.cargo.right));
            for (rule, need, areas) in [
                (Rule::Height, lot.height.map(|height| height + gaps.overhead), &ceilings),
                (Rule::DeckLoad, lot.weight.map(|weight| weight / slot), &loads),
                (Rule::AxleLoad, lot.axle_load, &axle_loads),
            ] {
                for (_, area) in areas.iter().filter(|(limit, _)| need.is_some_and(|need| need > limit + 1e-9)) {
                    self.note(rule, &[unit], None, meeting(own, area), false);
                }
            }
        }
    }

    /// Panics on any difference. Gives the rules of the findings that were sure.
    pub fn assert_matches(&self, verdict: &Verdict, context: &str) -> Vec<Rule> {
        let key = |finding: &deckplan::check::Finding| {
            (finding.rule, finding.units.iter().map(|id| id.0).collect(), finding.with.clone())
        };
        let found: BTreeMap<Key, _> = verdict
            .findings
            .iter()
            .filter(|finding| finding.rule != Rule::Blocked)
            .map(|finding| (key(finding), finding))
            .collect();
        for (key, finding) in &found {
            let (area, _) = self
                .0
                .get(key)
                .unwrap_or_else(|| panic!("{context}: {key:?} was found and does not stand: {:?}", finding.figures));
            if let (Some(expected), Figures::Ground { area, .. }) = (area, &finding.figures) {
                assert!((area - expected).abs() < 1e-4, "{context}: {key:?} has the area {area}, not {expected}");
            }
        }
        let sure = self.0.iter().filter(|(_, (_, is_sure))| *is_sure).map(|(key, _)| key);
        sure.inspect(|key| assert!(found.contains_key(key), "{context}: {key:?} stands and was not found"))
            .map(|key| key.0)
            .collect()
    }
}
