//! Dragging a block's edge, to take in rows or to give them up.

use itertools::Itertools;

use super::{Editor, Gesture, Pointer, Selection, Tool};
use crate::fill::{End, Flowing, from_the_open_end};
use crate::geometry::{MAX_COORDINATE, Point, Pose};
use crate::model::{DeckIndex, Placement, Plan, UnitId, UnitSet};
use crate::summary::lot_totals;
use crate::wording::counted;

/// In points: how far outside its edge a handle is, and how near the pointer must come to it.
const HANDLE_OFFSET: f64 = 7.0;
const HANDLE_GRAB: f64 = 7.0;
/// In points. On a block that is smaller on screen, handles would leave nothing to drag it by.
const LEAST_SIZE: f64 = 24.0;

pub struct Stretch {
    deck: DeckIndex,
    outward: Point,
    block: Vec<Placement>,
    /// The free places beyond the edge, the nearest first.
    places: Vec<Pose>,
    /// Units that could stand in them: those on the quay, and then those of the lot's other blocks.
    supply: Vec<Placement>,
    /// How many of those are on the quay.
    waiting: usize,
    /// How many units the block has gained, and those that it has given up.
    taken: usize,
    given_up: UnitSet,
}

impl Stretch {
    /// "+12 from the quay".
    pub fn describe(&self) -> String {
        match (self.given_up.len(), self.taken.saturating_sub(self.waiting)) {
            (given @ 1.., _) => format!("{} back to the quay", counted(given, "unit")),
            _ if self.supply.is_empty() => "No more units of this lot".into(),
            (_, 0) => format!("{} from the quay", counted(self.taken, "unit")),
            (_, others) => {
                format!("{} from the quay, and {others} from its other blocks", counted(self.taken - others, "unit"))
            }
        }
    }

    fn plan(&self, from: &Plan) -> Plan {
        let (mut plan, deck) = (from.clone(), self.deck);
        plan.remove(&self.given_up);
        let mut placed = self
            .supply
            .iter()
            .zip(&self.places)
            .take(self.taken)
            .map(|(own, &pose)| Placement { deck, ..own.at(pose) });
        plan.add_copies(placed.by_ref().take(self.waiting));
        plan.relocate(placed);
        plan
    }
}

impl Editor {
    /// On the sheet, each with the way that its edge faces. Only a selected block has them.
    pub fn edge_handles(&self, pixel: f64) -> Vec<(Point, Point)> {
        let Selection { units, extent: Some((deck, bounds)), is_whole: true, .. } = &self.selection else {
            return Vec::new();
        };
        let is_alike = || units.iter().map(|own| self.committed.like_cargo().group_of(own.unit.lot)).all_equal();
        if self.tool != Tool::Select
            || bounds.size().max_element() < LEAST_SIZE * pixel
            || units.iter().any(|own| own.unit.locked)
            || !is_alike()
        {
            return Vec::new();
        }
        let at = |outward: Point| {
            bounds.centre() + self.layout.shift(*deck) + outward * (bounds.size() / 2.0 + HANDLE_OFFSET * pixel)
        };
        [Point::X, Point::NEG_X, Point::Y, Point::NEG_Y].map(|outward| (at(outward), outward)).into()
    }

    /// The way that the edge faces whose handle the pointer is on.
    pub fn edge_at(&self, pointer: Pointer) -> Option<Point> {
        let is_under = |(at, _): &(Point, Point)| at.distance(pointer.at) <= HANDLE_GRAB * pointer.pixel;
        self.edge_handles(pointer.pixel).into_iter().find(is_under).map(|(_, outward)| outward)
    }

    pub(super) fn grab_edge(&mut self, outward: Point) {
        let (block, plan) = (self.selection.units.to_vec(), self.plan());
        let (Some((deck, bounds)), Some(flowing)) =
            (self.selection.extent, Flowing::new(&self.committed, block.clone()))
        else {
            return;
        };
        let beyond = bounds.join(bounds.shifted(outward * MAX_COORDINATE)).grown(0.01);
        let start = if outward == Point::NEG_X { End::Forward } else { End::Aft };
        let mut places = flowing.places_within(self.committed.deck(deck), beyond, start);
        places.retain(|pose| (pose.at - bounds.centre()).dot(outward) > 0.0);
        places.sort_by(|a, b| a.at.dot(outward).total_cmp(&b.at.dot(outward)));

        let total = lot_totals(plan)[flowing.lot];
        let waiting = total.due.map_or(places.len(), |_| total.left().min(places.len()));
        let is_spare = |own: &Placement| {
            own.unit.lot == flowing.lot && !self.selection.ids.contains(&own.unit.id) && !own.unit.locked
        };
        let elsewhere = plan
            .units()
            .filter(is_spare)
            .into_group_map_by(|own| own.deck)
            .into_iter()
            .sorted_by_key(|(deck, units)| (units.len(), *deck));
        let elsewhere = elsewhere.flat_map(|(deck, units)| {
            from_the_open_end(units.iter().map(|own| own.unit).collect())
                .into_iter()
                .map(move |unit| Placement { deck, unit })
        });
        let supply = std::iter::repeat_n(Placement::new(deck, flowing.lot, block[0].unit.pose), waiting)
            .chain(elsewhere)
            .collect();
        let stretch = Stretch { deck, outward, block, places, supply, waiting, taken: 0, given_up: UnitSet::default() };
        self.gesture = Gesture::Stretch(stretch.into());
    }

    /// A row is in the block once the pointer is past its middle.
    pub(super) fn stretch_to(&mut self, pointer: Pointer) {
        let Gesture::Stretch(stretch) = &mut self.gesture else { return };
        let edge =
            self.layout.on_deck(stretch.deck, pointer.at).at.dot(stretch.outward) - HANDLE_OFFSET * pointer.pixel;
        let is_within = |pose: &Pose| pose.at.dot(stretch.outward) < edge;
        let given_up: UnitSet =
            stretch.block.iter().filter(|own| !is_within(&own.unit.pose)).map(|own| own.unit.id).collect();
        let taken =
            if given_up.is_empty() { stretch.places.partition_point(is_within).min(stretch.supply.len()) } else { 0 };
        if (taken, &given_up) != (stretch.taken, &stretch.given_up) {
            (stretch.taken, stretch.given_up) = (taken, given_up);
            let draft = self.committed.follow(stretch.plan(self.committed.plan()));
            self.show(Some(draft));
        }
    }

    pub(super) fn finish_stretch(&mut self, stretch: &Stretch) {
        let (plan, first_new) = (stretch.plan(self.plan()), self.plan().next_id);
        let gained = stretch.supply[..stretch.taken]
            .iter()
            .skip(stretch.waiting)
            .map(|own| own.unit.id)
            .chain((first_new..plan.next_id).map(UnitId));
        let ids = self.selection.ids.iter().copied().chain(gained).collect_vec();
        let has_changed = stretch.taken > 0 || !stretch.given_up.is_empty();
        if has_changed && self.change("Move the edge", |own| *own = plan) {
            self.select_whole(ids);
            self.report(stretch.describe() + ".");
        }
        self.drop_gesture();
    }
}
