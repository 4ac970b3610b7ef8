//! Moves offenders the shortest way to a legal place nearby.

use itertools::Itertools;

use super::Room;
use super::no_fit::NoFit;
use crate::check::{Body, DeckView, Inspection, conflict};
use crate::geometry::{Bounds, Ground, Point, Pose, Region, Solid};
use crate::model::{Placement, Unit, UnitId, UnitSet};
use crate::progress::{Cancelled, Progress};

/// The search widens in these steps, since most offenders need only a small shift. The last is what "nearby" means.
pub const CLEAR_REACH: [f64; 3] = [0.6, 3.0, 12.0];
/// Only a heap has more units round one place. The checker still judges the place that is found.
const MOST_NEIGHBOURS: usize = 400;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cleared {
    pub moved: Vec<Placement>,
    /// Locked, sailed, or with no legal place nearby.
    pub stuck: Vec<UnitId>,
}

/// Units keep their deck and heading. Of two in each other's way, the one placed later moves.
pub fn move_clear(inspection: &Inspection, offenders: &UnitSet, progress: &Progress) -> Result<Cleared, Cancelled> {
    let mut cleared = Cleared::default();
    let mut done = 0;
    for deck in inspection.decks() {
        let mut shifting = Shifting { deck, gone: UnitSet::default(), arrived: Vec::new() };
        let mut rooms = std::collections::HashMap::new();
        let mut failed: Vec<&Unit> = Vec::new();
        for unit in deck.units.iter().rev().filter(|unit| offenders.contains(&unit.id)) {
            done += 1;
            progress.report(done, offenders.len())?;
            // In a heap, where one has found no place the next will find none.
            let twin_failed = failed.last().is_some_and(|last| (last.lot, last.pose) == (unit.lot, unit.pose));
            if shifting.admits(unit, unit.pose) {
                continue;
            }
            let profile = &deck.profiles[unit.lot];
            let room = rooms.entry(unit.lot).or_insert_with(|| Room::new(deck, profile));
            let is_fixed = deck.is_fixed(unit);
            let mut reaches = CLEAR_REACH.into_iter().filter(|_| !is_fixed && !twin_failed);
            match reaches.find_map(|reach| shifting.nearest_place(unit, room, reach)) {
                Some(pose) => {
                    shifting.gone.insert(unit.id);
                    shifting.arrived.push((profile.at(pose).cargo_envelope().bounds(), profile.at(pose)));
                    cleared.moved.push(Placement { deck: deck.deck, unit: Unit { pose, ..*unit } });
                }
                None if is_fixed => failed.insert(0, unit),
                None => failed.push(unit),
            }
        }
        // The other of a pair may have made way since.
        cleared.stuck.extend(failed.iter().filter(|unit| !shifting.admits(unit, unit.pose)).map(|unit| unit.id));
    }
    cleared.stuck.sort();
    Ok(cleared)
}

/// A deck on which some units have been moved.
struct Shifting<'a> {
    deck: DeckView<'a>,
    gone: UnitSet,
    arrived: Vec<(Bounds, Body<'a>)>,
}

impl<'a> Shifting<'a> {
    fn arrived_near(&self, area: Bounds) -> impl Iterator<Item = Body<'a>> {
        self.arrived.iter().filter(move |(reach, _)| reach.meets(area)).map(|&(_, body)| body)
    }

    fn admits(&self, unit: &Unit, pose: Pose) -> bool {
        let body = self.deck.profiles[unit.lot].at(pose);
        self.deck.admits(body, |id| id == unit.id || self.gone.contains(&id))
            && !self.arrived_near(body.cargo_envelope().bounds()).any(|other| conflict(body, other))
    }

    fn nearest_place(&self, unit: &Unit, room: &Room, reach: f64) -> Option<Pose> {
        let (from, window) = (unit.pose.at, Bounds::near(unit.pose.at, reach));
        let mut no_fit = NoFit::new(&self.deck.profiles[unit.lot], unit.pose.frame().forward, window);
        no_fit.avoid_fences(&room.forbidden);
        no_fit.avoid_crossing(&room.barred);

        let (body, area) = (no_fit.body(), no_fit.reach(no_fit.body().cargo_envelope()));
        let mut neighbours: Vec<_> = self.arrived_near(area).filter(|&other| body.sails_with(other)).collect();
        self.deck.any_neighbour(body, area, |other, other_body| {
            let is_twin = neighbours.last().is_some_and(|last| last.frame == other_body.frame && other.lot == unit.lot);
            if other.id != unit.id && !self.gone.contains(&other.id) && !is_twin {
                neighbours.push(other_body);
            }
            neighbours.len() > MOST_NEIGHBOURS
        });
        for other in neighbours {
            no_fit.avoid_unit(other, room.forbidden.between_units?);
        }

        let taken =
            Region::union(no_fit.into_polygons().iter().map(|polygon| Region::within(&slightly_smaller(polygon))));
        let free = Region::rectangle(window).difference(&taken);
        let nearest =
            free.pieces().filter_map(|piece| Some(Ground::new(piece).nearest_edge(from, reach)?.nearest(from)));
        let nearest = nearest.sorted_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        nearest.map(|at| Pose { at, ..unit.pose }.rounded()).find(|&pose| self.admits(unit, pose))
    }
}

/// By less than rounding, so that a slot that fits exactly has some area to be found by.
fn slightly_smaller(polygon: &[Point]) -> Vec<Point> {
    let centre = Bounds::of(polygon.iter().copied()).centre();
    polygon.iter().map(|&corner| corner + (centre - corner).signum() * 0.0002).collect()
}
