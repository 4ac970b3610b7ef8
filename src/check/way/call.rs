//! The ship at one port: which ramps a unit takes to the quay, and whether it gets to each.

use std::cell::LazyCell;
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::crossing::{Attempt, Crossing, Floors, Leniency, Standing, Tracks};
use super::fleet::{Class, Fleet};
use super::gate::{Facing, Gate};
use super::guide::Tolls;
use super::roadmap::Effort;
use super::track::Track;
use super::vehicle::Vehicle;
use crate::check::Inspection;
use crate::model::{DeckIndex, LotIndex, PerDeck, Plan, PortIndex, Unit, UnitSet};

const fn attempt(is_broad: bool, effort: Effort, leniency: Leniency) -> Attempt {
    Attempt { is_broad, effort, leniency }
}

/// The tries that are made, in order. The first three give the verdict, and the rest find out what stops a unit.
pub(super) const ATTEMPTS: [Attempt; 6] = [
    attempt(true, Effort::Quick, Leniency::None),
    attempt(false, Effort::Quick, Leniency::None),
    attempt(false, Effort::Thorough, Leniency::None),
    attempt(false, Effort::Careful, Leniency::ShiftCargo),
    attempt(false, Effort::Thorough, Leniency::NoLimits),
    attempt(false, Effort::Thorough, Leniency::DeadEnd),
];

/// Likewise for an answer that cannot wait.
pub(super) const QUICK_ATTEMPTS: [Attempt; 4] = [
    ATTEMPTS[0],
    attempt(false, Effort::Quick, Leniency::NoCargo),
    attempt(false, Effort::Quick, Leniency::NoLimits),
    attempt(false, Effort::Quick, Leniency::DeadEnd),
];

/// Remembers the ways that have been found, so that after an edit only the decks that changed are driven again.
/// Clones share what they remember.
#[derive(Clone, Default)]
pub struct Ways(Arc<Mutex<Option<Arc<Survey>>>>);

/// What holds for as long as the ship and the lots stay the same.
struct Survey {
    of: Plan,
    fleet: Fleet,
    floors: Floors,
    tracks: Tracks,
}

/// A unit's drives, deck by deck, from its place to the quay.
#[derive(Clone, Debug)]
pub struct Way {
    pub(super) unit: Unit,
    pub(super) stages: Vec<Stage>,
}

#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub deck: DeckIndex,
    pub track: Arc<Track>,
    pub leniency: Leniency,
}

/// The ship at one port, with the cargo standing that stays aboard through it.
pub struct Call<'a> {
    pub(super) inspection: &'a Inspection,
    survey: Arc<Survey>,
    /// `None` is the empty ship.
    port: Option<PortIndex>,
    shifted: UnitSet,
    /// Units that stand too, though they move at this port.
    waiting: UnitSet,
    standing: PerDeck<OnceLock<Standing>>,
    /// Tracks that were found at these tolls are of no use to other calls.
    tolls: Option<(&'a PerDeck<Tolls>, Tracks)>,
}

/// The calls at which a lot has to be driven: its ports, or if it has none, the empty ship.
pub fn calls_of(inspection: &Inspection, lot: LotIndex) -> Vec<Option<PortIndex>> {
    let plan = inspection.plan();
    let ports = inspection.profiles()[lot].legs.ports(plan.ports.len()).map(Some).collect_vec();
    match ports.is_empty() {
        _ if plan.ship.ramps.is_empty() => Vec::new(),
        true => vec![None],
        false => ports,
    }
}

impl Ways {
    fn survey(&self, inspection: &Inspection) -> Arc<Survey> {
        let plan = inspection.plan();
        let mut known = self.0.lock().expect("nothing fails while the survey is locked");
        known.take_if(|survey| !Arc::ptr_eq(&survey.of.ship, &plan.ship) || !survey.of.shares_cargo_with(plan));
        let new = || {
            let (floors, tracks) = Default::default();
            Arc::new(Survey { of: plan.clone(), fleet: Fleet::new(inspection), floors, tracks })
        };
        known.get_or_insert_with(new).clone()
    }

    /// The ship at a port, or with `None`, empty.
    pub fn at<'a>(&self, inspection: &'a Inspection, port: Option<PortIndex>) -> Call<'a> {
        let standing = inspection.decks().map(|_| OnceLock::new()).collect();
        Call {
            inspection,
            survey: self.survey(inspection),
            port,
            shifted: UnitSet::default(),
            waiting: UnitSet::default(),
            standing,
            tolls: None,
        }
    }

    pub(super) fn forget_unused(&self, inspection: &Inspection) {
        let survey = self.survey(inspection);
        survey.floors.forget_unused();
        survey.tracks.forget_unused();
    }
}

/// A class's gates on a deck that lead on to the quay, each with the stages beyond it.
type Onward = Vec<(Gate, Vec<Stage>)>;

impl<'a> Call<'a> {
    /// With some units taken out of the way.
    pub fn without(self, shifted: UnitSet) -> Self {
        Self { shifted, ..self }
    }

    /// With some of the units that move at this port still standing.
    pub fn among(self, waiting: UnitSet) -> Self {
        Self { waiting, ..self }
    }

    /// How far each unit can drive straight astern and ahead, the first negative.
    pub(super) fn straight_runs(&self, deck: DeckIndex, units: &[Unit]) -> Vec<(f64, f64)> {
        let crossing = self.crossing(deck);
        units
            .iter()
            .map(|unit| crossing.straight_run(self.class(unit.lot), ATTEMPTS[0], unit).unwrap_or_default())
            .collect()
    }

    pub(super) fn vehicle(&self, lot: LotIndex) -> &Vehicle {
        &self.survey.fleet.own[lot]
    }

    /// Its ways keep off ground that has a toll, where they can.
    pub fn paying(self, tolls: &'a PerDeck<Tolls>) -> Self {
        Self { tolls: Some((tolls, Tracks::default())), ..self }
    }

    /// The way of each unit that has one. They need not be in the plan.
    pub fn ways(&self, deck: DeckIndex, units: &[Unit]) -> Vec<Option<Way>> {
        self.find(deck, units, &ATTEMPTS[..3])
    }

    /// Only the ways that are easily found. A unit that has one of these has a way.
    pub fn easy_ways(&self, deck: DeckIndex, units: &[Unit]) -> Vec<Option<Way>> {
        self.find(deck, units, &ATTEMPTS[..2])
    }

    /// Short and simple ways, for units that are known to have one.
    pub fn good_ways(&self, deck: DeckIndex, units: &[Unit]) -> Vec<Option<Way>> {
        self.find(deck, units, &[attempt(false, Effort::Careful, Leniency::None)])
    }

    /// As [`Self::good_ways`], but wide enough for all that is of much the same size, such as any car.
    pub fn broad_ways(&self, deck: DeckIndex, units: &[Unit]) -> Vec<Option<Way>> {
        self.find(deck, units, &[true, false].map(|is_broad| attempt(is_broad, Effort::Careful, Leniency::None)))
    }

    /// The fewest ramps that a lot can take between a deck and the quay, by their limits alone.
    pub fn ramps_to_quay(&self, lot: LotIndex, deck: DeckIndex) -> Option<usize> {
        self.class(lot).ramps_to_quay[deck]
    }

    pub(super) fn stands(&self, unit: &Unit) -> bool {
        self.port.is_some_and(|port| self.inspection.profiles()[unit.lot].legs.stay_through(port))
            && !self.shifted.contains(&unit.id)
            || self.waiting.contains(&unit.id)
    }

    fn class(&self, lot: LotIndex) -> &Class {
        &self.survey.fleet.classes[self.survey.fleet.class_of[lot]]
    }

    fn crossing(&self, deck: DeckIndex) -> Crossing<'_> {
        let view = self.inspection.deck(deck);
        Crossing {
            inspection: self.inspection,
            deck: view,
            standing: self.standing[deck].get_or_init(|| Standing::new(view, |unit| self.stands(unit))),
            tolls: self.tolls.as_ref().map(|(tolls, _)| &tolls[deck]),
            fleet: &self.survey.fleet,
            floors: &self.survey.floors,
            tracks: self.tolls.as_ref().map_or(&self.survey.tracks, |(_, tracks)| tracks),
        }
    }

    /// Each deck is driven with the first of `attempts` that gets across it, and a later one is made on no deck until
    /// the earlier ones have failed on every choice of ramps.
    pub(super) fn find(&self, deck: DeckIndex, units: &[Unit], attempts: &[Attempt]) -> Vec<Option<Way>> {
        let (crossing, fleet) = (self.crossing(deck), &self.survey.fleet);
        let crossed = LazyCell::new(|| self.inspection.doors().crossed_from(|loaded| loaded == deck));
        let mut ways: Vec<Option<Way>> = vec![None; units.len()];
        let mut tried = FxHashSet::default();
        for count in 1..=attempts.len() {
            let allowed = &attempts[..count];
            let pending = |ways: &[Option<Way>]| ways.iter().positions(Option::is_none).collect_vec();
            let classes = pending(&ways).into_iter().map(|unit| fleet.class_of[units[unit].lot]).sorted().dedup();
            let onward = |class: usize| {
                let journey =
                    Journey { call: self, class: &fleet.classes[class], allowed, crossed: &|deck| crossed[deck] };
                (class, journey.open_gates(deck))
            };
            let onward: Vec<(usize, Onward)> = classes.map(onward).filter(|(_, gates)| !gates.is_empty()).collect();
            let gates_of = |onward: &Onward| onward.iter().map(|(gate, _)| *gate).collect_vec();

            for &attempt in allowed {
                let mut left =
                    onward.iter().filter(|(class, own)| tried.insert((attempt, *class, gates_of(own)))).collect_vec();
                while let Some((first, own)) = left.first().copied() {
                    let (class, gates) = (&fleet.classes[*first], gates_of(own));
                    let shares_search = |(other, own): &mut &(usize, Onward)| {
                        crossing.is_same_search(attempt, class, &fleet.classes[*other]) && gates_of(own) == gates
                    };
                    let sharing = left.extract_if(.., shares_search).collect_vec();
                    let onward_of =
                        |unit: usize| sharing.iter().find(|(class, _)| *class == fleet.class_of[units[unit].lot]);
                    let leaving = pending(&ways).into_iter().filter(|&unit| onward_of(unit).is_some()).collect_vec();
                    if leaving.is_empty() {
                        continue;
                    }
                    let tracks =
                        crossing.leave(class, attempt, &leaving.iter().map(|&unit| units[unit]).collect_vec(), &gates);
                    for (&unit, track) in leaving.iter().zip(tracks.iter()) {
                        let stage = Stage { deck, track: track.clone(), leniency: attempt.leniency };
                        ways[unit] = onward_of(unit).and_then(|(_, onward)| self.way_by(units[unit], stage, onward));
                    }
                }
            }
        }
        ways
    }

    /// The whole way that starts with `first`, if that gets to a gate or need not.
    fn way_by(&self, unit: Unit, first: Stage, onward: &Onward) -> Option<Way> {
        let doors = &self.inspection.doors().all;
        let rest = match first.track.into {
            Some(goal) => &onward.iter().find(|(gate, _)| (doors[gate.door], gate.facing) == goal)?.1[..],
            None => (first.leniency == Leniency::DeadEnd).then_some(&[][..])?,
        };
        Some(Way { unit, stages: [&[first], rest].concat() })
    }
}

/// One class on its way through the ship's ramps.
struct Journey<'a> {
    call: &'a Call<'a>,
    class: &'a Class,
    allowed: &'a [Attempt],
    /// Whether a deck is any use for getting to the quay.
    crossed: &'a dyn Fn(DeckIndex) -> bool,
}

impl Journey<'_> {
    fn last_attempt(&self) -> Attempt {
        self.allowed[self.allowed.len() - 1]
    }

    /// The gates to try on a deck, the likeliest first. Most searches only go nose first towards the quay.
    fn gates(&self, deck: DeckIndex) -> Vec<Gate> {
        let (doors, last) = (self.call.inspection.doors(), self.last_attempt());
        let ignores_limits = last.leniency >= Leniency::NoLimits && self.class.ramps_to_quay[deck].is_none();
        let by_any_ramp = ignores_limits.then(|| doors.ramps_to_quay(|_| true));
        let ramps_to_quay = by_any_ramp.as_ref().unwrap_or(&self.class.ramps_to_quay);
        let tries_all = last.effort == Effort::Thorough && last.leniency == Leniency::None;
        let turns_round = tries_all
            || matches!(last.leniency, Leniency::ShiftCargo | Leniency::NoLimits) && last.effort != Effort::Quick;

        let mut gates = Vec::new();
        for &index in &doors.on_deck[deck] {
            let door = doors.all[index];
            let Some(left) = door.to.map_or(Some(0), |to| ramps_to_quay[to]) else { continue };
            let is_nearer = Some(left) < ramps_to_quay[deck];
            if (ignores_limits || self.class.takes_ramp[door.ramp])
                && (is_nearer || tries_all && door.to.is_some_and(self.crossed))
            {
                let facings: &[Facing] = match (door.to, door.mouth) {
                    (None, _) | (_, None) => &[Facing::Either],
                    _ if turns_round => &[Facing::NoseFirst, Facing::TailFirst],
                    _ => &[Facing::NoseFirst],
                };
                gates.extend(facings.iter().map(|&facing| (left, Gate { door: index, facing })));
            }
        }
        gates.into_iter().sorted_by_key(|&(left, gate)| (left, gate.facing)).map(|(_, gate)| gate).collect()
    }

    fn open_gates(&self, deck: DeckIndex) -> Onward {
        let with_stages = |gate: Gate| Some((gate, self.beyond(gate, &mut FxHashSet::default())?));
        self.gates(deck).into_iter().filter_map(with_stages).collect()
    }

    /// The stages from the far end of a gate's ramp to the quay, by a depth-first search.
    fn beyond(&self, gate: Gate, seen: &mut FxHashSet<Gate>) -> Option<Vec<Stage>> {
        let doors = self.call.inspection.doors();
        let Some(far) = doors.far_end(gate.door) else { return Some(Vec::new()) };
        seen.insert(gate);
        let deck = doors.all[far].deck;
        let (crossing, arrival) = (self.call.crossing(deck), Gate { door: far, ..gate });
        let gates = self.gates(deck);
        for &attempt in self.allowed {
            for &next in gates.iter().filter(|next| next.door != far) {
                if seen.contains(&next) {
                    continue;
                }
                let stage = Stage {
                    deck,
                    track: crossing.cross(self.class, attempt, arrival, next),
                    leniency: attempt.leniency,
                };
                if stage.track.into.is_none() && attempt.leniency == Leniency::DeadEnd {
                    return Some(vec![stage]);
                }
                if let Some(rest) = stage.track.into.and_then(|_| self.beyond(next, seen)) {
                    return Some([vec![stage], rest].concat());
                }
            }
        }
        None
    }
}
