//! Units of like cargo that stand together.

use itertools::Itertools;

use crate::check::{DeckView, Profile};
use crate::geometry::{Bounds, Grid, Placed, Point, Region};
use crate::model::{Lot, LotIndex, Plan};
use crate::wording::{one_line, tonnes};

/// Units this much further apart than their gaps require are still of one block, so a row of pillars splits none.
const SLACK: f64 = 1.2;

/// In square metres. A block's outline leaves out smaller holes.
const LEAST_HOLE: f64 = 30.0;

/// Like cargo that stands together on one deck.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// Its lots, in order. Most blocks have one, and all have the ports and the power of the first.
    pub lots: Vec<LotIndex>,
    /// `None` if a lot has no weight.
    pub tonnes: Option<f64>,
    /// By index on the deck.
    pub units: Vec<usize>,
    pub bounds: Bounds,
    /// The centre of the unit nearest the middle, so that it is on the block whatever its shape.
    pub heart: Point,
}

impl Block {
    /// Of some units, by their indexes on the deck.
    pub fn of(deck: DeckView, units: Vec<usize>) -> Self {
        let centres = || units.iter().map(|&unit| deck.units[unit].pose.at);
        let middle = centres().sum::<Point>() / units.len() as f64;
        let heart = centres().min_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        let bounds = Bounds::around(units.iter().map(|&unit| deck.index().bounds(unit)));
        let lots = units.iter().map(|&unit| deck.units[unit].lot).sorted().dedup().collect();
        let tonnes = units.iter().map(|&unit| deck.plan.lots[deck.units[unit].lot].weight).sum();
        Self { lots, tonnes, bounds, heart: heart.unwrap_or(middle), units }
    }

    /// The ground that it stands on, without the gaps between its units or the holes that pillars make in it.
    pub fn outline(&self, deck: DeckView) -> Region {
        let reach = deck.profiles[self.lots[0]].clearances.cargo.widest() / 2.0 + 0.3;
        let (upright, askew): (Vec<_>, Vec<_>) =
            self.units.iter().map(|&unit| deck.body(unit).footprint()).partition(Placed::is_upright_rectangle);
        let lanes = Bounds::merge_lanes(upright.iter().map(|unit| unit.bounds().grown(reach)).collect());
        let grown = Region::union(
            lanes.into_iter().map(Region::rectangle).chain(askew.iter().map(|unit| unit.grown_region(reach))),
        );
        grown.without_holes_under(LEAST_HOLE).offset(0.04 - reach, 0.1)
    }

    /// From the fullest, "BRV/BAL 212 × Hatchback 275.6 t", to the count alone.
    pub fn labels(&self, plan: &Plan) -> [String; 3] {
        let count = self.units.len();
        let title = Lot::common_title(plan, &self.lots);
        let weight = self.tonnes.map(|weight| tonnes(weight).replace(' ', "\u{A0}")).unwrap_or_default();
        let short = format!("{} {count} × {title}", plan.lots[self.lots[0]].route());
        let comma =
            if short.ends_with(|letter: char| letter.is_ascii_digit()) && self.tonnes.is_some() { "," } else { "" };
        [format!("{short}{comma} {weight}"), short, count.to_string()].map(|label| one_line(label.trim()))
    }
}

/// Largest first.
pub fn blocks(deck: DeckView, lot_is_shown: impl Fn(LotIndex) -> bool) -> Vec<Block> {
    let mut taken: Vec<_> = deck.units.iter().map(|unit| !lot_is_shown(unit.lot)).collect();
    let mut blocks = Vec::new();
    for seed in 0..deck.units.len() {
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

/// How far apart two units of a block may stand.
pub fn block_reach(profile: &Profile) -> f64 {
    profile.clearances.cargo.widest() + SLACK
}

/// The footprints of `index` that hang together with `seed`, which are then `taken`. None, if it is taken already.
pub fn cluster(
    index: &Grid,
    seed: usize,
    reach: f64,
    taken: &mut [bool],
    is_alike: impl Fn(usize) -> bool,
) -> Vec<usize> {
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
    let is_alike = |other: usize| deck.like.group_of(deck.units[other].lot) == deck.like.group_of(lot);
    let units = cluster(deck.index(), seed, block_reach(&deck.profiles[lot]), taken, is_alike);
    Block::of(deck, units)
}
