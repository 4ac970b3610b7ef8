//! The parts that a ship is drawn from, and the edits to them.

use itertools::Itertools;

use super::{
    Cause, Deck, DeckIndex, Fault, Limits, Obstacle, Panel, PanelPosition, Ramp, RampEnd, Ship, Zone, unused_id,
};
use crate::geometry::{Bounds, Point, Region, Ring, point, round_to_mm};

/// In metres, where the planner has given none yet: the clear height of a deck, and the depth of its structure.
const USUAL_HEIGHT: f64 = 2.2;
const USUAL_DEPTH: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartKind {
    Outline,
    Hole,
    Obstacle,
    Zone,
    Panel,
    Landing,
}

impl PartKind {
    pub const ALL: [Self; 6] = [Self::Outline, Self::Hole, Self::Obstacle, Self::Zone, Self::Panel, Self::Landing];

    pub fn name(self) -> &'static str {
        ["Outline", "Hole", "Obstacle", "Zone", "Panel", "Ramp"][self as usize]
    }
}

/// One ring of a deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub deck: DeckIndex,
    pub kind: PartKind,
    /// In the deck's list of that kind; for a landing, in the ship's ramps.
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PillarRow {
    pub first: Point,
    pub spacing: f64,
    pub count: u16,
    pub size: f64,
    /// With a second row across the centreline.
    pub both_sides: bool,
}

impl Ship {
    pub fn parts(&self, deck: DeckIndex) -> impl Iterator<Item = (Part, &Ring)> {
        let own = &self.decks[deck];
        let counts = [1, own.holes.len(), own.obstacles.len(), own.zones.len(), own.panels.len(), self.ramps.len()];
        let parts = PartKind::ALL
            .into_iter()
            .zip(counts)
            .flat_map(move |(kind, count)| (0..count).map(move |index| Part { deck, kind, index }));
        parts.filter_map(|part| Some((part, self.ring(part)?)))
    }

    pub fn ring(&self, Part { deck, kind, index }: Part) -> Option<&Ring> {
        let deck = self.decks.get(deck)?;
        Some(match kind {
            PartKind::Outline => &deck.outline,
            PartKind::Hole => deck.holes.get(index)?,
            PartKind::Obstacle => &deck.obstacles.get(index)?.outline,
            PartKind::Zone => &deck.zones.get(index)?.outline,
            PartKind::Panel => &deck.panels.get(index)?.outline,
            PartKind::Landing => &self.ramps.get(index)?.ends().find(|end| end.deck == deck.id)?.landing,
        })
    }

    pub fn set_ring(&mut self, Part { deck, kind, index }: Part, ring: Ring) {
        let deck = &mut self.decks[deck];
        match kind {
            PartKind::Outline => deck.outline = ring,
            PartKind::Hole => deck.holes[index] = ring,
            PartKind::Obstacle => deck.obstacles[index].outline = ring,
            PartKind::Zone => deck.zones[index].outline = ring,
            PartKind::Panel => deck.panels[index].outline = ring,
            PartKind::Landing => self.ramps[index]
                .ends_mut()
                .filter(|end| end.deck == deck.id)
                .for_each(|end| end.set_landing(ring.clone())),
        }
    }

    /// With the usual settings for its kind, or else those of the part that it is `like`. An outline replaces the old.
    pub fn add_part(&mut self, deck: DeckIndex, kind: PartKind, outline: Ring, like: Option<usize>) -> Part {
        fn push<T>(list: &mut Vec<T>, item: T) -> usize {
            list.push(item);
            list.len() - 1
        }
        // Heights under panels are worked out from the floors.
        if kind == PartKind::Panel {
            self.estimate_floors();
        }
        let own = &mut self.decks[deck];
        let index = match kind {
            PartKind::Outline => {
                own.outline = outline;
                0
            }
            PartKind::Hole => push(&mut own.holes, outline),
            PartKind::Obstacle => {
                let id = unused_id("O", own.obstacles.iter().map(|obstacle| &obstacle.id));
                push(&mut own.obstacles, Obstacle { id, outline })
            }
            PartKind::Zone => {
                let id = unused_id("Zone ", own.zones.iter().map(|zone| &zone.id));
                let (keep_clear, limits) =
                    like.map_or((true, Limits::default()), |zone| (own.zones[zone].keep_clear, own.zones[zone].limits));
                push(&mut own.zones, Zone { id, outline, keep_clear, limits })
            }
            PartKind::Panel => {
                let id = unused_id("Panel ", own.panels.iter().map(|panel| &panel.id));
                let position = |id: &str, lift, stowed| PanelPosition { id: id.into(), lift, stowed };
                let usual = || {
                    vec![
                        position("normal", 0.0, false),
                        position("stowed", own.limits.clear_height.unwrap_or(USUAL_HEIGHT), true),
                    ]
                };
                let model = like.map_or(own.panels.last(), |panel| own.panels.get(panel));
                let (depth, positions) =
                    model.map_or_else(|| (USUAL_DEPTH, usual()), |panel| (panel.depth, panel.positions.clone()));
                push(&mut own.panels, Panel { id, outline, depth, positions, setting: 0 })
            }
            PartKind::Landing => {
                let (id, from) =
                    (unused_id("Ramp ", self.ramps.iter().map(|ramp| &ramp.id)), RampEnd::new(&own.id, outline));
                let to = self
                    .next_towards_quay(deck)
                    .map(|next| RampEnd { deck: self.decks[next].id.clone(), ..from.clone() });
                push(&mut self.ramps, Ramp { id, from, to, max_weight: None, clear_height: None, width: None })
            }
        };
        Part { deck, kind, index }
    }

    /// The deck above or below. `None` on the deck that meets the quay, and while there is no such deck.
    fn next_towards_quay(&self, deck: DeckIndex) -> Option<DeckIndex> {
        let order = self.decks_from_top();
        let level = |deck: DeckIndex| order.iter().position(|&other| other == deck);
        let quay = self.ramps.iter().find(|ramp| ramp.to.is_none())?;
        let (own, quay) = (level(deck)?, level(self.deck_index(&quay.from.deck)?)?);
        (own != quay).then(|| order[if own < quay { own + 1 } else { own - 1 }])
    }

    /// Gives each deck that has none a floor just over the deck below, for the planner to correct.
    fn estimate_floors(&mut self) {
        let mut next = 0.0;
        for deck in &mut self.decks {
            next = round_to_mm(
                *deck.floor.get_or_insert(next) + deck.limits.clear_height.unwrap_or(USUAL_HEIGHT) + USUAL_DEPTH,
            );
        }
    }

    /// A landing takes its ramp with it. The outline stays.
    pub fn remove_part(&mut self, Part { deck, kind, index }: Part) {
        let deck = &mut self.decks[deck];
        match kind {
            PartKind::Outline => {}
            PartKind::Hole => drop(deck.holes.remove(index)),
            PartKind::Obstacle => drop(deck.obstacles.remove(index)),
            PartKind::Zone => drop(deck.zones.remove(index)),
            PartKind::Panel => drop(deck.panels.remove(index)),
            PartKind::Landing => drop(self.ramps.remove(index)),
        }
    }

    /// Adds the part's mirror image about the centreline. An outline becomes its port half and that half's image.
    pub fn mirror_part(&mut self, part: Part) -> Result<Part, Fault> {
        let Some(ring) = self.ring(part) else { return Ok(part) };
        if part.kind == PartKind::Landing {
            let (id, ramp) = (unused_id("Ramp ", self.ramps.iter().map(|ramp| &ramp.id)), &self.ramps[part.index]);
            self.ramps.push(Ramp {
                id,
                from: ramp.from.mirrored(),
                to: ramp.to.as_ref().map(RampEnd::mirrored),
                ..*ramp
            });
            return Ok(Part { index: self.ramps.len() - 1, ..part });
        }
        if part.kind != PartKind::Outline {
            return Ok(self.add_part(part.deck, part.kind, ring.mirrored(), Some(part.index)));
        }
        let drawn = if ring.bounds().max.y > 0.0 { ring.clone() } else { ring.mirrored() };
        let reach = drawn.bounds().join(drawn.mirrored().bounds());
        let half = |ring: &Ring, side: Bounds| ring.region().intersection(&Region::rectangle(side));
        let port = half(&drawn, Bounds { min: point(reach.min.x, 0.0), ..reach });
        let whole = Region::union([port, half(&drawn.mirrored(), Bounds { max: point(reach.max.x, 0.0), ..reach })]);
        let place = format!("deck {}, outline", self.decks[part.deck].id);
        let points = whole.rings().exactly_one().map_err(|_| Cause::HalvesApart.at(&place))?;
        self.set_ring(part, Ring::new(points).map_err(|fault| Cause::Ring(fault).at(&place))?);
        Ok(part)
    }

    pub fn add_pillars(&mut self, deck: DeckIndex, row: PillarRow) -> Result<(), Fault> {
        let obstacles = &mut self.decks[deck].obstacles;
        let taken: std::collections::HashSet<_> = obstacles.iter().map(|obstacle| obstacle.id.clone()).collect();
        let ids = (1..).map(|number| format!("P{number}")).filter(|id| !taken.contains(id));
        let sides = [1.0, -1.0].into_iter().take(if row.both_sides && row.first.y != 0.0 { 2 } else { 1 });
        for ((step, side), id) in itertools::iproduct!(0..row.count, sides).zip(ids) {
            let centre = point(row.first.x + f64::from(step) * row.spacing, row.first.y * side);
            let corners = Bounds::near(centre, row.size / 2.0).corners().map(|corner| corner.map(round_to_mm));
            let outline =
                Ring::new(corners.into()).map_err(|fault| Cause::Ring(fault).at(format_args!("pillar {id}")))?;
            obstacles.push(Obstacle { id, outline });
        }
        Ok(())
    }

    /// Puts a deck on top, with an id of its own, and gives its index.
    pub fn add_deck(&mut self, mut deck: Deck) -> DeckIndex {
        let above = |below: &Deck| Some(below.floor? + below.limits.clear_height.unwrap_or(USUAL_HEIGHT) + USUAL_DEPTH);
        deck.id = unused_id("", self.decks.iter().map(|deck| &deck.id));
        deck.floor = self.decks.iter().filter_map(above).reduce(f64::max).map(round_to_mm);
        self.decks.push_and_get_key(deck)
    }

    /// With its ramps.
    pub fn remove_deck(&mut self, deck: DeckIndex) {
        let id = self.decks.remove(deck).id;
        self.ramps.retain(|ramp| ramp.ends().all(|end| end.deck != id));
    }

    /// The two change places, and so floor heights too.
    pub fn swap_decks(&mut self, a: DeckIndex, b: DeckIndex) {
        (self.decks[a].floor, self.decks[b].floor) = (self.decks[b].floor, self.decks[a].floor);
        self.decks.swap(a, b);
    }
}
