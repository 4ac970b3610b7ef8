//! Units stand where one of the plan's directions says that they may not.

use itertools::Itertools;

use super::Judge;
use crate::check::{Body, Closure, DeckView, Figures, Finding, Forbidden, Profile, Rule};
use crate::geometry::{Bounds, Grid, Placed, Point, Region, Solid, TOLERANCE};
use crate::model::{Plan, Unit};
use crate::wording::counted;

pub(super) struct Direction;

impl Judge for Direction {
    fn key(&self) -> &'static str {
        "direction"
    }

    fn title(&self) -> &'static str {
        "Direction"
    }

    fn forbid<'a>(&self, deck: DeckView<'a>, lot: &Profile, forbidden: &mut Forbidden<'a>) {
        let closed = lot.directed.bound_by.iter().filter_map(|&index| deck.closures()[index].region(deck.own()));
        forbidden.bar(Rule::Direction, true, closed);
        if lot.directed.all().any(|index| deck.plan.directions[index].apart.is_some()) {
            let surroundings = (0..deck.units.len()).filter_map(|unit| {
                let by = distance_between(deck, lot, deck.body(unit).profile);
                (by > 0.0).then(|| deck.index().bounds(unit).grown(by))
            });
            let surroundings = Bounds::merge_lanes(surroundings.collect());
            forbidden.bar(Rule::Direction, true, surroundings.into_iter().map(Region::rectangle));
        }
    }

    fn refusal(&self, deck: &str, _: Option<f64>) -> String {
        format!("a direction keeps it off deck {deck}")
    }

    /// Only for a place that is being tried. The plan's own units are judged deck by deck.
    fn judge_unit(&self, deck: DeckView, body: Body, found: &mut Vec<Finding>) {
        let directed = &body.profile.directed;
        let is_closed = |&index: &usize| deck.closures()[index].is_entered_by(&body.footprint());
        let is_crowded = |&index: &usize| {
            deck.plan.directions[index].apart.as_ref().is_some_and(|apart| {
                deck.any_neighbour(body, body.footprint().bounds().grown(apart.by), |_, other| {
                    other.frame != body.frame
                        && is_nearer(body, other, distance_between(deck, body.profile, other.profile))
                })
            })
        };
        let broken = directed.bound_by.iter().copied().find(is_closed).or_else(|| directed.all().find(is_crowded));
        found.extend(broken.map(|index| Finding::new(Rule::Direction, Figures::Direction(index))));
    }

    fn is_of_whole_deck(&self) -> bool {
        true
    }

    fn judge_deck(&self, deck: DeckView, found: &mut Vec<Finding>) {
        for (index, direction) in deck.plan.directions.iter().enumerate() {
            for (lot, units) in offenders(deck, index).map(|unit| (unit.lot, unit.id)).into_group_map() {
                // The wish tells two directions' findings apart in a waiver, wherever they come in the list.
                let finding = Finding::new(Rule::Direction, Figures::Direction(index)).against(&direction.wish());
                found.push(Finding { lot: Some(lot), units, ..finding });
            }
        }
    }

    fn brief(&self, finding: &Finding) -> String {
        counted(finding.units.len(), "unit")
    }

    fn details(&self, finding: &Finding, plan: &Plan) -> String {
        let Figures::Direction(index) = finding.figures else { return finding.figures.details() };
        plan.directions[index].describe()
    }
}

fn distance_between(deck: DeckView, a: &Profile, b: &Profile) -> f64 {
    if a.legs.meet(b.legs) { a.directed.distance_from(&b.directed, &deck.plan.directions) } else { 0.0 }
}

/// The units of a deck that break one direction.
fn offenders(deck: DeckView<'_>, index: usize) -> impl Iterator<Item = &Unit> {
    let (closure, apart) = (&deck.closures()[index], deck.plan.directions[index].apart.as_ref());
    let by = apart.map_or(0.0, |apart| apart.by);
    let is_shunned = |&unit: &usize| deck.body(unit).profile.directed.shunned_by.binary_search(&index).is_ok();
    let shunned = if by > 0.0 { (0..deck.units.len()).filter(is_shunned).collect() } else { Vec::new() };
    let near = Grid::new(shunned.iter().map(|&unit| deck.index().bounds(unit)).collect());
    let can_be_broken = !shunned.is_empty() || !matches!(closure, Closure::Nothing);
    let offends = move |&unit: &usize| {
        let body = deck.body(unit);
        let is_too_near =
            |other: usize| other != unit && body.sails_with(deck.body(other)) && is_nearer(body, deck.body(other), by);
        body.profile.directed.bound_by.binary_search(&index).is_ok()
            && (closure.is_entered_by(&body.footprint())
                || near.any(deck.index().bounds(unit).grown(by), |other| is_too_near(shunned[other])))
    };
    (0..if can_be_broken { deck.units.len() } else { 0 }).filter(offends).map(move |unit| &deck.units[unit])
}

fn is_nearer(a: Body, b: Body, distance: f64) -> bool {
    let (a, b, distance) = (a.footprint(), b.footprint(), distance - TOLERANCE);
    let between_boxes = (a.bounds().min - b.bounds().max).max(b.bounds().min - a.bounds().max).max(Point::ZERO);
    if between_boxes.length() >= distance {
        return false;
    }
    let has_a_corner_near = |own: &Placed, other: &Placed| {
        own.region()
            .rings()
            .flatten()
            .any(|corner| other.nearest_edge(corner, distance).is_some_and(|edge| edge.distance(corner) < distance))
    };
    a.is_upright_rectangle() && b.is_upright_rectangle()
        || a.enters_unit(&b)
        || has_a_corner_near(&a, &b)
        || has_a_corner_near(&b, &a)
}
