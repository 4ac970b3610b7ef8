//! The ways off a deck, and where they lead.

use std::collections::VecDeque;

use crate::check::exceeds;
use crate::geometry::Bounds;
use crate::model::{DeckIndex, Mouth, PerDeck, Ramp, Ship};

/// A ramp must be this much wider than a vehicle.
const RAMP_MARGIN: f64 = 0.5;

/// One end of a ramp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    /// By its place in the ship's list.
    pub ramp: usize,
    pub deck: DeckIndex,
    /// The deck at the other end. `None` is the quay.
    pub to: Option<DeckIndex>,
    /// `None` where it is enough to reach the landing.
    pub mouth: Option<Mouth>,
    pub landing: Bounds,
}

/// The end of a vehicle that goes over a ramp first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Facing {
    NoseFirst,
    /// On to the quay, or where there is no mouth, it does not matter.
    Either,
    TailFirst,
}

/// A door, and how it is driven through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gate {
    /// By its place among the ship's doors.
    pub door: usize,
    pub facing: Facing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RampLimit {
    Width,
    Height,
    Weight,
}

/// What a unit asks of a ramp.
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub width: f64,
    pub headroom: Option<f64>,
    pub weight: Option<f64>,
}

impl Load {
    /// The first of a ramp's limits that it is over.
    pub fn refused_by(self, ramp: &Ramp) -> Option<RampLimit> {
        let is_over =
            |need: Option<f64>, limit: Option<f64>| need.zip(limit).is_some_and(|(need, limit)| exceeds(need, limit));
        if is_over(Some(self.width + RAMP_MARGIN), ramp.width) {
            Some(RampLimit::Width)
        } else if is_over(self.headroom, ramp.clear_height) {
            Some(RampLimit::Height)
        } else {
            is_over(self.weight, ramp.max_weight).then_some(RampLimit::Weight)
        }
    }
}

/// The ship's ramps, as a network of decks.
#[derive(Debug)]
pub struct Doors {
    /// The two ends of a ramp follow each other.
    pub all: Vec<Door>,
    pub on_deck: PerDeck<Vec<usize>>,
}

impl Doors {
    pub fn new(ship: &Ship) -> Self {
        let mut doors = Self { all: Vec::new(), on_deck: ship.per_deck(Vec::new()) };
        for (index, ramp) in ship.ramps.iter().enumerate() {
            for end in ramp.ends() {
                let Some(deck) = ship.deck_index(&end.deck) else { continue };
                let to = ramp.other_end(end).and_then(|far| ship.deck_index(&far.deck));
                doors.on_deck[deck].push(doors.all.len());
                doors.all.push(Door {
                    ramp: index,
                    deck,
                    to,
                    mouth: ship.mouth(ramp, end),
                    landing: end.landing.bounds(),
                });
            }
        }
        doors
    }

    /// The door at the other end of its ramp.
    pub(super) fn far_end(&self, door: usize) -> Option<usize> {
        self.on_deck[self.all[door].to?].iter().copied().find(|&far| self.all[far].ramp == self.all[door].ramp)
    }

    /// For each deck, the fewest ramps between it and the quay, of those that are `open`.
    pub fn ramps_to_quay(&self, open: impl Fn(usize) -> bool) -> PerDeck<Option<usize>> {
        let mut ramps: PerDeck<_> = self.on_deck.iter().map(|_| None).collect();
        let to_quay = self.all.iter().filter(|door| door.to.is_none() && open(door.ramp));
        let mut queue: VecDeque<_> = to_quay.map(|door| (door.deck, 1)).collect();
        while let Some((deck, count)) = queue.pop_front() {
            if ramps[deck].is_none() {
                ramps[deck] = Some(count);
                let onward = self.on_deck[deck].iter().map(|&door| self.all[door]).filter(|door| open(door.ramp));
                queue.extend(onward.filter_map(|door| Some((door.to?, count + 1))));
            }
        }
        ramps
    }

    /// The decks that a way from some `loaded` deck to the quay could cross: all but the dead ends.
    pub fn crossed_from(&self, loaded: impl Fn(DeckIndex) -> bool) -> PerDeck<bool> {
        let mut crossed: PerDeck<_> = self.on_deck.iter().map(|_| true).collect();
        let is_dead_end = |crossed: &PerDeck<bool>, deck: DeckIndex| {
            let exits = self.on_deck[deck].iter().filter(|&&door| self.all[door].to.is_none_or(|to| crossed[to]));
            crossed[deck] && !loaded(deck) && exits.count() <= 1
        };
        while let Some(deck) = crossed.keys().find(|&deck| is_dead_end(&crossed, deck)) {
            crossed[deck] = false;
        }
        crossed
    }
}
