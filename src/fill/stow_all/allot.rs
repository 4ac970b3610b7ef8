//! Which cars go to which end of which deck: simulated annealing on the one score of [`Weights`].

use fastrand::Rng;
use glam::DVec3;
use itertools::Itertools;

use super::aim::Weights;
use super::consignment::{Consignment, PortSet};
use super::hold::{Hold, Laid, Slice, Stacks};
use super::stable::BallastCurve;
use crate::geometry::point;
use crate::model::{Direction, PerLeg};
use crate::summary::is_crumb;

/// A slice that is shorter than this, in metres, leaves its cars no room to pull out between two others.
const THIN: f64 = 14.0;

/// In metres: so much room to spare lets a deck be packed with stepped edges, and without its nooks.
const SLACK: f64 = 5.0;

/// What is fixed while the search runs. Holds and consignments are named by their places in its lists.
pub(super) struct Problem<'a> {
    pub holds: &'a [Hold],
    pub cargo: &'a [Consignment],
    /// For each consignment, the holds that can take it.
    pub homes: &'a [Vec<usize>],
    /// For each hold, the holds that its cars cross, and its floor's height.
    pub crosses: Vec<Vec<usize>>,
    pub floors: Vec<f64>,
    /// Of the cargo that is aboard already.
    pub heel: &'a PerLeg<f64>,
    pub ballast: &'a PerLeg<BallastCurve>,
    pub directions: &'a [Direction],
    pub weights: Weights,
}

/// One hold's part of an allotment, and what it adds to the score.
#[derive(Clone, Default)]
pub(super) struct Share {
    pub stacks: Stacks,
    /// The ports at which other holds' cars cross it.
    pub traffic: PortSet,
    pub excess: f64,
    ports: PortSet,
    cost: f64,
    /// Of each slice, with its consignment.
    moments: Vec<(usize, DVec3)>,
}

#[derive(Clone)]
pub(super) struct Allotment {
    pub shares: Vec<Share>,
    pub cost: f64,
}

/// A hold, and one of its ends.
type Place = (usize, usize);

impl Problem<'_> {
    /// Every consignment whole, in any hold that takes it.
    pub fn scattered(&self, random: &mut Rng) -> Allotment {
        let mut shares = vec![Share::default(); self.holds.len()];
        for (cargo, homes) in self.homes.iter().enumerate().filter(|(_, homes)| !homes.is_empty()) {
            shares[homes[pick(random, homes.len())]].stacks[pick(random, 2)]
                .push(Slice { cargo, units: self.cargo[cargo].units.len() });
        }
        Allotment { shares, cost: 0.0 }
    }

    /// The best allotment met in so many steps, while the temperature falls from `heat`.
    pub fn anneal(&self, start: &Allotment, steps: usize, heat: f64, random: &mut Rng) -> Allotment {
        let mut search = Search {
            problem: self,
            shares: start.shares.clone(),
            undo: Vec::new(),
            laid: Vec::new(),
            moments: Vec::new(),
        };
        (0..self.holds.len()).for_each(|hold| search.touch(hold));
        let mut cost = search.rescore();
        let mut best = Allotment { shares: search.shares.clone(), cost };
        for step in 0..steps {
            let temperature = 0.04 + heat * (1.0 - step as f64 / steps as f64).powi(2);
            search.undo.clear();
            let tried = search.change(random).map(|()| search.rescore());
            match tried.filter(|&tried| tried - cost < -temperature * libm::log(1.0 - random.f64())) {
                Some(tried) => cost = tried,
                None => search.undo.drain(..).for_each(|(hold, share)| search.shares[hold] = share),
            }
            if cost < best.cost - 1e-6 {
                best = Allotment { shares: search.shares.clone(), cost };
            }
        }
        best
    }

    fn score(&self, hold: usize, share: &mut Share, laid: &mut Vec<Laid>) {
        let (own, weights) = (&self.holds[hold], &self.weights);
        share.excess = own.lay(&share.stacks, share.traffic, self.cargo, self.directions, laid);
        share.moments.clear();
        let extra_ports = f64::from(share.ports.count_ones().saturating_sub(3));
        share.cost = weights.left_behind * share.excess.max(0.0)
            + weights.port * (f64::from(share.ports.count_ones()) + 2.0 * extra_ports);
        share.cost += weights.tight * (share.excess / own.width + SLACK).clamp(0.0, SLACK);
        for slice in laid.iter() {
            let (cargo, units) = (&self.cargo[slice.slice.cargo], slice.slice.units);

            share.cost += weights.block + if own.has_cargo { weights.among_heavy } else { 0.0 };
            share.cost += if is_crumb(units.saturating_sub(8), cargo.units.len()) { weights.crumb } else { 0.0 };

            let tonnes = units as f64 * cargo.tonnes;
            share.cost +=
                weights.height * tonnes * self.floors[hold] + weights.ramp * (units * self.crosses[hold].len()) as f64;
            share
                .moments
                .push((slice.slice.cargo, slice.centre.extend(self.floors[hold] + cargo.centre_height) * tonnes));
        }
        let cargo_of = |slice: &Laid| &self.cargo[slice.slice.cargo];
        let mut nearer: [Option<PortSet>; 2] = [None; 2];
        // From the middle outwards, so that what stands between a port block and the door is known.
        for port_block in laid.chunk_by(|a, b| a.end == b.end && cargo_of(a).legs() == cargo_of(b).legs()).rev() {
            let (first, last) = (&port_block[0], &port_block[port_block.len() - 1]);
            share.cost += weights.port_block;
            let is_thin = last.to - first.from < THIN * own.width;
            let facing = share.stacks[1 - first.end]
                .last()
                .filter(|_| nearer[first.end].is_none() && share.excess > -THIN * own.width);
            let is_walled_in = nearer[first.end].is_some_and(|stays| stays & cargo_of(first).ports != 0);
            let is_faced =
                facing.is_some_and(|slice| self.cargo[slice.cargo].stays_through & cargo_of(first).ports != 0);
            share.cost += weights.aisle
                * (f64::from(is_walled_in) + if is_thin && (is_walled_in || is_faced) { 4.0 } else { 0.0 });
            *nearer[first.end].get_or_insert(0) |= cargo_of(first).stays_through;
        }
        // Where the stacks meet, like ports make one block.
        let inner = share.stacks.each_ref().map(|stack| stack.last().map(|slice| self.cargo[slice.cargo].legs()));
        if inner[0].is_some() && inner[0] == inner[1] && share.excess > -2.0 * own.width {
            share.cost -= weights.port_block;
        }
    }
}

/// The same on machines of any word size.
fn pick(random: &mut Rng, count: usize) -> usize {
    random.u32(..count as u32) as usize
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    shares: Vec<Share>,
    /// The shares that the last change touched, as they were.
    undo: Vec<(usize, Share)>,
    /// Room to work in.
    laid: Vec<Laid>,
    moments: Vec<DVec3>,
}

impl Search<'_> {
    fn touch(&mut self, hold: usize) {
        if self.undo.iter().all(|(touched, _)| *touched != hold) {
            self.undo.push((hold, self.shares[hold].clone()));
        }
    }

    /// Scores the touched holds again, and those whose traffic has changed.
    fn rescore(&mut self) -> f64 {
        let problem = self.problem;
        for &(hold, _) in &self.undo {
            let share = &mut self.shares[hold];
            share.ports =
                share.stacks.iter().flatten().fold(0, |ports, slice| ports | problem.cargo[slice.cargo].ports);
        }
        if self.undo.len() == self.shares.len()
            || self.undo.iter().any(|(hold, before)| before.ports != self.shares[*hold].ports)
        {
            let mut traffic = vec![0; self.shares.len()];
            for (share, crossed) in self.shares.iter().zip(&problem.crosses) {
                crossed.iter().for_each(|&hold| traffic[hold] |= share.ports);
            }
            for (hold, traffic) in traffic.into_iter().enumerate() {
                if self.shares[hold].traffic != traffic {
                    self.touch(hold);
                    self.shares[hold].traffic = traffic;
                }
            }
        }
        for &(hold, _) in &self.undo {
            problem.score(hold, &mut self.shares[hold], &mut self.laid);
        }
        // Each moment comes aboard on its first leg, and leaves after its last.
        self.moments.clear();
        self.moments.resize(problem.heel.len() + 1, DVec3::ZERO);
        for &(cargo, moment) in self.shares.iter().flat_map(|share| &share.moments) {
            let legs = problem.cargo[cargo].legs();
            self.moments[legs.first.0] += moment;
            self.moments[legs.last.0 + 1] -= moment;
        }
        let (mut aboard, mut cost) = (DVec3::ZERO, self.shares.iter().map(|share| share.cost).sum());
        let weights = &problem.weights;
        for (change, heel, curve) in itertools::izip!(&self.moments, problem.heel, problem.ballast) {
            aboard += *change;
            cost += ((aboard.truncate() + point(0.0, *heel)) / point(weights.trim, weights.heel)).length_squared();
            let (ballast, lacking) = curve.at(aboard.z);
            cost += weights.ballast * ballast / problem.heel.len() as f64 + weights.unstable * lacking;
        }
        cost
    }

    fn stack(&self, (hold, end): Place) -> &[Slice] {
        &self.shares[hold].stacks[end]
    }

    /// Moves so many units of a consignment. `None` if the hold cannot take them.
    fn shift(&mut self, Slice { cargo, units }: Slice, from: Place, to: Place) -> Option<()> {
        (units > 0 && self.problem.homes[cargo].contains(&to.0)).then_some(())?;
        self.touch(from.0);
        self.touch(to.0);
        let source = &mut self.shares[from.0].stacks[from.1];
        let index = source.iter().position(|slice| slice.cargo == cargo && slice.units >= units)?;
        source[index].units -= units;
        source.retain(|slice| slice.units > 0);
        let target = &mut self.shares[to.0].stacks[to.1];
        match target.binary_search_by_key(&cargo, |slice| slice.cargo) {
            Ok(index) => target[index].units += units,
            Err(index) => target.insert(index, Slice { cargo, units }),
        }
        Some(())
    }

    /// A slice alone, with the others of its ports, or with its whole stack.
    fn company(&self, place: Place, slice: Slice, random: &mut Rng) -> Vec<Slice> {
        let legs = |slice: &Slice| self.problem.cargo[slice.cargo].legs();
        match pick(random, 8) {
            0 => self.stack(place).to_vec(),
            1..=2 => self.stack(place).iter().copied().filter(|other| legs(other) == legs(&slice)).collect(),
            _ => vec![slice],
        }
    }

    fn any_slice(&self, place: Place, random: &mut Rng) -> Option<Slice> {
        let stack = self.stack(place);
        (!stack.is_empty()).then(|| stack[pick(random, stack.len())])
    }

    fn change(&mut self, random: &mut Rng) -> Option<()> {
        let places = (0..self.shares.len()).cartesian_product(0..2);
        let from = (pick(random, self.shares.len()), pick(random, 2));
        let slice = self.any_slice(from, random)?;
        let cargo = &self.problem.cargo[slice.cargo];
        let mut to = (pick(random, self.shares.len()), pick(random, 2));
        let kind = pick(random, 10);
        if random.bool() {
            // To where it has company already: of its own lot, or of its ports.
            let is_kin = |other: &Slice| {
                if kind == 0 {
                    other.cargo == slice.cargo
                } else {
                    self.problem.cargo[other.cargo].legs() == cargo.legs()
                }
            };
            let kin = places.filter(|&place| place != from && self.stack(place).iter().any(is_kin)).collect_vec();
            to = *kin.get(pick(random, kin.len().max(1)))?;
        }
        (to != from).then_some(())?;
        let units_in = |area: f64| (area.max(0.0) * self.problem.holds[to.0].density / cargo.slot.slot_area) as usize;
        match kind {
            0..=2 => {
                let units = match pick(random, 3) {
                    0 => units_in(self.shares[from.0].excess) + 1,
                    1 => units_in(-self.shares[to.0].excess),
                    _ => 1 + pick(random, slice.units.min(40)),
                };
                self.shift(Slice { units: units.min(slice.units), ..slice }, from, to)
            }
            3..=4 => self.company(from, slice, random).into_iter().try_for_each(|slice| self.shift(slice, from, to)),
            5..=6 => {
                // Like areas change places, so that two full holds stay full.
                let other = self.any_slice(to, random).filter(|other| other.cargo != slice.cargo)?;
                let ratio = self.problem.cargo[other.cargo].slot.slot_area / cargo.slot.slot_area;
                let units = slice.units.min((other.units as f64 * ratio).round() as usize);
                let back = if units < slice.units {
                    other.units
                } else {
                    other.units.min((units as f64 / ratio).round() as usize)
                };
                self.shift(Slice { units, ..slice }, from, to)?;
                self.shift(Slice { units: back, ..other }, to, from)
            }
            _ => {
                let other = self.any_slice(to, random)?;
                let (there, back) = (self.company(from, slice, random), self.company(to, other, random));
                there.into_iter().try_for_each(|slice| self.shift(slice, from, to))?;
                back.into_iter().try_for_each(|slice| self.shift(slice, to, from))
            }
        }
    }
}
