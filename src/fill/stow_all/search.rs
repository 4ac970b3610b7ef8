//! Further attempts, for when the first leaves cargo behind: the whole ship in other orders, then a deck or two anew.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::stower::Stower;
use super::{LeftBehind, StowOptions, bearing_areas};
use crate::check::Inspection;
use crate::check::route::Roads;
use crate::fill::NoRoom;
use crate::model::{LotIndex, Plan};
use crate::progress::{Cancelled, Progress};

/// How many rounds a load gets: a small one more than a large one, in about the same time. It is a count and not a
/// time, so that the same seed gives the same plan on any machine.
struct Budget {
    units: usize,
    least: usize,
    most: usize,
}

const WHOLE_SHIP: Budget = Budget { units: 10_000, least: 0, most: 4 };
const SOME_DECKS: Budget = Budget { units: 80_000, least: 2, most: 24 };

impl Budget {
    fn rounds(&self, placed: usize) -> usize {
        (self.units / placed.max(1)).clamp(self.least, self.most)
    }
}

/// One order to try the cargo in. The first is the plain one.
#[derive(Default)]
pub(super) struct Attempt {
    pub number: u64,
    /// Each time that a lot is named here it goes earlier.
    pub misses: Vec<LotIndex>,
}

pub(super) struct Outcome {
    pub plan: Plan,
    pub left: Vec<LeftBehind>,
}

impl Outcome {
    fn area_left(&self, start: &Inspection) -> f64 {
        self.left.iter().map(|left| left.units as f64 * start.profiles()[left.lot].slot_area).sum()
    }

    /// Another order often fits what was just missed, but it cannot find room for a shipload more.
    fn near_misses(&self, placed: usize) -> Vec<LotIndex> {
        let is_near = 6 * self.left.iter().map(|left| left.units).sum::<usize>() <= placed;
        let could_fit = |left: &&LeftBehind| left.units > 0 && matches!(left.why, NoRoom::Full | NoRoom::Unreachable);
        self.left.iter().filter(|_| is_near).filter(could_fit).map(|left| left.lot).collect()
    }

    /// With what was placed since `start` taken off so many of the decks that could take `lot`.
    fn reopened(&self, start: &Inspection, roads: &Roads, lot: LotIndex, decks: usize, random: &mut Rng) -> Inspection {
        let bearing = bearing_areas(&start.follow(self.plan.clone()), roads, lot);
        let new = || self.plan.units().filter(|placement| placement.unit.id.0 >= start.plan().next_id);
        let hosts = new().map(|placement| placement.deck).dedup().filter(|&deck| bearing[deck] > 0.0);
        let (hosts, mut plan) = (random.choose_multiple(hosts, decks), self.plan.clone());
        plan.remove(
            &new().filter(|placement| hosts.contains(&placement.deck)).map(|placement| placement.unit.id).collect(),
        );
        start.follow(plan)
    }
}

pub(super) fn best_outcome(
    start: &Inspection,
    options: &StowOptions,
    progress: &Progress,
) -> Result<Outcome, Cancelled> {
    let roads = Arc::new(Roads::default());
    let mut best = Stower::new(start, roads.clone(), options, &Attempt::default(), progress)?.run()?;
    let placed = best.plan.unit_count() - start.plan().unit_count();
    let whole = WHOLE_SHIP.rounds(placed);
    let (rounds, mut random, mut misses) =
        (whole + SOME_DECKS.rounds(placed), Rng::with_seed(options.seed), Vec::new());
    for round in 0..rounds {
        progress.report(rounds + round, 2 * rounds)?;
        let missed = best.near_misses(placed);
        if missed.is_empty() {
            break;
        }
        misses.extend(&missed);
        // Roads serve one setting of the panels.
        let roads = if round < whole || best.plan.ship == start.plan().ship { roads.clone() } else { Arc::default() };
        let trials = [1, 2].map(|trial| {
            let number = (2 * round + trial) as u64;
            if round < whole {
                return (
                    start.clone(),
                    Attempt { number, misses: if trial == 1 { misses.clone() } else { Vec::new() } },
                );
            }
            let lot = missed[random.usize(..missed.len())];
            let attempt = Attempt { number: number + random.u64(..2), misses: vec![lot; random.usize(..2)] };
            (best.reopened(start, &roads, lot, trial, &mut random), attempt)
        });
        let run = |(from, attempt): &(Inspection, Attempt)| {
            Stower::new(from, roads.clone(), options, attempt, progress)?.run()
        };
        for other in trials.par_iter().map(run).collect::<Result<Vec<_>, _>>()? {
            best = if other.area_left(start) < best.area_left(start) { other } else { best };
        }
    }
    Ok(best)
}
