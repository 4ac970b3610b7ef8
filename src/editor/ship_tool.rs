//! Drawing and reshaping the ship, on the same canvas as its cargo.

use std::sync::Arc;

use itertools::Itertools;

use super::{Editor, Gesture, Pointer, Spot, Tool};
use crate::geometry::{Bounds, Ground, Point, Region, Ring, RingFault, Segment, Solid, point, round_to_mm};
use crate::model::{DeckIndex, Fault, Hold, Part, PartKind, Ship, unused_id};
use crate::wording::{round_step, rounded};

const GRAB_POINTS: f64 = 8.0;

/// What a new ring becomes.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawn {
    Part(PartKind),
    /// Only its length along the ship counts.
    Hold,
    /// Of the lot with this id, whose rectangle is shown at `centre`.
    Footprint {
        lot: String,
        centre: Spot,
    },
}

#[derive(Clone, Debug, Default)]
pub struct ShipState {
    /// The deck that is being worked on.
    pub deck: DeckIndex,
    pub part: Option<Part>,
    /// A ring that was refused, on its deck, and the place where it crosses itself.
    pub refused: Option<(Vec<Point>, Spot)>,
}

impl ShipState {
    pub(super) fn follow(&mut self, ship: &Ship) {
        self.deck = self.deck.min(DeckIndex(ship.decks.len() - 1));
        self.part = self.part.filter(|&part| ship.ring(part).is_some());
        self.refused = None;
    }
}

impl Editor {
    pub fn ship_state(&self) -> &ShipState {
        &self.ship
    }

    pub fn choose_deck(&mut self, deck: DeckIndex) {
        self.ship = ShipState { deck, ..ShipState::default() };
    }

    pub fn choose_part(&mut self, part: Part) {
        self.ship = ShipState { deck: part.deck, part: Some(part), refused: None };
    }

    /// One history step on the ship. The stow stays, on the decks with the same ids.
    pub fn edit_ship<T>(&mut self, name: &str, change: impl FnOnce(&mut Ship) -> Result<T, Fault>) -> Option<T> {
        self.attempt(name, |plan| {
            let mut ship = Ship::clone(&plan.ship);
            let result = change(&mut ship)?;
            plan.set_ship(ship).map(|()| result)
        })
    }

    /// As [`Self::edit_ship`], for a change that only its result can be refused for. Says whether it was made.
    pub fn change_ship(&mut self, name: &str, change: impl FnOnce(&mut Ship)) -> bool {
        let made = self.edit_ship(name, |ship| {
            change(ship);
            Ok(())
        });
        made.is_some()
    }

    /// The corner under the pointer, or else the whole of the chosen part.
    pub fn remove_part(&mut self) {
        match (self.ship.part, self.hovered_corner()) {
            (Some(part), Some(corner)) => {
                let mut points = self.plan().ship.ring(part).map_or(Vec::new(), |ring| ring.points().to_vec());
                points.remove(corner);
                self.set_part_ring(points);
            }
            (Some(Part { kind: PartKind::Outline, .. }), None) => {
                self.refuse("A deck needs its outline. Draw another, or remove the deck.")
            }
            (Some(part), None) => {
                self.ship.part = None;
                self.change_ship("Remove from the ship", |ship| ship.remove_part(part));
            }
            (None, _) => {}
        }
    }

    pub fn mirror_part(&mut self) {
        if let Some(part) = self.ship.part.and_then(|part| self.edit_ship("Mirror", |ship| ship.mirror_part(part))) {
            self.choose_part(part);
        }
    }

    /// Gives the chosen part another ring, if that is a sound one.
    pub fn set_part_ring(&mut self, points: Vec<Point>) {
        let Some(part) = self.ship.part else { return };
        if let Some((_, ring)) = self.ring_or_refuse(part.deck, points) {
            self.change_ship("Reshape", |ship| ship.set_ring(part, ring));
        }
    }

    pub(super) fn ring_or_refuse(&mut self, deck: DeckIndex, points: Vec<Point>) -> Option<(DeckIndex, Ring)> {
        let ring = Ring::new(points.clone()).inspect_err(|fault| {
            self.refuse(format!("The ring was refused: it {fault}."));
            self.ship.refused =
                if let RingFault::CrossesItself(at) = *fault { Some((points, Spot { deck, at })) } else { None };
        });
        Some((deck, ring.ok()?))
    }

    pub(super) fn drawing_deck(&self, on_sheet: Point) -> DeckIndex {
        match &self.tool {
            Tool::Ship { draws: Some(Drawn::Footprint { centre, .. }) } => centre.deck,
            // A new outline may lie well outside the old one, over its neighbours.
            Tool::Ship { draws: Some(Drawn::Part(PartKind::Outline)) } => self.ship.deck,
            _ => self.layout.spot(on_sheet).deck,
        }
    }

    /// Where a click would put a corner: on a corner of the ship, or else on a grid as fine as the zoom can show.
    pub fn corner_at(&self, deck: DeckIndex, pointer: Pointer) -> Point {
        let at = self.layout.on_deck(deck, pointer.at).at;
        if let Some(room) = self.footprint_room() {
            let step = round_step(4.0 * pointer.pixel);
            return (room.centre() + ((at - room.centre()) / step).round() * step).clamp(room.min, room.max);
        }
        if pointer.ctrl || !self.aids.snapping {
            return at.map(round_to_mm);
        }
        let (near, in_hand) =
            (Bounds::near(at, GRAB_POINTS * pointer.pixel), matches!(self.gesture, Gesture::Reshape { .. }));
        let others = self.plan().ship.parts(deck).filter(|(part, _)| !in_hand || Some(*part) != self.ship.part);
        let corners = others.flat_map(|(_, ring)| ring.points()).copied().filter(|&corner| near.contains(corner));
        let step = round_step(2.0 * pointer.pixel);
        corners
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
            .unwrap_or(((at / step).round() * step).map(round_to_mm))
    }

    /// The rectangle that a footprint is being drawn in, on its deck.
    pub fn footprint_room(&self) -> Option<Bounds> {
        let Tool::Ship { draws: Some(Drawn::Footprint { lot, centre }) } = &self.tool else { return None };
        let lot = &self.plan().lots[self.plan().lot_index(lot)?];
        Some(Bounds::centred(centre.at, point(lot.length, lot.width)))
    }

    pub(super) fn draw_rectangle(&mut self, from: Pointer, to: Pointer) {
        let deck = self.drawing_deck(from.at);
        let corners = Bounds::between(self.corner_at(deck, from), self.corner_at(deck, to)).corners();
        self.ring_or_refuse(deck, corners.into()).into_iter().for_each(|(deck, ring)| self.add_drawn(deck, ring));
    }

    /// Adds a ring as what the tool is set to draw.
    pub fn add_drawn(&mut self, deck: DeckIndex, ring: Ring) {
        let Tool::Ship { draws: Some(drawn) } = self.tool.clone() else { return };
        self.set_tool(Tool::Ship { draws: None });
        match drawn {
            Drawn::Part(kind) => {
                let part = self.edit_ship(&format!("Draw the {}", kind.name().to_lowercase()), |ship| {
                    Ok(ship.add_part(deck, kind, ring, None))
                });
                part.into_iter().for_each(|part| self.choose_part(part));
            }
            Drawn::Hold => {
                self.change_ship("Draw the hold", |ship| {
                    let id = unused_id("", ship.holds.iter().map(|hold| &hold.id));
                    ship.holds.push(Hold { id, from: ring.bounds().min.x, to: ring.bounds().max.x });
                });
            }
            Drawn::Footprint { lot, centre } => {
                let footprint = ring.map(|corner| (corner - centre.at).map(|metres| rounded(metres, 4))).ok();
                self.change("Draw the footprint", |plan| {
                    Arc::make_mut(&mut plan.lots)
                        .iter_mut()
                        .filter(|own| own.id == lot)
                        .for_each(|own| own.footprint.clone_from(&footprint));
                });
                self.set_tool(Tool::Select);
            }
        }
    }

    fn hovered_corner(&self) -> Option<usize> {
        let (part, pointer) = self.ship.part.zip(self.pointer)?;
        let at = self.layout.on_deck(part.deck, pointer.at).at;
        let points = self.plan().ship.ring(part)?.points();
        let nearest = points.iter().position_min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))?;
        // On a pillar seen from far off, the corners would leave nothing to take the whole by.
        let reach = (GRAB_POINTS * pointer.pixel).min(Bounds::of(points.iter().copied()).size().max_element() / 4.0);
        (points[nearest].distance(at) <= reach).then_some(nearest)
    }

    /// A corner of the chosen part; or the middle of an edge, which becomes a corner; or else the smallest part there.
    pub(super) fn grab_part(&mut self, pointer: Pointer) {
        let (ship, reach) = (self.plan().ship.clone(), GRAB_POINTS * pointer.pixel);
        if let Some((part, ring)) = self.ship.part.and_then(|part| Some((part, ship.ring(part)?))) {
            let (from, mut points) = (self.layout.on_deck(part.deck, pointer.at), ring.points().to_vec());
            let has_middle =
                |edge: &Segment| edge.vector().length() > 4.0 * reach && edge.at(0.5).distance(from.at) <= reach;
            let corner = self.hovered_corner().or_else(|| {
                let (index, edge) = Segment::around(ring.points()).find_position(has_middle)?;
                points.insert(index + 1, edge.at(0.5));
                Some(index + 1)
            });
            if corner.is_some() {
                return self.gesture = Gesture::Reshape { from, start: points.clone(), corner, points };
            }
        }
        let from = self.layout.spot(pointer.at);
        let is_under = |(_, ring): &(Part, &Ring)| {
            let ground = || Ground::new(Region::within(ring.points()));
            ring.bounds().grown(reach).contains(from.at)
                && (ground().contains(from.at) || ground().nearest_edge(from.at, reach / 2.0).is_some())
        };
        match ship.parts(from.deck).filter(is_under).min_by(|a, b| a.1.area().total_cmp(&b.1.area())) {
            Some((part, ring)) => {
                // The outline and the panels are under every stray drag, so they move only once they are chosen.
                let moves = self.ship.part == Some(part) || !matches!(part.kind, PartKind::Outline | PartKind::Panel);
                self.choose_part(part);
                if moves {
                    self.gesture = Gesture::Reshape {
                        from,
                        start: ring.points().to_vec(),
                        corner: None,
                        points: ring.points().to_vec(),
                    };
                }
            }
            None => self.choose_deck(from.deck),
        }
    }

    pub(super) fn reshape(&mut self, pointer: Pointer) {
        let Gesture::Reshape { from, start, corner, points } = &self.gesture else { return };
        let offset = self.layout.on_deck(from.deck, pointer.at).at - from.at;
        if start == points && offset.length() < 4.0 * pointer.pixel {
            return;
        }
        let held = corner.unwrap_or(0);
        let target =
            self.corner_at(from.deck, Pointer { at: start[held] + offset + self.layout.shift(from.deck), ..pointer });
        let moved = |(index, &p): (usize, &Point)| {
            if corner.is_none_or(|corner| corner == index) {
                (p + target - start[held]).map(|metres| rounded(metres, 4))
            } else {
                p
            }
        };
        self.gesture = Gesture::Reshape {
            points: start.iter().enumerate().map(moved).collect(),
            from: *from,
            start: start.clone(),
            corner: *corner,
        };
    }
}
