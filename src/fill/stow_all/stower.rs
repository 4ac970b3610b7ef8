//! One attempt at stowing everything.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::block::{balanced, without_crumbs};
use super::consignment::{Consignment, bearing_areas, consignments, is_cramped, rivals};
use super::{Attempt, LeftBehind, Outcome, StowOptions, headroom};
use crate::check::route::{Mover, Network, Roads, Traffic, blocked, blocked_units, ports_of};
use crate::check::{DeckView, Forbidden, Inspection, Rule};
use crate::fill::{DriveLanes, End, FillOptions, NoRoom, Room};
use crate::model::{DeckIndex, Legs, LotIndex, PerDeck, Placement, Plan, PortIndex, UnitId, UnitSet};
use crate::progress::{Cancelled, Progress};

/// In the first pass a deck counts as full at this share, and a block is not split to place fewer units than this.
const FULL: f64 = 0.88;
const SMALLEST_BLOCK: usize = 12;
/// A deck with this much more height than a lot needs is kept for taller cargo for as long as possible.
const SPARE_HEIGHT: f64 = 0.9;

/// For each attempt, how much is opened up under panels for each square metre of slots. Lanes take the rest.
const ALLOWANCES: [f64; 3] = [1.6, 1.35, 1.9];

/// Where that proves too little to reach or to use, so many times as much is tried.
const GROWTHS: [f64; 3] = [1.0, 2.0, 4.0];
/// The square metres of a liftable deck that may lose their way to its ramp without a thought.
const CUT_OFF: f64 = 300.0;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Pass {
    Blocks,
    /// Any place will do.
    Remainders,
    /// Into the lanes that were kept for decks which turned out not to need them.
    Lanes,
}

#[derive(Clone)]
pub(super) struct Stower<'a> {
    start: &'a Inspection,
    options: &'a StowOptions,
    progress: &'a Progress,
    allowance: f64,
    is_first: bool,
    now: Inspection,
    roads: Arc<Roads>,
    lanes: DriveLanes,
    cargo: Vec<Consignment>,
    /// By consignment, for the panels as they are now.
    bearing: HashMap<usize, Rc<PerDeck<f64>>>,
    /// The last reason that each deck gave each consignment.
    refusals: HashMap<(usize, DeckIndex), NoRoom>,
}

impl<'a> Stower<'a> {
    pub fn new(
        start: &'a Inspection,
        roads: Arc<Roads>,
        options: &'a StowOptions,
        attempt: &Attempt,
        progress: &'a Progress,
    ) -> Result<Self, Cancelled> {
        let cargo = consignments(start, &roads, options, attempt);
        let lanes = DriveLanes::of_cargo(start, &roads, |port| stays_through(start, &cargo, port), progress)?;
        let (bearing, refusals) = Default::default();
        Ok(Self {
            start,
            options,
            progress,
            allowance: ALLOWANCES[attempt.number as usize % ALLOWANCES.len()],
            is_first: attempt.number == 0,
            now: start.clone(),
            roads,
            lanes,
            cargo,
            bearing,
            refusals,
        })
    }

    pub fn run(mut self) -> Result<Outcome, Cancelled> {
        let booked = |stower: &Self| {
            stower.cargo.iter().filter(|cargo| !cargo.is_open_ended).map(Consignment::waiting).sum::<usize>()
        };
        let total = booked(&self);
        self.keep_trunks();
        for pass in [Pass::Blocks, Pass::Remainders, Pass::Lanes] {
            if pass == Pass::Lanes {
                self.lanes.drop_provisional();
            }
            for cargo in 0..self.cargo.len() {
                // The second half of the bar is for further attempts.
                if self.is_first {
                    self.progress.report(total - booked(&self), 2 * total)?;
                }
                if pass == Pass::Blocks {
                    self.stow_making_room(cargo)?;
                } else if self.cargo[cargo].waiting() > 0 {
                    self.stow(cargo, pass)?;
                }
            }
        }
        self.take_back_blocked()?;
        Ok(self.result())
    }

    fn legs(&self, cargo: usize) -> Legs {
        self.now.profiles()[self.cargo[cargo].lot()].legs
    }

    fn ports(&self, cargo: usize) -> impl Iterator<Item = PortIndex> + use<> {
        ports_of(&self.now, self.cargo[cargo].lot())
    }

    fn may_use(&self, deck: DeckIndex) -> bool {
        self.options.decks.is_empty() || self.options.decks.contains(&deck)
    }

    fn bearing(&mut self, cargo: usize) -> Rc<PerDeck<f64>> {
        let lot = self.cargo[cargo].lot();
        self.bearing.entry(cargo).or_insert_with(|| bearing_areas(&self.now, &self.roads, lot).into()).clone()
    }

    /// Of the whole ship, for each consignment.
    fn all_bearing(&mut self) -> Vec<f64> {
        (0..self.cargo.len()).map(|cargo| self.bearing(cargo).iter().sum()).collect()
    }

    /// Keeps a way from the quay to every deck, as wide as the widest cargo that could go there needs.
    fn keep_trunks(&mut self) {
        let can_be_blocked = |cargo: usize| self.ports(cargo).any(|port| stays_through(&self.now, &self.cargo, port));
        let at_risk = (0..self.cargo.len())
            .filter(|&cargo| self.cargo[cargo].waiting() > 0 && can_be_blocked(cargo))
            .collect_vec();
        let at_risk = at_risk
            .into_iter()
            .map(|cargo| (self.bearing(cargo), Mover::of(&self.now, self.cargo[cargo].lot())))
            .collect_vec();
        for deck in self.now.plan().stow.keys().filter(|&deck| self.may_use(deck)).collect_vec() {
            let movers = at_risk.iter().filter(|(bearing, _)| bearing[deck] > 1.0).map(|&(_, mover)| mover);
            if let Some(widest) = movers.max_by(|a, b| a.width.total_cmp(&b.width)) {
                let mut networks = [widest.rough(), widest]
                    .into_iter()
                    .map(|mover| self.roads.network(&self.now, mover, Traffic::default()));
                if let Some((piece, network)) =
                    networks.find_map(|network| Some((*network.reached_on(deck).first()?, network)))
                {
                    self.lanes.keep_trunk(&self.now, &network, piece);
                }
            }
        }
    }

    /// The tall part of a deck is not all of it, so a block that filled its breadth would cut off the rest.
    fn keep_spine(&mut self, deck: DeckIndex, widest: Mover, lot: LotIndex) {
        let site = self.now.deck(deck).site();
        let tall = site
            .usable()
            .difference(&Forbidden::new(self.now.deck(deck), &self.now.profiles()[lot]).barred_region())
            .bounds();
        let network =
            self.roads.network_to(&self.now, Mover { headroom: None, ..widest }.rough(), Traffic::default(), [deck]);
        network
            .reached_on(deck)
            .first()
            .into_iter()
            .for_each(|&piece| self.lanes.keep_spine(&self.now, &network, piece, tall));
    }

    /// The share of a deck's usable area that is taken on the fullest of `legs`.
    fn fullness(&self, deck: DeckIndex, legs: Legs) -> f64 {
        let deck = self.now.deck(deck);
        let profiles = || deck.units.iter().map(|unit| &deck.profiles[unit.lot]);
        let on_leg =
            |leg| profiles().filter(|profile| profile.legs.includes(leg)).map(|profile| profile.slot_area).sum::<f64>();
        legs.iter().map(on_leg).fold(0.0, f64::max) / deck.site().usable().area().max(1e-9)
    }

    /// The lowest first, but for decks that are better kept: tall ones, and the one that all traffic crosses.
    fn decks_for(&mut self, cargo: usize, pass: Pass) -> Vec<DeckIndex> {
        let (bearing, legs) = (self.bearing(cargo), self.legs(cargo));
        let (ship, profile) = (&self.now.plan().ship, &self.now.profiles()[self.cargo[cargo].lot()]);
        let is_too_tall = |deck: DeckIndex| {
            let least = self.now.deck(deck).site().height_range().map(|(least, _)| least);
            least.zip(profile.headroom).is_some_and(|(least, needed)| least > needed + SPARE_HEIGHT)
        };
        let meets_quay = |deck: DeckIndex| ship.landings(&ship.decks[deck].id).any(|(_, _, to)| to.is_none());
        let is_heavy = self.cargo[cargo].is_heavy(&self.now);
        let decks = ship
            .decks_from_top()
            .into_iter()
            .rev()
            .filter(|&deck| self.may_use(deck) && bearing[deck] >= profile.footprint.area());
        let decks = decks.filter(|&deck| pass > Pass::Blocks || self.fullness(deck, legs) < FULL);
        decks.sorted_by_key(|&deck| (!is_heavy && is_too_tall(deck), !is_heavy && meets_quay(deck))).collect()
    }

    fn stow(&mut self, cargo: usize, pass: Pass) -> Result<(), Cancelled> {
        for deck in self.decks_for(cargo, pass) {
            // One end of the deck, then the other.
            for _ in 0..2 {
                self.progress.go_on()?;
                if self.cargo[cargo].waiting() == 0 || !self.stow_block(cargo, deck, pass) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// In blocks, with panels stowed where too few places are tall enough.
    fn stow_making_room(&mut self, cargo: usize) -> Result<(), Cancelled> {
        // Panels are on other decks than the ones that were asked for.
        let may_move_panels = !self.cargo[cargo].is_open_ended && self.options.decks.is_empty();
        let hosts = if may_move_panels { headroom::hosts(&self.now, self.cargo[cargo].lot()) } else { Vec::new() };
        // Tall places that are filled first would shut off those that are then made behind them.
        if !hosts.is_empty()
            && let bearing = self.all_bearing()
            && is_cramped(&self.now, &self.cargo, &bearing, cargo)
            && let Some(trial) = self.with_more_under_panels(cargo, &hosts)?
        {
            *self = trial;
        }
        self.stow(cargo, Pass::Blocks)?;
        if !hosts.is_empty() && self.cargo[cargo].waiting() > 0 {
            self.stow(cargo, Pass::Remainders)?;
        }
        while self.cargo[cargo].waiting() > 0 {
            let Some(trial) = self.with_more_under_panels(cargo, &hosts)? else { break };
            *self = trial;
        }
        Ok(())
    }

    /// With panels stowed over one of the `hosts` and more of the cargo placed, if that can be done.
    fn with_more_under_panels(&mut self, cargo: usize, hosts: &[DeckIndex]) -> Result<Option<Self>, Cancelled> {
        let waiting = self.cargo[cargo].waiting();
        let (mut tried, mut last_resorts, mut cut_off) = (Vec::new(), Vec::new(), None);
        for (growth, &host) in iproduct!(GROWTHS, hosts) {
            self.progress.go_on()?;
            let Some((plan, widest)) = self.make_room(cargo, host, growth) else { continue };
            if tried.contains(&(host, plan.ship.clone())) {
                continue;
            }
            tried.push((host, plan.ship.clone()));
            let trial =
                Self { now: self.now.follow(plan), roads: Arc::default(), bearing: HashMap::new(), ..self.clone() };
            // Keeping lanes is the costly part, and it only takes room away.
            let mut without_lanes = trial.clone();
            without_lanes.stow(cargo, Pass::Remainders)?;
            if without_lanes.cargo[cargo].waiting() == waiting {
                continue;
            }
            let before = *cut_off.get_or_insert_with(|| headroom::area_cut_off(&self.now, &self.roads));
            if headroom::area_cut_off(&trial.now, &trial.roads) > before + CUT_OFF {
                last_resorts.push((trial, host, widest));
            } else if let Some(trial) = self.if_it_helps(trial, cargo, host, widest)? {
                return Ok(Some(trial));
            }
        }
        let mut trials =
            last_resorts.into_iter().map(|(trial, host, widest)| self.if_it_helps(trial, cargo, host, widest));
        trials.find_map(Result::transpose).transpose()
    }

    /// The plan with panels stowed over a `host` deck, and the widest cargo that they were stowed for.
    fn make_room(&mut self, cargo: usize, host: DeckIndex, growth: f64) -> Option<(Plan, Option<Mover>)> {
        // Room is made at once for all the cargo that will need it, so that no block ends up behind another.
        let (bearing, tall_already) = (self.all_bearing(), self.bearing(cargo)[host]);
        let mut homeless = rivals(&self.now, &self.cargo, &bearing, cargo);
        homeless.retain(|other| headroom::hosts(&self.now, other.lot()).contains(&host));
        let needed = homeless.iter().map(|other| other.area(&self.now)).sum::<f64>() * self.allowance;
        let area = (needed - tall_already).max(self.cargo[cargo].area(&self.now) * self.allowance) * growth;
        let widest =
            homeless.iter().map(|other| Mover::of(&self.now, other.lot())).max_by(|a, b| a.width.total_cmp(&b.width));
        let lot = self.cargo[cargo].lot();
        Some((headroom::make_room(&self.now, &self.roads, lot, host, area)?, widest))
    }

    fn if_it_helps(
        &self,
        mut trial: Self,
        cargo: usize,
        host: DeckIndex,
        widest: Option<Mover>,
    ) -> Result<Option<Self>, Cancelled> {
        let lot = self.cargo[cargo].lot();
        widest.into_iter().for_each(|mover| trial.keep_spine(host, mover, lot));
        trial.keep_trunks();
        trial.stow(cargo, Pass::Remainders)?;
        // A stowed panel may have been the way to cargo on its own deck.
        let helps = trial.cargo[cargo].waiting() < self.cargo[cargo].waiting() && !trial.blocks_more_than(self)?;
        Ok(helps.then_some(trial))
    }

    fn stuck(&self, inspection: &Inspection, roads: &Roads) -> Result<Vec<(PortIndex, UnitId)>, Cancelled> {
        let groups = blocked_units(inspection, roads, self.progress)?.into_iter();
        Ok(groups
            .flat_map(|((port, ..), units)| units.into_iter().map(move |placement| (port, placement.unit.id)))
            .sorted()
            .collect())
    }

    fn blocks_more_than(&self, before: &Self) -> Result<bool, Cancelled> {
        let before = self.stuck(&before.now, &before.roads)?;
        Ok(self.stuck(&self.now, &self.roads)?.iter().any(|stuck| before.binary_search(stuck).is_err()))
    }

    /// Says whether the deck may have room for more at its other end.
    fn stow_block(&mut self, cargo: usize, deck: DeckIndex, pass: Pass) -> bool {
        let (lot, waiting, legs) = (self.cargo[cargo].lot(), self.cargo[cargo].waiting(), self.legs(cargo));
        let (view, mover) = (self.now.deck(deck), Mover::of(&self.now, lot));
        let ports = self.ports(cargo);
        let mover = if pass == Pass::Blocks { mover.rough() } else { mover };
        let networks: Vec<Network> =
            ports.map(|port| self.roads.network_to(&self.now, mover, Traffic::at(port), [deck])).collect();
        let ramp = networks.first().and_then(|network| {
            let piece = *network.reached_on(deck).first()?;
            Some(network.landing(piece).bounds().centre().x)
        });

        let room = Room::new(view, &view.profiles[lot]).keeping_open(self.lanes.across(deck, legs));
        let crosswise = self.options.crosswise
            && (pass > Pass::Blocks || self.options.decks.len() == 1 || self.cargo[cargo].is_open_ended);
        let smallest = if pass == Pass::Blocks && !self.cargo[cargo].is_open_ended && self.options.decks.len() != 1 {
            waiting.min(SMALLEST_BLOCK)
        } else {
            1
        };
        let from = |start| {
            let options = FillOptions { start, faces_aft: start == End::Forward, stop_at: None, crosswise };
            room.fill_reachable(options, &networks).map(|places| without_crumbs(&view.profiles[lot], places, smallest))
        };
        let mut places = match from(End::Aft) {
            Ok(places) => places,
            Err(why) => {
                self.refusals.insert((cargo, deck), why);
                return false;
            }
        };
        let free = |deck: DeckView| deck.site().usable().area() * (1.0 - self.fullness(deck.deck, legs));
        let needed: f64 = self.cargo.iter().map(|cargo| cargo.area(&self.now)).sum();
        let is_roomy = self.now.decks().map(free).sum::<f64>() > 3.0 * needed;
        let takes_all = places.len() <= waiting;
        if let Some(ramp) = ramp.filter(|_| !takes_all) {
            // In a tight ship, the end that takes it all with the least to spare. Otherwise the one with more room.
            let aft = places.iter().filter(|pose| pose.at.x < ramp).count();
            let forward = places.len() - aft;
            let goes_forward = if waiting <= aft.min(forward) && !is_roomy { forward < aft } else { forward > aft };
            places = if goes_forward { from(End::Forward).unwrap_or_default() } else { places };
            places.retain(|pose| (pose.at.x >= ramp) == goes_forward);
        }
        if places.len() < smallest {
            return false;
        }

        let poses = balanced(self.now.plan(), lot, places, waiting, is_roomy);
        let lots = self.cargo[cargo].take(poses.len());
        let mut plan = self.now.plan().clone();
        let units = plan.number(lots.into_iter().zip(poses).map(|(lot, pose)| Placement::new(deck, lot, pose)));
        plan.insert(units.iter().copied());
        self.now = self.now.follow(plan);
        self.lanes.keep_for(&self.now, &self.roads, &units, |port| stays_through(&self.now, &self.cargo, port));
        self.refusals.insert((cargo, deck), NoRoom::Full);
        !takes_all
    }

    /// The checker has the last word: what is blocked goes ashore again, and so does what blocks earlier cargo.
    fn take_back_blocked(&mut self) -> Result<(), Cancelled> {
        let is_new = |id: &UnitId| id.0 >= self.start.plan().next_id;
        let stuck = self.stuck(&self.now, &self.roads)?;
        if stuck.is_empty() {
            return Ok(());
        }
        let mut ashore: UnitSet = stuck.iter().map(|&(_, id)| id).filter(is_new).collect();
        let from_the_start = self.stuck(self.start, &Roads::default())?;
        loop {
            let mut plan = self.now.plan().clone();
            for placement in self.now.plan().units_in(&ashore) {
                let lots = self.cargo.iter_mut().flat_map(|cargo| &mut cargo.lots);
                lots.filter(|(lot, _)| *lot == placement.unit.lot).for_each(|(_, waiting)| *waiting += 1);
            }
            plan.remove(&ashore);
            self.now = self.now.follow(plan);
            if self.stuck(&self.now, &self.roads)?.iter().all(|stuck| from_the_start.binary_search(stuck).is_ok()) {
                return Ok(());
            }
            let findings = blocked(&self.now, self.progress)?;
            ashore = findings.iter().flat_map(|finding| finding.blockers()).copied().filter(is_new).collect();
            if ashore.is_empty() {
                ashore = self.now.plan().units().map(|placement| placement.unit.id).filter(is_new).collect();
            }
            if ashore.is_empty() {
                return Ok(());
            }
        }
    }

    fn why_left(&mut self, cargo: usize) -> NoRoom {
        let (bearing, profile) = (self.bearing(cargo), &self.now.profiles()[self.cargo[cargo].lot()]);
        let decks = self.now.decks().filter(|deck| self.may_use(deck.deck));
        let reasons =
            decks.map(|deck| match (self.refusals.get(&(cargo, deck.deck)), Room::new(deck, profile).why_none()) {
                (_, NoRoom::Full) if bearing[deck.deck] == 0.0 => NoRoom::Unreachable,
                (Some(refusal), NoRoom::Full) => refusal.clone(),
                (_, why) => why,
            });
        // The deck that came nearest to taking it.
        let distance = |why: &NoRoom| match why {
            NoRoom::Unreachable => (0, 0.0),
            NoRoom::Full => (1, 0.0),
            NoRoom::Barred { rule, by, .. } => (2 + u8::from(*rule == Rule::Height), by.unwrap_or_default()),

            _ => (4, 0.0),
        };
        reasons
            .min_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(std::cmp::Ordering::Equal))
            .unwrap_or(NoRoom::Closed)
    }

    fn result(mut self) -> Outcome {
        let mut left = Vec::new();
        for index in 0..self.cargo.len() {
            let cargo = &self.cargo[index];
            let is_unplaced = cargo.lots.iter().all(|&(_, waiting)| waiting == crate::model::Limit::UNITS.most);
            if cargo.waiting() > 0 && (!cargo.is_open_ended || is_unplaced) {
                let (why, cargo) = (self.why_left(index), &self.cargo[index]);
                let waiting = cargo.lots.iter().filter(|&&(_, waiting)| waiting > 0);
                left.extend(waiting.map(|&(lot, units)| LeftBehind {
                    lot,
                    units: if cargo.is_open_ended { 0 } else { units },
                    why: why.clone(),
                }));
            }
        }
        left.sort_by_key(|left| left.lot);
        Outcome { plan: self.now.plan().clone(), left }
    }
}

/// Whether any cargo that is still waiting would stay aboard through a port, and so could block others there.
fn stays_through(inspection: &Inspection, cargo: &[Consignment], port: PortIndex) -> bool {
    cargo.iter().any(|cargo| cargo.waiting() > 0 && inspection.profiles()[cargo.lot()].legs.stay_through(port))
}
