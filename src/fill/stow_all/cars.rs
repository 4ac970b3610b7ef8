//! Stows the cars: allots them to decks by area, packs the decks, and learns from each packing what a deck really holds.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::StowOptions;
use super::aisles::Aisles;
use super::allot::{Allotment, Problem};
use super::consignment::Consignment;
use super::directed::MOST_OF_A_DECK;
use super::ground::bearing_ground;
use super::hold::Hold;
use super::pack::{Orders, Packer, Packing};
use super::stable::BallastCurve;
use super::stower::{Stower, prove};
use super::upright::{heel_of, restep};
use crate::geometry::Bounds;
use crate::model::{PerDeck, PerLeg, Placement, Unit};
use crate::progress::{Cancelled, Progress};
use crate::summary::Score;

/// Steps of the first search, and of each that follows a packing.
const STEPS: [usize; 2] = [160_000, 30_000];
const HEAT: [f64; 2] = [4.0, 0.3];
/// Searches that run side by side. It is fixed, so that the result does not depend on the machine.
const SEARCHES: u64 = 2;
/// No more slices than this are packed in all, so that a voyage of many lots gets fewer rounds.
const MOST_PACKED: usize = 500;
const MOST_ROUNDS: usize = 7;
const MENDS: usize = 2;
/// In t·m. A ship that heels less is left as it is.
const UPRIGHT: f64 = 350.0;
/// A ship that is less full can give up one place in fifty, so that every car can be driven out at its turn.
const ROOM_TO_SPARE: f64 = 0.88;

pub(super) fn stow(
    stower: &mut Stower,
    cargo: &[Consignment],
    aisles: PerDeck<Aisles>,
    options: &StowOptions,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let midship = Bounds::around(stower.inspection.decks().map(|deck| deck.site().plating.bounds())).centre().x;
    let aisles = aisles.into_iter_enumerated().collect_vec();
    let holds: Vec<_> =
        aisles.into_par_iter().filter_map(|(deck, aisles)| Hold::new(stower, deck, aisles, midship)).collect();
    let homes = homes(stower, &holds, cargo);
    if homes.iter().all(Vec::is_empty) {
        return Ok(());
    }

    let heel = Score::heel_by_leg(&stower.inspection);
    let ballast = BallastCurve::by_leg(&stower.inspection, cargo);
    let mut cars = Cars { stower, cargo, holds, homes, heel, ballast, options, progress, slices_packed: 0 };
    let packing = cars.allot_and_pack()?;
    let packing = cars.bring_upright(packing)?;
    let packing = cars.mend(packing)?;
    let units = cars.units(&packing).into_iter().map(|(_, placement)| placement).collect_vec();
    stower.add(units);
    Ok(())
}

struct Cars<'a> {
    stower: &'a Stower,
    cargo: &'a [Consignment],
    holds: Vec<Hold>,
    homes: Vec<Vec<usize>>,
    /// Of the cargo that is aboard already.
    heel: PerLeg<f64>,
    ballast: PerLeg<BallastCurve>,
    options: &'a StowOptions,
    progress: &'a Progress,
    slices_packed: usize,
}

impl Cars<'_> {
    fn allot_and_pack(&mut self) -> Result<Packing, Cancelled> {
        let (mut allotment, mut last, mut best) = (None, Packing::default(), None::<Packing>);
        let (is_of_cars, has_room) = (self.cargo.iter().all(|own| own.is_car), self.fullness() < ROOM_TO_SPARE);
        for round in 0..MOST_ROUNDS {
            self.progress.report(3 + round, 15)?;
            let found = search(&self.problem(), allotment.as_ref(), self.options.seed.wrapping_add(round as u64));
            let orders = self.holds.iter().zip(&found.shares).map(|(hold, share)| {
                let mut laid = Vec::new();
                let directions = &self.stower.inspection.plan().directions;
                let is_roomy =
                    hold.lay(&share.stacks, share.traffic, self.cargo, directions, &mut laid) < -0.06 * hold.area;
                Orders {
                    steps: vec![0.0; laid.len()],
                    is_roomy,
                    leaves_room_to_turn: is_of_cars && (is_roomy || has_room),
                    laid,
                    shunned: Vec::new(),
                }
            });
            let mut orders = orders.collect_vec();
            for (own, old) in orders.iter_mut().zip(&last.orders).filter(|(own, old)| own.has_slices_of(old)) {
                own.shunned.clone_from(&old.shunned);
            }
            last = self.pack(orders, &last);
            if last.units_short() == 0 {
                last = self.mend(last)?;
            }
            if best.as_ref().is_none_or(|best| last.units_short() < best.units_short()) {
                best = Some(last.clone());
            }
            let excess: f64 = found.shares.iter().map(|share| share.excess).sum();
            let is_overbooked = excess > 0.05 * self.holds.iter().map(|hold| hold.area).sum::<f64>();
            if last.units_short() == 0 || is_overbooked || self.slices_packed > MOST_PACKED {
                break;
            }
            for (index, hold) in self.holds.iter_mut().enumerate() {
                learn(hold, found.shares[index].excess, &last, index, self.cargo);
            }
            allotment = Some(found);
        }
        Ok(best.unwrap_or(last))
    }

    fn bring_upright(&mut self, mut best: Packing) -> Result<Packing, Cancelled> {
        let mut last = best.clone();
        for _ in 0..MOST_ROUNDS {
            self.progress.report(10, 15)?;
            if self.worst_heel(&best) < UPRIGHT || self.slices_packed > 2 * MOST_PACKED {
                break;
            }
            let mut tried = self.pack(restep(&last, &self.holds, self.cargo, &self.heel), &last);
            // A deck on which a step costs places goes back to what it was.
            for (index, hold) in self.holds.iter_mut().enumerate() {
                if tried.short(index).map(|(_, units)| units).sum::<usize>()
                    > last.short(index).map(|(_, units)| units).sum()
                {
                    hold.longest_step =
                        tried.orders[index].steps.iter().fold(0.0, |most, step| step.abs().max(most)) / 2.0;
                    (tried.orders[index], tried.packed[index]) =
                        (last.orders[index].clone(), last.packed[index].clone());
                }
            }
            last = tried;
            if self.worst_heel(&last) < self.worst_heel(&best) {
                best = last.clone();
            }
        }
        Ok(best)
    }

    /// Packs again without the nooks that turn out to have no way.
    fn mend(&mut self, mut packing: Packing) -> Result<Packing, Cancelled> {
        for _ in 0..MENDS {
            self.progress.go_on()?;
            let (units, mut plan) = (self.units(&packing), self.stower.inspection.plan().clone());
            let ids = plan.add_copies(units.iter().map(|&(_, placement)| placement));
            let stuck = prove(&self.stower.inspection.follow(plan), &self.stower.ways, |_| false).stuck;
            let mut orders = packing.orders.clone();
            let mut stuck = units.iter().zip(ids).filter(|(_, id)| stuck.contains(id)).peekable();
            if stuck.peek().is_none() {
                break;
            }
            for (&((hold, slice), placement), _) in stuck {
                orders[hold].shunned.push((slice, placement.unit.pose.at));
            }
            packing = self.pack(orders, &packing);
        }
        Ok(packing)
    }

    fn worst_heel(&self, packing: &Packing) -> f64 {
        heel_of(packing, self.cargo, &self.heel).iter().fold(0.0, |worst, heel| heel.abs().max(worst))
    }

    /// The share of what the holds would take that is wanted on the fullest leg.
    fn fullness(&self) -> f64 {
        let aboard = |leg| self.cargo.iter().filter(|own| own.legs().includes(leg)).map(Consignment::area).sum();
        let most = self.stower.inspection.plan().all_legs().iter().map(aboard).fold(0.0, f64::max);
        most / self.holds.iter().map(|hold| hold.area * hold.density).sum::<f64>()
    }

    /// Each with its hold, and its slice there.
    fn units(&self, packing: &Packing) -> Vec<((usize, usize), Placement)> {
        let (mut waiting, mut units) = (self.cargo.to_vec(), Vec::new());
        for (index, hold) in self.holds.iter().enumerate() {
            for (slice, (laid, poses)) in
                packing.orders[index].laid.iter().zip(&packing.packed[index].poses).enumerate()
            {
                units.extend(
                    waiting[laid.slice.cargo]
                        .take(hold.deck, poses.clone())
                        .into_iter()
                        .map(|unit| ((index, slice), unit)),
                );
            }
        }
        units
    }

    fn problem(&self) -> Problem<'_> {
        let crossed =
            |hold: &Hold| self.holds.iter().positions(|other| hold.aisles.crosses.contains(&other.deck)).collect();
        let floor = |hold: &Hold| self.stower.inspection.deck(hold.deck).own().floor.unwrap_or_default();
        Problem {
            holds: &self.holds,
            cargo: self.cargo,
            homes: &self.homes,
            crosses: self.holds.iter().map(crossed).collect(),
            floors: self.holds.iter().map(floor).collect(),
            heel: &self.heel,
            ballast: &self.ballast,
            directions: &self.stower.inspection.plan().directions,
            weights: self.options.aim.weights(),
        }
    }

    /// Only decks whose orders have changed since `before` are packed again.
    fn pack(&mut self, orders: Vec<Orders>, before: &Packing) -> Packing {
        let is_packed = |index: usize| before.orders.get(index).is_some_and(|old| old.is_like(&orders[index]));
        self.slices_packed +=
            (0..orders.len()).filter(|&index| !is_packed(index)).map(|index| orders[index].laid.len()).sum::<usize>();
        let one = |index: usize| match is_packed(index) {
            true => before.packed[index].clone(),
            false => Packer {
                stower: self.stower,
                hold: &self.holds[index],
                cargo: self.cargo,
                crosswise: self.options.crosswise,
            }
            .pack(&orders[index]),
        };
        Packing { packed: (0..orders.len()).into_par_iter().with_max_len(1).map(one).collect(), orders }
    }
}

/// For each consignment, the holds of which most can bear it, and that it can be driven to.
fn homes(stower: &Stower, holds: &[Hold], cargo: &[Consignment]) -> Vec<Vec<usize>> {
    let call = stower.ways.at(&stower.inspection, None);
    let takers = |hold: &Hold| {
        let (deck, mut known) = (stower.inspection.deck(hold.deck), HashMap::new());
        let takes = |own: &Consignment| {
            let is_mostly_bearing = || {
                let ground = hold.aisles.ground.as_ref().map(|ground| ground.region());
                ground.is_some_and(|ground| {
                    bearing_ground(deck, &own.slot).intersection(ground).area() > MOST_OF_A_DECK * ground.area()
                })
            };
            let has_way = |probe: &Unit| call.easy_ways(hold.deck, &[Unit { lot: own.lot, ..*probe }])[0].is_some();
            // Cars that the same limits bar fare the same, and so does other cargo of one size.
            let ranks = hold
                .aisles
                .crosses
                .iter()
                .chain([&hold.deck])
                .map(|&deck| stower.inspection.deck(deck).rank(&own.slot))
                .collect_vec();
            let size = (!own.is_car).then_some(own.slot.slot_area.round() as u32);
            let is_home =
                || is_mostly_bearing() && (hold.aisles.probes.is_empty() || hold.aisles.probes.iter().any(has_way));
            own.ports & hold.aisles.shut_at == 0
                && *known
                    .entry((ranks, size, own.slot.directed.clone(), call.ramps_to_quay(own.lot, hold.deck)))
                    .or_insert_with(is_home)
        };
        cargo.iter().map(takes).collect_vec()
    };
    let takers: Vec<_> = holds.par_iter().with_max_len(1).map(takers).collect();
    (0..cargo.len()).map(|own| takers.iter().positions(|takes| takes[own]).collect()).collect()
}

fn search(problem: &Problem, start: Option<&Allotment>, seed: u64) -> Allotment {
    let one = |number: u64| {
        let mut random = Rng::with_seed(seed.wrapping_mul(SEARCHES).wrapping_add(number));
        let stage = usize::from(start.is_some());
        let start = start.cloned().unwrap_or_else(|| problem.scattered(&mut random));
        problem.anneal(&start, STEPS[stage], HEAT[stage], &mut random)
    };
    let found: Vec<_> = (0..SEARCHES).into_par_iter().map(one).collect();
    found.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("there is a search")
}

/// Sets a hold's density so that it would have foretold its packing, where it foretold an `excess`.
fn learn(hold: &mut Hold, excess: f64, packing: &Packing, index: usize, cargo: &[Consignment]) {
    let laid = &packing.orders[index].laid;
    let short: f64 = packing.short(index).map(|(own, units)| units as f64 * cargo[own].slot.slot_area).sum();
    let reach = |end: usize| {
        laid.iter()
            .zip(&packing.packed[index].to)
            .filter(|(laid, _)| laid.end == end)
            .map(|(_, &to)| to)
            .fold(0.0, f64::max)
    };
    // The last row before the stacks meet is mostly lost.
    let spare = (hold.area - reach(0) - reach(1) - 7.0 * hold.width).max(0.0);
    let real = if short > 0.0 {
        short / hold.density + hold.width
    } else {
        excess.min(0.0).min(-spare).max(excess - 0.03 * hold.area)
    };
    let used = hold.area + excess;
    if used > 0.5 * hold.area || short > 0.0 {
        hold.density *= (used / (used + real - excess)).clamp(0.5, 1.05);
    }
}
