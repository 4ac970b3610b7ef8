//! The plan's directions, as one lot and one deck see them.

use itertools::Itertools;

use crate::geometry::{Bounds, Ground, Placed, Region};
use crate::model::{Deck, Direction, Lot, Place, Plan, Ship};

/// The directions that concern a lot, by their places in the plan's list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directed {
    /// Those whose cargo it is.
    pub bound_by: Vec<usize>,
    /// Those that keep their cargo apart from it.
    pub shunned_by: Vec<usize>,
}

impl Directed {
    pub fn new(plan: &Plan, lot: &Lot) -> Self {
        let shuns = |direction: &Direction| direction.apart.as_ref().is_some_and(|apart| apart.from.matches(lot));
        Self {
            bound_by: plan.directions.iter().positions(|direction| direction.cargo.matches(lot)).collect(),
            shunned_by: plan.directions.iter().positions(shuns).collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.bound_by.iter().chain(&self.shunned_by).copied()
    }

    /// The directions that concern both lots in the same way.
    pub fn shared_with(&self, other: &Self) -> Self {
        let common = |own: &[usize], others: &[usize]| own.iter().copied().filter(|own| others.contains(own)).collect();
        Self {
            bound_by: common(&self.bound_by, &other.bound_by),
            shunned_by: common(&self.shunned_by, &other.shunned_by),
        }
    }

    /// How far units of two lots must keep from each other, while both are aboard.
    pub fn distance_from(&self, other: &Self, directions: &[Direction]) -> f64 {
        let own = self.bound_by.iter().filter(|index| other.shunned_by.contains(index));
        let others = other.bound_by.iter().filter(|index| self.shunned_by.contains(index));
        own.chain(others)
            .filter_map(|&index| directions[index].apart.as_ref())
            .map(|apart| apart.by)
            .fold(0.0, f64::max)
    }
}

/// What a direction closes of a deck to its cargo.
#[derive(Debug)]
pub enum Closure {
    Nothing,
    All,
    Part(Ground),
}

impl Closure {
    /// One for each of the plan's directions.
    pub(super) fn of_deck(plan: &Plan, deck: &Deck) -> Vec<Self> {
        plan.directions.iter().map(|direction| Self::new(&plan.ship, deck, direction)).collect()
    }

    pub fn new(ship: &Ship, deck: &Deck, direction: &Direction) -> Self {
        let [only, never] = [&direction.only, &direction.never]
            .map(|places| places.iter().filter(|place| place.deck == deck.id).collect_vec());
        let is_whole = |places: &[&Place]| places.iter().any(|place| place.is_whole_deck());
        let is_confined = !direction.only.is_empty() && !is_whole(&only);
        if is_whole(&never) || is_confined && only.is_empty() {
            return Self::All;
        }
        if never.is_empty() && !is_confined {
            return Self::Nothing;
        }
        let extent = Self::extent(deck);
        let union = |places: &[&Place]| Region::union(places.iter().map(|place| place.region(ship, extent)));
        let elsewhere = is_confined.then(|| Region::rectangle(extent).difference(&union(&only)));
        Self::Part(Ground::new(Region::union(elsewhere.into_iter().chain([union(&never)]))))
    }

    /// Well beyond the deck, so that a unit that hangs over its edge is still judged.
    fn extent(deck: &Deck) -> Bounds {
        deck.outline.bounds().grown(50.0)
    }

    pub fn region(&self, deck: &Deck) -> Option<Region> {
        match self {
            Self::Nothing => None,
            Self::All => Some(Region::rectangle(Self::extent(deck))),
            Self::Part(ground) => Some(ground.region().clone()),
        }
    }

    pub fn is_entered_by(&self, footprint: &Placed) -> bool {
        match self {
            Self::Nothing => false,
            Self::All => true,
            Self::Part(ground) => footprint.enters(ground),
        }
    }
}
