//! Units in hand: dragged, turned by the handle, or following the pointer to be placed.

use std::collections::HashMap;
use std::sync::Arc;

use super::selection::centre_of;
use super::snap::{Guide, snap, snap_turn};
use super::{Aids, Layout, Pointer, Spot, contact};
use crate::check::Inspection;
use crate::fill::{Access, Flowing, Places};
use crate::geometry::{Grid, Point, heading_of, round_to_mm, turn_between};
use crate::model::{DeckIndex, LotIndex, PerDeck, Placement, Plan, UnitId};

/// How far snapping reaches: this many points on screen, but no further than would jump a car's width.
const SNAP_POINTS: f64 = 10.0;
const SNAP_METRES: (f64, f64) = (0.02, 0.8);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grip {
    /// Moved with the button down.
    Drag,
    /// Turned with the button down.
    Handle,
    /// Follows the pointer until a click.
    Ghost,
}

pub struct Carry {
    pub(super) name: &'static str,
    pub(super) grip: Grip,
    /// The plan without the units in hand.
    pub(super) rest: Inspection,
    /// As they were picked up. Each new place is worked out from here, so that errors do not add up.
    start: Vec<Placement>,
    grabbed_at: Spot,
    /// Which of them leads the snapping.
    anchor: usize,
    /// Where they are now.
    pub units: Vec<Placement>,
    pub guides: Vec<Guide>,
    /// The turn by the handle so far.
    pub angle: f64,
    /// For a block, which need not keep its shape.
    flow: Option<Flow>,
    is_flowing: bool,
}

struct Flow {
    block: Flowing,
    /// Of the decks that it has been over.
    places: HashMap<DeckIndex, Places>,
    access: Option<Arc<Access>>,
}

impl Carry {
    pub(super) fn new(
        name: &'static str,
        grip: Grip,
        rest: Inspection,
        units: Vec<Placement>,
        grabbed_at: Spot,
    ) -> Self {
        let distance = |index: &usize| match units[*index] {
            Placement { deck, unit } if deck == grabbed_at.deck => unit.pose.at.distance(grabbed_at.at),
            _ => f64::INFINITY,
        };
        let anchor = (0..units.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
        Self {
            name,
            grip,
            rest,
            start: units.clone(),
            grabbed_at,
            anchor,
            units,
            guides: Vec::new(),
            angle: 0.0,
            flow: None,
            is_flowing: false,
        }
    }

    /// If its units are all of like cargo.
    pub(super) fn may_flow(mut self) -> Self {
        let block = Flowing::new(&self.rest, self.start.clone()).filter(|_| self.start.len() > 1);
        self.flow = block.map(|block| Flow { block, places: HashMap::new(), access: None });
        self
    }

    /// While it flows: how many of its units fit where it is, and how many it has.
    pub fn fit(&self) -> Option<(usize, usize)> {
        self.is_flowing.then_some((self.units.len(), self.start.len()))
    }

    /// The lot whose drive lanes it is waiting for.
    pub(super) fn needs_access(&self) -> Option<LotIndex> {
        self.flow.as_ref().filter(|flow| self.is_flowing && flow.access.is_none()).map(|flow| flow.block.lot)
    }

    pub(super) fn set_access(&mut self, access: Arc<Access>) {
        if let Some(flow) = &mut self.flow {
            (flow.access, flow.places) = (Some(access), HashMap::new());
        }
    }

    /// Units that do not fit stay where they stood, unless others of the block stand there now.
    pub fn left_behind(&self) -> impl Iterator<Item = Placement> {
        let taken = Grid::new(
            self.units
                .iter()
                .filter(|_| self.is_flowing)
                .map(|own| self.rest.body(&own.unit).footprint().bounds())
                .collect(),
        );
        self.start[self.units.len()..].iter().copied().filter(move |own| {
            let is_elsewhere = self.units.first().is_none_or(|first| first.deck != own.deck);
            is_elsewhere || !taken.any(self.rest.body(&own.unit).cargo_envelope().bounds().grown(-0.002), |_| true)
        })
    }

    pub fn anchor(&self) -> Placement {
        *self.units.get(self.anchor).or(self.units.first()).unwrap_or(&self.start[self.anchor])
    }

    pub fn is_turning(&self) -> bool {
        self.grip == Grip::Handle
    }

    pub fn is_ghost(&self) -> bool {
        self.grip == Grip::Ghost
    }

    pub(super) fn ids(&self) -> Vec<UnitId> {
        self.units.iter().map(|placement| placement.unit.id).collect()
    }

    /// The plan with the units put down where they are.
    pub(super) fn plan(&self) -> Plan {
        let mut plan = self.rest.plan().clone();
        plan.insert(self.units.iter().copied().chain(self.left_behind()));
        plan
    }

    /// Turns them in mid-air. A block that is turned keeps its shape from then on.
    pub(super) fn turn(&mut self, angle: f64, aids: Aids) {
        self.flow = None;
        self.stop_flowing();
        let angle = if self.stops(aids) { free_turn(&self.rest, &self.units, angle) } else { angle };
        self.start = turned(&self.rest, &self.start, angle);
        self.units = turned(&self.rest, &self.units, angle);
    }

    fn stop_flowing(&mut self) {
        if std::mem::take(&mut self.is_flowing) {
            self.units.clone_from(&self.start);
        }
    }

    /// A ghost is not aboard yet, so nothing stops it.
    fn stops(&self, aids: Aids) -> bool {
        aids.stop_at_contact && !self.is_ghost()
    }

    pub(super) fn follow(&mut self, pointer: Pointer, layout: &Layout, aids: Aids) {
        let aids = Aids { snapping: aids.snapping && !pointer.ctrl, ..aids };
        self.guides.clear();
        if let Some(Flow { block, places, access }) = self.flow.as_mut().filter(|_| aids.flowing) {
            let Spot { deck, at } = layout.spot(pointer.at);
            let places = places.entry(deck).or_insert_with(|| block.places(self.rest.deck(deck), access.as_deref()));
            (self.units, self.is_flowing) = (block.lay(deck, places, at), true);
            return;
        }
        self.stop_flowing();
        match self.grip {
            Grip::Handle => self.turn_towards(layout.on_deck(self.grabbed_at.deck, pointer.at).at, pointer.shift, aids),
            Grip::Drag | Grip::Ghost => self.move_to(pointer, layout, aids),
        }
    }

    fn turn_towards(&mut self, towards: Point, in_steps: bool, aids: Aids) {
        let pivot = centre_of(&self.rest, &self.start);
        let bearing = heading_of(towards - pivot) - heading_of(self.grabbed_at.at - pivot);
        let mut angle = self.angle + turn_between(self.angle, bearing, 360.0);
        let anchor = self.start[self.anchor];
        if in_steps {
            angle += turn_between(anchor.unit.pose.heading % 360.0 + angle, 0.0, 15.0);
        } else if aids.snapping {
            angle += snap_turn(&self.rest, anchor.at(anchor.unit.pose.turned(pivot, angle)));
        }
        if aids.stop_at_contact {
            angle = self.angle + contact::swing(&self.rest, &self.units, pivot, angle - self.angle);
        }
        self.angle = angle;
        self.units = turned(&self.rest, &self.start, angle);
    }

    fn move_to(&mut self, pointer: Pointer, layout: &Layout, aids: Aids) {
        let under = layout.spot(pointer.at);
        let (decks, mut offset) = (self.decks_with(under.deck, layout), under.at - self.grabbed_at.at);
        let axis = (pointer.shift && self.grip == Grip::Drag)
            .then(|| if offset.x.abs() >= offset.y.abs() { Point::X } else { Point::Y });
        offset = axis.map_or(offset, |axis| offset * axis);
        let at_offset = |offset: Point| -> Vec<Placement> {
            let moved =
                |placement: &Placement| Placement { deck: decks[placement.deck], ..shifted(*placement, offset) };
            self.start.iter().map(moved).collect()
        };

        let mut units = at_offset(offset);
        // On coming to another deck they are set down from above, so there is no way to sweep.
        let stops = self.stops(aids) && units[self.anchor].deck == self.anchor().deck;
        if aids.snapping {
            let reach = (SNAP_POINTS * pointer.pixel).clamp(SNAP_METRES.0, SNAP_METRES.1);
            let snapped = snap(&self.rest, &units, units[self.anchor], reach, axis);
            if !(stops && snapped.turn != 0.0) {
                units = turned(&self.rest, &at_offset(offset + snapped.offset), snapped.turn);
                self.guides = snapped.guides;
            }
        }
        if stops {
            let wanted = units[self.anchor].unit.pose.at - self.anchor().unit.pose.at;
            let reached = contact::slide(&self.rest, &self.units, wanted);
            self.guides.retain(|_| reached.abs_diff_eq(wanted, 0.001));
            units = self.units.iter().map(|&placement| shifted(placement, reached)).collect();
        }
        self.units = units;
    }

    /// For each deck, the one that its units go to when the pointer is `over` a deck.
    /// Units from several decks all move by the same number of decks, as far as the ship allows.
    fn decks_with(&self, over: DeckIndex, layout: &Layout) -> PerDeck<DeckIndex> {
        let rows: Vec<_> = layout.rows().iter().copied().filter(|&deck| !layout.is_folded(deck)).collect();
        let mut row_of = PerDeck::from(vec![0; layout.rows().len()]);
        rows.iter().zip(0..).for_each(|(&deck, row)| row_of[deck] = row);
        let held = || self.start.iter().map(|placement| row_of[placement.deck]);
        let last = rows.len() as i32 - 1;
        let wanted = row_of[over] - row_of[self.grabbed_at.deck];
        let step = wanted.clamp(-held().min().unwrap_or(0), last - held().max().unwrap_or(0));
        row_of.iter().map(|row| rows[(row + step).clamp(0, last) as usize]).collect()
    }
}

/// The offset is rounded once, so that a block keeps its gaps to the millimetre.
pub(super) fn shifted(placement: Placement, offset: Point) -> Placement {
    placement.at(placement.unit.pose.shifted(offset.map(round_to_mm)).rounded())
}

/// The units of each deck, turned about their own centre.
pub(super) fn turned(inspection: &Inspection, units: &[Placement], angle: f64) -> Vec<Placement> {
    if angle == 0.0 {
        return units.to_vec();
    }
    let turn_group = |group: &[Placement]| {
        let pivot = centre_of(inspection, group);
        group
            .iter()
            .map(|placement| placement.at(placement.unit.pose.turned(pivot, angle).rounded()))
            .collect::<Vec<_>>()
    };
    units.chunk_by(|a, b| a.deck == b.deck).flat_map(turn_group).collect()
}

/// As much of a turn as the units of every deck can make without touching anything in `rest`.
pub(super) fn free_turn(rest: &Inspection, units: &[Placement], wanted: f64) -> f64 {
    let groups = units.chunk_by(|a, b| a.deck == b.deck);
    groups.fold(wanted, |wanted, group| contact::swing(rest, group, centre_of(rest, group), wanted))
}
