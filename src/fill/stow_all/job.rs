//! One run of stow all, stage by stage.

use std::cell::LazyCell;
use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::aisles::Aisles;
use super::consignment::{Consignment, consignments};
use super::ground::{why_never, why_no_more};
use super::panels::Panels;
use super::stower::{Proof, Stower, WaysByPort, prove};
use super::{LeftBehind, StowOptions, Stowage, aisles, cars, directed, heavy, stable, sweep_up};
use crate::check::Inspection;
use crate::check::way::{Ways, blocked};
use crate::fill::{DriveLanes, NoRoom};
use crate::model::{Deck, DeckIndex, Direction, LotIndex, PerDeck, Place, Plan, PortIndex, UnitId, UnitSet};
use crate::progress::{Cancelled, Progress};
use crate::summary::lot_totals;

/// On a ship that has her cargo, so few more cars are fitted in beside their like if they can be, which is quicker.
const A_FEW: usize = 60;
/// In square metres of slot: vehicles that differ by less need no aisles of their own.
const SIZE_STEP: f64 = 8.0;

/// Places what is booked and waiting. It moves no unit, and adds no finding.
pub fn stow_all(start: &Inspection, options: &StowOptions, progress: &Progress) -> Result<Stowage, Cancelled> {
    progress.go_on()?;
    let (all, with_stand_ins) = consignments(&confined_to(start, &options.places), options);
    let is_asked_for =
        |deck: &Deck| options.places.is_empty() || options.places.iter().any(|place| place.deck == deck.id);
    let decks = start.plan().ship.decks.iter().positions(is_asked_for).map(DeckIndex).collect_vec();

    let inspection = start.follow(with_stand_ins);
    let mut stower =
        Stower { lanes: DriveLanes::none(&inspection), inspection, ways: Ways::default(), needs: Vec::new() };
    let given = if all.is_empty() { Proof::default() } else { prove(&stower.inspection, &stower.ways, |_| true) };
    let waived = if given.stuck.is_empty() { Vec::new() } else { waived_ways(&stower, progress)? };
    stower.note_ways(&given.ways);
    stower.note_ways(&waived);
    stower.note_headroom(start.plan().units().collect());
    let panels = Panels::new(start.plan(), &stower.needs, options.places.is_empty());
    let job = Job { start: start.plan(), stuck_before: given.stuck, waived, all, decks, panels, options, progress };
    let mut too_high = HashMap::new();
    if !job.all.is_empty() {
        let can_block = |port, _| job.all.iter().any(|cargo| cargo.legs().stay_through(port));
        stower.lanes = DriveLanes::of_cargo(&stower.inspection, &stower.ways, can_block, progress)?;
        stower.keep(&job.waived);
        job.stow(&mut stower)?;
        let unsound_before = stable::unsound(start).map(|(port, _)| port).collect_vec();
        too_high = stable::lighten(&mut stower, &unsound_before, |id| !job.is_given(id));
    }
    Ok(job.result(&stower, &too_high))
}

/// Holds and areas that were asked for bind the new cargo as one more direction would.
fn confined_to(start: &Inspection, places: &[Place]) -> Inspection {
    let mut plan = start.plan().clone();
    if !places.iter().all(Place::is_whole_deck) {
        Arc::make_mut(&mut plan.directions).push(Direction { only: places.to_vec(), ..Direction::default() });
    }
    start.follow(plan)
}

/// The ways that units have once the blockers that they were waived for are shifted. To close one would end its waiver.
fn waived_ways(stower: &Stower, progress: &Progress) -> Result<WaysByPort, Cancelled> {
    let (plan, mut ways) = (stower.inspection.plan(), Vec::new());
    if plan.waivers.is_empty() {
        return Ok(ways);
    }
    for finding in blocked(&stower.inspection, &stower.ways, progress)? {
        let is_waived = plan.waivers.iter().any(|waiver| waiver.subject == finding.subject(plan));
        let Some(deck) = finding.deck.filter(|_| is_waived) else { continue };
        let units = finding.units.iter().filter_map(|&id| plan.unit_on(deck, id).copied()).collect_vec();
        let call =
            stower.ways.at(&stower.inspection, finding.port).without(finding.blockers().iter().copied().collect());
        ways.push((finding.port, call.ways(deck, &units).into_iter().flatten().collect()));
    }
    Ok(ways)
}

/// What stays the same throughout one run.
struct Job<'a> {
    start: &'a Plan,
    stuck_before: UnitSet,
    waived: WaysByPort,
    all: Vec<Consignment>,
    decks: Vec<DeckIndex>,
    panels: Panels,
    options: &'a StowOptions,
    progress: &'a Progress,
}

impl Job<'_> {
    fn stow(&self, stower: &mut Stower) -> Result<(), Cancelled> {
        let mut all = self.all.clone();
        sweep_up::join_own_blocks(stower, &mut all, &self.decks, self.progress)?;
        all.retain(|cargo| !cargo.units.is_empty());
        let (mut cars, mut heavy): (Vec<_>, Vec<_>) = all.iter().cloned().partition(|cargo| cargo.is_car);
        // A lot with no count takes only what the booked ones leave.
        cars.retain(|cargo| !cargo.is_open_ended);
        heavy.retain(|cargo| !cargo.is_open_ended || cars.is_empty());
        if self.is_a_trailer_voyage(&heavy, &cars) {
            self.allot(stower, &all.into_iter().filter(|cargo| !cargo.is_open_ended).collect_vec())?;
        } else {
            self.stow_heavy_then_cars(stower, &heavy, &cars)?;
        }
        self.progress.report(12, 15)?;
        let proof = self.take_off_the_stuck(stower)?;
        let mut left = self.waiting(stower.inspection.plan());
        if left.iter().any(|cargo| !cargo.units.is_empty()) {
            self.progress.report(13, 15)?;
            stower.lanes = DriveLanes::none(&stower.inspection);
            stower.keep(&proof.ways);
            stower.keep(&self.waived);
            sweep_up::sweep_up(stower, &mut left, &self.decks, self.options.crosswise, self.progress)?;
            self.take_off_the_stuck(stower)?;
        }
        Ok(())
    }

    /// Mostly heavy cargo, on a ship with no panels to set for it.
    fn is_a_trailer_voyage(&self, heavy: &[Consignment], cars: &[Consignment]) -> bool {
        let area = |cargo: &[Consignment]| cargo.iter().map(Consignment::area).sum::<f64>();
        let has_panels = self.start.ship.decks.iter().any(|deck| !deck.panels.is_empty());
        area(heavy) > area(cars) && !has_panels && !heavy.iter().any(|cargo| cargo.is_open_ended)
    }

    /// For cars, or for trailers that fill whole decks.
    fn allot(&self, stower: &mut Stower, cargo: &[Consignment]) -> Result<(), Cancelled> {
        let groups = directed::confined_first(stower, cargo, &self.decks);
        for (index, group) in groups.iter().enumerate() {
            let later = groups[index + 1..].concat();
            self.reserve_aisles(stower, &later, true);
            cars::stow(stower, group, self.aisles(stower, group), self.options, self.progress)?;
            if !later.is_empty() {
                self.take_off_the_stuck(stower)?;
                stower.lanes.keep_for_cargo(&stower.inspection, &stower.ways, |_, _| true, self.progress)?;
                stower.lanes.release();
            }
        }
        Ok(())
    }

    /// For the lowest car, or where there is heavy cargo, for the largest vehicle that can use each.
    fn aisles(&self, stower: &Stower, cargo: &[Consignment]) -> PerDeck<Aisles> {
        let vehicles = if cargo.iter().all(|own| own.is_car) {
            Vec::from_iter(lowest(cargo))
        } else {
            let largest_first = cargo.iter().sorted_by(|a, b| b.slot.slot_area.total_cmp(&a.slot.slot_area));
            let sizes = largest_first.unique_by(|own| (own.slot.slot_area / SIZE_STEP) as u32);
            sizes.map(|own| directed::as_free_as_any(own, cargo)).collect()
        };
        aisles::aisles(stower, &vehicles, &self.decks)
    }

    /// Holds open the ways between the decks, and perhaps those along them, for cargo that is yet to be placed.
    fn reserve_aisles(&self, stower: &mut Stower, later: &[Consignment], with_spines: bool) {
        if later.is_empty() {
            return;
        }
        let ports = later.iter().flat_map(|cargo| cargo.legs().ports(self.start.ports.len())).unique().collect_vec();
        for (deck, own) in self.aisles(stower, later).into_iter_enumerated() {
            let mut areas = aisles::rectangles(stower.inspection.deck(deck), &own.trunk);
            areas.extend(own.spines.into_iter().flatten().filter(|_| with_spines));
            stower.lanes.reserve(deck, areas, ports.clone());
        }
    }

    fn stow_heavy_then_cars(
        &self,
        stower: &mut Stower,
        heavy: &[Consignment],
        cars: &[Consignment],
    ) -> Result<(), Cancelled> {
        if !heavy.is_empty() {
            self.stow_heavy(stower, heavy, cars)?;
        }
        self.progress.report(2, 15)?;
        let Some(car) = lowest(cars) else { return Ok(()) };
        if heavy.is_empty() {
            stower.inspection = self.panels.lowered(&stower.inspection, &stower.needs, Some(&car.slot));
        }
        let waiting: usize = cars.iter().map(|cargo| cargo.units.len()).sum();
        let mut cars = cars.to_vec();
        if waiting <= A_FEW.min(self.start.unit_count() / 20) {
            sweep_up::sweep_up(stower, &mut cars, &self.decks, self.options.crosswise, self.progress)?;
            cars.retain(|cargo| !cargo.units.is_empty());
        }
        if cars.is_empty() { Ok(()) } else { self.allot(stower, &cars) }
    }

    fn stow_heavy(&self, stower: &mut Stower, heavy: &[Consignment], cars: &[Consignment]) -> Result<(), Cancelled> {
        let car = lowest(cars);
        // The cars' ways between the decks are held open at every port meanwhile.
        self.reserve_aisles(stower, cars, false);
        stower.inspection = stower.inspection.follow(self.panels.raised(stower.inspection.plan(), !cars.is_empty()));
        let decks = self.decks.iter().copied().filter(|&deck| self.panels.leave_alone(deck)).collect_vec();
        heavy::reserve_main_aisle(stower, heavy, &decks);
        heavy::stow(stower, heavy, &decks, &self.panels, self.progress)?;
        stower.inspection = self.panels.lowered(&stower.inspection, &stower.needs, car.as_ref().map(|car| &car.slot));
        stower.lanes.release();
        Ok(())
    }

    fn is_given(&self, id: UnitId) -> bool {
        id.0 < self.start.next_id
    }

    /// Takes new units off again until each that is left has its ways, and none is in the way of one that was given.
    fn take_off_the_stuck(&self, stower: &mut Stower) -> Result<Proof, Cancelled> {
        loop {
            self.progress.go_on()?;
            let proof =
                prove(&stower.inspection, &stower.ways, |id| self.is_given(id) && !self.stuck_before.contains(&id));
            let (given, mut new): (UnitSet, UnitSet) =
                proof.stuck.difference(&self.stuck_before).partition(|&&id| self.is_given(id));

            if !given.is_empty() {
                let findings = blocked(&stower.inspection, &stower.ways, self.progress)?;
                let about_given = findings.iter().filter(|finding| finding.units.iter().any(|id| given.contains(id)));
                new.extend(about_given.flat_map(|finding| finding.blockers()).filter(|&&id| !self.is_given(id)));
                if new.is_empty() {
                    let all = stower.inspection.plan().units().map(|placement| placement.unit.id);
                    new.extend(all.filter(|&id| !self.is_given(id)));
                }
            }
            if new.is_empty() {
                return Ok(proof);
            }
            stower.remove(&new);
        }
    }

    /// The consignments, with only the units that have no place in `plan`.
    fn waiting(&self, plan: &Plan) -> Vec<Consignment> {
        let (before, mut placed) = (self.start.placed(), plan.placed());
        let mut left = self.all.clone();
        for cargo in &mut left {
            cargo.units.retain(|&lot| {
                let is_placed = placed[lot] > before[lot];
                placed[lot] -= usize::from(is_placed);
                !is_placed
            });
        }
        left
    }

    fn left_behind(&self, stower: &Stower, plan: &Plan, too_high: &HashMap<LotIndex, PortIndex>) -> Vec<LeftBehind> {
        let (totals, before) = (lot_totals(plan), self.start.placed());
        let bare = Plan {
            ship: self.start.ship.clone(),
            stow: plan.ship.per_deck(Default::default()),
            ..stower.inspection.plan().clone()
        };
        // With all of its panels raised, and with them as they were given.
        let ships = LazyCell::new(|| {
            [self.panels.raised(&bare, false), bare].map(|plan| (Inspection::new(plan), Ways::default()))
        });
        let mut left = Vec::new();
        for cargo in &self.all {
            let is_short = |&lot: &LotIndex| {
                totals[lot].left() > 0 || totals[lot].due.is_none() && totals[lot].placed == before[lot]
            };
            let lots = cargo.units.iter().copied().dedup().filter(is_short).collect_vec();
            let has_places = totals[cargo.units[0]].placed > before[cargo.units[0]];
            let never = |(ship, ways): &(Inspection, Ways)| why_never(ship, ways, cargo, &self.decks);
            if lots.is_empty() {
                continue;
            }
            let why = directed::in_the_way(stower, cargo, &self.decks, &self.start.directions)
                .map(|direction| NoRoom::Directed(direction.describe()))
                .or_else(|| if has_places { None } else { never(&ships[0]).filter(|_| never(&ships[1]).is_some()) })
                .unwrap_or_else(|| why_no_more(stower, cargo, &self.decks));
            for lot in lots {
                let why = too_high.get(&lot).map_or_else(|| why.clone(), |&port| NoRoom::Unstable(port));
                left.push(LeftBehind { lot, units: totals[lot].left(), why, lost_places: 0 });
            }
        }
        left.sort_by_key(|left| left.lot);
        left
    }

    fn result(&self, stower: &Stower, too_high: &HashMap<LotIndex, PortIndex>) -> Stowage {
        let mut plan = self.start.clone();
        let stowed = stower.inspection.plan();
        let added = stowed.units().filter(|placement| !self.is_given(placement.unit.id)).collect_vec();
        if !added.is_empty() {
            plan.ship = stowed.ship.clone();
        }
        let placed = plan.add_copies(added).len();
        let panels =
            |plan: &Plan| plan.ship.decks.iter().flat_map(|deck| &deck.panels).map(|panel| panel.setting).collect_vec();
        let panels_set =
            panels(&plan).into_iter().zip(panels(self.start)).filter(|(now, before)| now != before).count();
        Stowage { taken_off: 0, moved: 0, left: self.left_behind(stower, &plan, too_high), plan, placed, panels_set }
    }
}

/// It finds the most ground, and its ways are made wide enough for any car.
fn lowest(cars: &[Consignment]) -> Option<Consignment> {
    let lowest = cars.iter().min_by(|a, b| a.slot.headroom.partial_cmp(&b.slot.headroom).unwrap_or(Ordering::Equal));
    lowest.map(|car| directed::as_free_as_any(car, cars))
}
