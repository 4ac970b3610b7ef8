//! Units of one lot that stand together.

use crate::check::{DeckView, Vehicle};
use crate::geometry::{Bounds, Grid, Point};
use crate::model::Plan;
use crate::wording::{one_line, tonnes};

/// Units this much further apart than their gaps require are still of one block, so a row of pillars splits none.
const SLACK: f64 = 1.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub lot: usize,
    /// By index on the deck.
    pub units: Vec<usize>,
    pub bounds: Bounds,
    /// The centre of the unit nearest the middle, so that it is on the block whatever its shape.
    pub heart: Point,
}

impl Block {
    /// From the fullest, "BRV/BAL 212 Hatchback 275.6 t", to the count alone.
    pub fn labels(&self, plan: &Plan) -> [String; 3] {
        let (lot, count) = (&plan.lots[self.lot], self.units.len());
        let weight = lot.weight.map(|weight| tonnes(weight * count as f64).replace(' ', "\u{A0}")).unwrap_or_default();
        // "10 40 ft trailer" would read as one number.
        let times = if lot.title().starts_with(|letter: char| letter.is_ascii_digit()) { " ×" } else { "" };
        let short = format!("{} {count}{times} {}", lot.route(), lot.title());
        let comma =
            if short.ends_with(|letter: char| letter.is_ascii_digit()) && lot.weight.is_some() { "," } else { "" };
        [format!("{short}{comma} {weight}"), short, count.to_string()].map(|label| one_line(label.trim()))
    }
}

/// Largest first.
pub fn blocks(deck: DeckView, lot_is_shown: impl Fn(usize) -> bool) -> Vec<Block> {
    let mut taken = vec![false; deck.units.len()];
    let mut blocks = Vec::new();
    for seed in (0..deck.units.len()).filter(|&unit| lot_is_shown(deck.units[unit].lot)) {
        if !taken[seed] {
            blocks.push(grow(deck, seed, &mut taken));
        }
    }
    blocks.sort_by_key(|block| std::cmp::Reverse(block.units.len()));
    blocks
}

pub fn block_around(deck: DeckView, unit: usize) -> Block {
    grow(deck, unit, &mut vec![false; deck.units.len()])
}

/// The footprints of `index` that hang together with `seed`, which are then `taken`. None, if it is taken already.
pub fn cluster(
    index: &Grid,
    seed: usize,
    vehicle: &Vehicle,
    taken: &mut [bool],
    is_alike: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let reach = vehicle.clearances.cargo.widest() + SLACK;
    let (mut units, mut next) = (Vec::from_iter((!std::mem::replace(&mut taken[seed], true)).then_some(seed)), 0);
    // In a heap, each unit would find all the others again; one search for each spot is enough.
    let mut searched = rustc_hash::FxHashSet::default();
    while let Some(&unit) = units.get(next) {
        next += 1;
        let area = index.bounds(unit);
        if searched.insert([area.min, area.max].map(|corner| (corner * 2.0).to_array().map(|half| half as i32))) {
            index.each(area.grown(reach), |other| {
                if !taken[other] && is_alike(other) {
                    taken[other] = true;
                    units.push(other);
                }
            });
        }
    }
    units
}

fn grow(deck: DeckView, seed: usize, taken: &mut [bool]) -> Block {
    let lot = deck.units[seed].lot;
    let units = cluster(deck.index(), seed, &deck.vehicles[lot], taken, |other| deck.units[other].lot == lot);
    let centres = || units.iter().map(|&unit| deck.units[unit].pose.at);
    let middle = centres().sum::<Point>() / units.len() as f64;
    let heart = centres().min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
    let bounds = Bounds::around(units.iter().map(|&unit| deck.index().bounds(unit)));
    Block { lot, bounds, heart: heart.unwrap_or(middle), units }
}
