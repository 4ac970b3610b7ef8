//! What the pointer does: each tool's gestures, as one state machine.

use super::carry::{Carry, Grip};
use super::selection::centre_of;
use super::{Aids, Editor, FillSettings, Gesture, Scope, Spot, Tool};
use crate::geometry::{Point, Pose, Segment, direction};
use crate::model::{DeckIndex, Lot, LotIndex, Placement, Plan, UnitId, UnitSet};
use crate::wording::thousands;

/// A press that moves no further than this many points is a click.
const CLICK_POINTS: f64 = 4.0;
const HANDLE_ARM_POINTS: f64 = 26.0;
const HANDLE_GRAB_POINTS: f64 = 9.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// On the sheet.
    pub at: Point,
    /// The metres that one point of the screen covers.
    pub pixel: f64,
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
}

impl Editor {
    pub fn tool(&self) -> &Tool {
        &self.tool
    }

    pub fn gesture(&self) -> &Gesture {
        &self.gesture
    }

    pub fn pointer(&self) -> Option<Pointer> {
        self.pointer
    }

    pub fn carry(&self) -> Option<&Carry> {
        match &self.gesture {
            Gesture::Carry(carry) => Some(carry),
            _ => None,
        }
    }

    /// An index into the lots of [`Self::at_rest`].
    pub fn lot_in_hand(&self) -> Option<LotIndex> {
        self.carry().map(|carry| carry.anchor().unit.lot).or(self.fill.as_ref().map(|fill| fill.lot))
    }

    pub fn set_aids(&mut self, aids: Aids) {
        if std::mem::replace(&mut self.aids, aids) != aids {
            self.follow_pointer();
        }
    }

    pub fn set_tool(&mut self, tool: Tool) {
        let keeps_fill =
            matches!((&self.tool, &tool), (Tool::Fill { lot: old, .. }, Tool::Fill { lot, .. }) if old == lot);
        self.tool = tool;
        if matches!(self.tool, Tool::Panels { .. } | Tool::Ship { .. }) {
            self.unfold(None);
        }
        self.ship.refused = None;
        if !keeps_fill {
            self.refresh_fill();
        }
        self.drop_gesture();
    }

    pub fn start_placing(&mut self, lot: Lot) {
        let heading = if let Tool::Place { heading, .. } = self.tool { heading } else { 0.0 };
        self.set_tool(Tool::Place { lot: lot.into(), heading });
    }

    /// One level a call: the gesture, the tool, the selection.
    pub fn back_out(&mut self) {
        let only_hovering = matches!((&self.tool, &self.gesture), (_, Gesture::Idle) | (Tool::Place { .. }, _));
        match self.tool {
            _ if !only_hovering => self.drop_gesture(),
            Tool::Select => self.select([]),
            Tool::Ship { draws: Some(_) } => self.set_tool(Tool::Ship { draws: None }),
            _ => self.set_tool(Tool::Select),
        }
    }

    /// The selection's pivot and its turning handle, on the sheet.
    pub fn handle(&self, pixel: f64) -> Option<(Point, Point)> {
        let (deck, bounds) = self.selection.extent.filter(|_| self.tool == Tool::Select)?;
        let (pivot, forward, half_length) = match *self.selection.units {
            [Placement { unit, .. }] => {
                (unit.pose.at, direction(unit.pose.heading), self.plan().lots[unit.lot].length / 2.0)
            }
            _ => (bounds.centre(), Point::X, bounds.size().x / 2.0),
        };
        let pivot = pivot + self.layout.shift(deck);
        let is_locked = self.selection.units[0].unit.locked;
        (!is_locked).then(|| (pivot, pivot + forward * (half_length + HANDLE_ARM_POINTS * pixel)))
    }

    pub fn is_on_handle(&self, pointer: Pointer) -> bool {
        self.handle(pointer.pixel).is_some_and(|(_, at)| at.distance(pointer.at) <= HANDLE_GRAB_POINTS * pointer.pixel)
    }

    fn is_over_sole_selection(&self, pointer: Pointer) -> bool {
        self.unit_at(pointer.at).is_some_and(|under| *self.selection.units == [under])
    }

    pub fn press(&mut self, pointer: Pointer) {
        self.move_to(pointer);
        let spot = self.layout.spot(pointer.at);
        match (&self.tool, &self.gesture) {
            (_, Gesture::Carry(_) | Gesture::Polygon { .. }) | (Tool::Work { .. }, _) => {}
            (Tool::Select, _) if let Some(edge) = self.edge_at(pointer) => self.grab_edge(edge),
            (Tool::Place { .. }, _) => {
                self.raise_ghost();
                self.follow_pointer();
            }
            (Tool::Ship { draws: None }, _) => self.grab_part(pointer),
            (Tool::Select, _) if self.is_on_handle(pointer) => {
                self.pick_up(Grip::Handle, pointer, self.selection.units[0].deck)
            }
            (Tool::Select, _) => self.gesture = Gesture::Pressed { pointer, on: self.unit_at(pointer.at) },
            (Tool::Panels { .. } | Tool::Fill { .. } | Tool::Ship { .. } | Tool::Area, _) => {
                self.gesture = Gesture::Pressed { pointer, on: None }
            }
            (Tool::Measure | Tool::Split, _) => {
                let from = self.landmark(spot.deck, pointer);
                self.gesture = Gesture::Tape { from, to: from.at, held: true };
            }
        }
    }

    pub fn move_to(&mut self, pointer: Pointer) {
        if self.pointer.replace(pointer) == Some(pointer) {
            return;
        }
        match self.gesture {
            // Over the unit that has just been placed, a ghost would only show an overlap with it.
            Gesture::Idle if matches!(self.tool, Tool::Place { .. }) && self.is_over_sole_selection(pointer) => {}
            Gesture::Idle => self.raise_ghost(),
            Gesture::Pressed { pointer: pressed, on }
                if pressed.at.distance(pointer.at) > CLICK_POINTS * pointer.pixel =>
            {
                self.start_drag(pressed, on);
            }
            _ => {}
        }
        match self.gesture {
            Gesture::Box { from, .. } => self.gesture = Gesture::Box { from, to: pointer.at },
            Gesture::Tape { from, held: true, .. } => {
                self.gesture = Gesture::Tape { from, to: self.tape_end(from, pointer), held: true };
            }
            Gesture::Reshape { .. } => self.reshape(pointer),
            Gesture::Stretch(_) => self.stretch_to(pointer),
            _ => self.follow_pointer(),
        }
        self.preview_fill();
    }

    pub fn release(&mut self, pointer: Pointer) {
        self.move_to(pointer);
        match (std::mem::replace(&mut self.gesture, Gesture::Idle), &self.tool) {
            (Gesture::Idle, _) => {}
            (Gesture::Carry(carry), _) => self.put_down(&carry),
            (Gesture::Stretch(stretch), _) => self.finish_stretch(&stretch),
            (Gesture::Tape { from, to, .. }, Tool::Split) => self.split_along(from.deck, Segment::new(from.at, to)),
            (Gesture::Tape { from, to, .. }, _) => self.gesture = Gesture::Tape { from, to, held: false },
            (Gesture::Reshape { start, points, .. }, _) if start == points => {}
            (Gesture::Reshape { points, .. }, _) => self.set_part_ring(points),
            (Gesture::Polygon { deck, points }, _) => self.add_corner(deck, points, pointer),
            (
                Gesture::Pressed { .. },
                Tool::Ship { .. } | Tool::Fill { settings: FillSettings { scope: Scope::Polygon, .. }, .. },
            ) => {
                self.add_corner(self.drawing_deck(pointer.at), Vec::new(), pointer);
            }
            (Gesture::Box { from, .. }, Tool::Ship { .. }) => {
                self.draw_rectangle(Pointer { at: from, ..pointer }, pointer)
            }
            (Gesture::Pressed { .. } | Gesture::Box { .. }, Tool::Fill { .. }) => self.commit_fill(),
            (Gesture::Pressed { .. }, Tool::Area) => self.mark_place(pointer.at, pointer.at),
            (Gesture::Box { from, to }, Tool::Area) => self.mark_place(from, to),
            (Gesture::Pressed { .. }, Tool::Panels { .. }) => self.set_panels(pointer.at, pointer.at),
            (Gesture::Box { from, to }, Tool::Panels { .. }) => self.set_panels(from, to),
            (Gesture::Pressed { on, .. }, _) => {
                let clicked: UnitSet = on.iter().map(|placement| placement.unit.id).collect();
                self.select(if pointer.shift { &self.selection.ids ^ &clicked } else { clicked });
            }
            (Gesture::Box { from, to }, _) => self.select_more(self.units_in_box(from, to), pointer.shift),
        }
    }

    /// A click on the first corner closes the polygon.
    fn add_corner(&mut self, deck: DeckIndex, mut points: Vec<Point>, pointer: Pointer) {
        let at = self.layout.on_deck(deck, pointer.at).at;
        let closes = points.len() > 2 && points[0].distance(at) <= HANDLE_GRAB_POINTS * pointer.pixel;
        points.extend((!closes).then(|| self.corner_at(deck, pointer)));
        points.dedup();
        self.gesture = Gesture::Polygon { deck, points };
        if closes {
            self.finish_polygon();
        }
    }

    /// A polygon that is refused stays, to be mended.
    pub fn finish_polygon(&mut self) {
        let Gesture::Polygon { deck, points } = &self.gesture else { return };
        match (self.ring_or_refuse(*deck, points.clone()), &self.tool) {
            (None, _) => {}
            (Some((deck, ring)), Tool::Fill { .. }) => self.fill_polygon(deck, &ring),
            (Some((deck, ring)), _) => self.add_drawn(deck, ring),
        }
    }

    pub fn remove_last_corner(&mut self) {
        if let Gesture::Polygon { points, .. } = &mut self.gesture {
            points.pop();
            self.ship.refused = None;
            if points.is_empty() {
                self.drop_gesture();
            }
        }
    }

    /// Follows the second release.
    pub fn double_click(&mut self, pointer: Pointer) {
        self.finish_polygon();
        if let (Tool::Select, Some(placement)) = (&self.tool, self.unit_at(pointer.at)) {
            self.select_more(self.block_of(placement), pointer.shift);
            self.selection.is_whole = true;
        }
    }

    /// Before a context menu: the unit under the pointer is selected, unless it is already.
    pub fn point_out(&mut self, on_sheet: Point) {
        if let Some(placement) =
            self.unit_at(on_sheet).filter(|placement| !self.selection.ids.contains(&placement.unit.id))
        {
            self.select([placement.unit.id]);
        }
    }

    /// The pointer is no longer over the canvas.
    pub fn leave(&mut self) {
        if matches!((&self.tool, &self.gesture), (Tool::Place { .. }, Gesture::Carry(_))) {
            self.drop_gesture();
        }
        self.pointer = None;
        self.preview_fill();
    }

    fn select_more(&mut self, mut ids: Vec<UnitId>, keep: bool) {
        ids.extend(self.selection.ids.iter().filter(|_| keep));
        self.select(ids);
    }

    fn start_drag(&mut self, pressed: Pointer, on: Option<Placement>) {
        let Some(placement) = on else { return self.gesture = Gesture::Box { from: pressed.at, to: pressed.at } };
        if !self.selection.ids.contains(&placement.unit.id) {
            self.select([placement.unit.id]);
        }
        self.pick_up(Grip::Drag, pressed, placement.deck);
    }

    fn pick_up(&mut self, grip: Grip, pointer: Pointer, deck: DeckIndex) {
        self.gesture = Gesture::Idle;
        let grabbed_at = self.layout.on_deck(deck, pointer.at);
        let mut rest = self.plan().clone();
        let (name, units) = match grip {
            Grip::Drag if pointer.alt => ("Duplicate", rest.number(self.selection.units.iter().copied())),
            _ => {
                let Some(units) = self.movable() else { return };
                rest.remove(&units.iter().map(|placement| placement.unit.id).collect());
                (if grip == Grip::Handle { "Turn" } else { "Move" }, units)
            }
        };
        let carry = Carry::new(name, grip, self.committed.follow(rest), units, grabbed_at);
        let is_block = self.selection.is_whole && grip == Grip::Drag && !pointer.alt;
        self.gesture = Gesture::Carry(if is_block { carry.may_flow() } else { carry }.into());
    }

    fn raise_ghost(&mut self) {
        if let Tool::Place { lot, heading } = &self.tool {
            let mut rest = self.plan().clone();
            let lot = rest.find_or_add_lot(lot);
            let units = rest.number([Placement::new(DeckIndex(0), lot, Pose::new(0.0, 0.0, *heading))]);
            self.hold("Place", rest, units);
        }
    }

    /// Puts new units under the pointer until a click. It holds those on the first one's deck.
    pub(super) fn hold(&mut self, name: &'static str, rest: Plan, units: Vec<Placement>) {
        let rest = self.committed.follow(rest);
        let grabbed_at = Spot { deck: units[0].deck, at: centre_of(&rest, &units) };
        self.gesture = Gesture::Carry(Carry::new(name, Grip::Ghost, rest, units, grabbed_at).into());
    }

    pub(super) fn follow_pointer(&mut self) {
        let Gesture::Carry(carry) = &mut self.gesture else { return };
        if let Some(pointer) = self.pointer {
            carry.follow(pointer, &self.layout, self.aids);
        }
        let draft = carry.rest.follow(carry.plan());
        self.show(Some(draft));
    }

    fn put_down(&mut self, carry: &Carry) {
        let plan = self.draft.as_ref().map_or_else(|| carry.plan(), |draft| draft.plan().clone());
        let ashore = self.plan().unit_count().saturating_sub(plan.unit_count());
        let result = self.commit(carry.name, plan, false);
        self.drop_gesture();
        if self.told(carry.name, result).is_some() {
            self.reveal(&[carry.anchor().unit.lot]);
            let was_whole = self.selection.is_whole;
            self.select(carry.ids());
            self.selection.is_whole = was_whole && carry.units.len() > 1;
            if let Some((fit, all)) = carry.fit().filter(|(fit, all)| fit < all) {
                let quay = if ashore > 0 {
                    format!(", and {} went back to the quay", thousands(ashore))
                } else {
                    String::new()
                };
                self.refuse(format!(
                    "{} of {} fit there. {} stayed where they were{quay}.",
                    thousands(fit),
                    thousands(all),
                    thousands(all - fit - ashore)
                ));
            }
        }
    }
}
