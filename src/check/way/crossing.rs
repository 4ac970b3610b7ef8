//! The drives on one deck at one port: out of units' places, and from door to door. Each is worked out once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use super::fleet::{Class, Fleet};
use super::floor::Floor;
use super::gate::Gate;
use super::guide::Tolls;
use super::memo::Memo;
use super::raster::Raster;
use super::roadmap::{Effort, Roadmap};
use super::track::Track;
use crate::check::{DeckView, Inspection};
use crate::geometry::Frame;
use crate::model::{DeckIndex, Unit};

/// What a metre through a parked unit costs, for a search that may have it shifted.
const SHIFT_TOLL: u8 = 14;

/// One try at a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attempt {
    /// With the class's broad vehicle, and not its close one.
    pub is_broad: bool,
    pub effort: Effort,
    pub leniency: Leniency,
}

/// What a search leaves out, to find what stops a unit. Each leaves out all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Leniency {
    None,
    /// Cargo may be driven through, at a toll.
    ShiftCargo,
    NoCargo,
    /// Nor do heights, loads, panels and the ramps' limits count.
    NoLimits,
    /// A drive that gets nowhere will do.
    DeadEnd,
}

/// The deck, the rank of a class on it if limits count, and a digest of the cargo that stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FloorKey {
    deck: DeckIndex,
    rank: Option<u64>,
    cargo: Option<u64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SearchKey {
    floor: FloorKey,
    /// A digest of the cargo that takes a toll.
    tolled: Option<u64>,
    vehicle: usize,
    effort: Effort,
    goals: Vec<Gate>,
}

#[derive(Default)]
pub(super) struct Floors(Memo<FloorKey, Arc<Floor>>);

#[derive(Default)]
pub(super) struct Tracks {
    /// With a digest of the units that leave.
    exits: Memo<(SearchKey, u64), Arc<[Arc<Track>]>>,
    crossings: Memo<(SearchKey, Gate), Arc<Track>>,
}

/// The units of a deck that are in the way, by their indexes on it.
pub(super) struct Standing {
    pub units: Vec<usize>,
    digest: Option<u64>,
}

/// One deck at one port, and where to keep what is found.
#[derive(Clone, Copy)]
pub(super) struct Crossing<'a> {
    pub inspection: &'a Inspection,
    pub deck: DeckView<'a>,
    pub standing: &'a Standing,
    /// The caller's own, for every search.
    pub tolls: Option<&'a Tolls>,
    pub fleet: &'a Fleet,
    pub floors: &'a Floors,
    pub tracks: &'a Tracks,
}

fn digest<'a>(units: impl Iterator<Item = &'a Unit>) -> u64 {
    let mut digest = DefaultHasher::new();
    for unit in units {
        [unit.lot.0 as u64, unit.pose.at.x.to_bits(), unit.pose.at.y.to_bits(), unit.pose.heading.to_bits()]
            .hash(&mut digest);
    }
    digest.finish()
}

impl Standing {
    pub fn new(deck: DeckView, stands: impl Fn(&Unit) -> bool) -> Self {
        let units = deck.units.iter().positions(stands).collect_vec();
        Self { digest: (!units.is_empty()).then(|| digest(units.iter().map(|&unit| &deck.units[unit]))), units }
    }
}

impl Floors {
    pub fn forget_unused(&self) {
        self.0.forget_unused();
    }
}

impl Tracks {
    pub fn forget_unused(&self) {
        self.exits.forget_unused();
        self.crossings.forget_unused();
    }
}

impl Crossing<'_> {
    fn key(self, class: &Class, attempt: Attempt, goals: &[Gate]) -> SearchKey {
        let cargo_if = |leniency: Leniency| self.standing.digest.filter(|_| attempt.leniency == leniency);
        // To leave out what is not there is to make a search that has been made.
        let (rank, has_panels) = (class.ranks[self.deck.deck], !self.deck.own().panels.is_empty());
        let rank = (attempt.leniency < Leniency::NoLimits || rank == 0 && !has_panels).then_some(rank);
        let shifts_nothing = attempt.leniency == Leniency::ShiftCargo && self.standing.digest.is_none();
        SearchKey {
            floor: FloorKey { deck: self.deck.deck, rank, cargo: cargo_if(Leniency::None) },
            tolled: cargo_if(Leniency::ShiftCargo),
            vehicle: if attempt.is_broad { class.broad } else { class.close },
            effort: if shifts_nothing { Effort::Thorough } else { attempt.effort },
            goals: goals.to_vec(),
        }
    }

    /// Whether two classes would make the very same search.
    pub fn is_same_search(self, attempt: Attempt, a: &Class, b: &Class) -> bool {
        self.key(a, attempt, &[]) == self.key(b, attempt, &[])
    }

    fn floor(self, key: FloorKey, class: &Class) -> Arc<Floor> {
        self.floors.0.get(key, || {
            Arc::new(match key.cargo {
                None => Floor::empty(self.deck, key.rank.map(|_| &self.deck.profiles[class.lot])),
                Some(_) => self.floor(FloorKey { cargo: None, ..key }, class).among(self.deck, &self.standing.units),
            })
        })
    }

    fn roadmap<'a>(&'a self, floor: &'a Floor, key: &SearchKey) -> Roadmap<'a> {
        let on_cargo = || {
            let mut tolls = Raster::over(self.deck.site().plating.bounds(), 0);
            for &unit in &self.standing.units {
                tolls.paint(self.deck.index().bounds(unit).grown(0.15), SHIFT_TOLL);
            }
            tolls
        };
        let tolls = key.tolled.map(|_| on_cargo()).or_else(|| self.tolls.cloned());
        let goals = key.goals.iter().map(|gate| (self.inspection.doors().all[gate.door], gate.facing)).collect();
        Roadmap::new(floor, &self.fleet.covers[key.vehicle], goals, key.effort, tolls)
    }

    pub fn straight_run(self, class: &Class, attempt: Attempt, unit: &Unit) -> Option<(f64, f64)> {
        let own = &self.fleet.own[unit.lot];
        self.floor(self.key(class, attempt, &[]).floor, class).run(own, own.axle_at(unit.pose), &[])
    }

    /// For a vehicle that comes on to this deck through the gate `from`.
    pub fn cross(self, class: &Class, attempt: Attempt, from: Gate, to: Gate) -> Arc<Track> {
        let key = self.key(class, attempt, &[to]);
        self.tracks.crossings.get((key.clone(), from), || {
            let floor = self.floor(key.floor, class);
            Arc::new(self.roadmap(&floor, &key).cross(self.inspection.doors().all[from.door], from.facing))
        })
    }

    /// A track for each unit, which starts on the straight run through its place.
    pub fn leave(self, class: &Class, attempt: Attempt, units: &[Unit], goals: &[Gate]) -> Arc<[Arc<Track>]> {
        let key = self.key(class, attempt, goals);
        self.tracks.exits.get((key.clone(), digest(units.iter())), || {
            let floor = self.floor(key.floor, class);
            let files = self.files(&floor, units);
            let mut roadmap = self.roadmap(&floor, &key);
            let drive = |roadmap: &mut Roadmap, file: &File, may_search: bool| {
                let (own, run) = (&self.fleet.own[units[file.members[0]].lot], file.run?);
                roadmap
                    .shortcut(own, file.start, run)
                    .or_else(|| may_search.then(|| roadmap.leave(own, file.start, run)))
            };
            let mut found = files.iter().map(|file| drive(&mut roadmap, file, true)).collect_vec();
            // One along the hull, where a broad vehicle does not fit, may now join its neighbour's way.
            for (file, track) in files
                .iter()
                .zip(&mut found)
                .filter(|(_, track)| track.as_ref().is_some_and(|track| track.into.is_none()))
            {
                *track = drive(&mut roadmap, file, false).or(track.take());
            }
            let mut tracks = vec![None; units.len()];
            for (file, track) in files.iter().zip(found) {
                let track = Arc::new(track.unwrap_or_else(|| Track::stuck(file.start)));
                for &unit in &file.members {
                    tracks[unit] = Some(track.clone());
                }
            }
            tracks.into_iter().flatten().collect()
        })
    }

    /// Like units on one straight run can take each other's places, so one search serves them all.
    fn files(self, floor: &Floor, units: &[Unit]) -> Vec<File> {
        let axles = units.iter().map(|unit| self.fleet.own[unit.lot].axle_at(unit.pose)).collect_vec();
        let place = |unit: usize| axles[unit].vector_to_local(axles[unit].origin);
        let order = (0..units.len()).sorted_by(|&a, &b| {
            let lane = |unit: usize| (place(unit).y * 1e4).round();
            (units[a].pose.heading.total_cmp(&units[b].pose.heading))
                .then(lane(a).total_cmp(&lane(b)))
                .then(place(a).x.total_cmp(&place(b).x))
        });
        let mut files: Vec<File> = Vec::new();
        for unit in order {
            let own = &self.fleet.own[units[unit].lot];
            let holds_it = |file: &&mut File| {
                let offset = file.start.to_local(axles[unit].origin);
                let (astern, ahead) = file.run.unwrap_or_default();
                file.start.forward == axles[unit].forward
                    && offset.y.abs() < 1e-7
                    && (astern..=ahead).contains(&offset.x)
                    && *own == self.fleet.own[units[file.members[0]].lot]
            };
            match files.last_mut().filter(holds_it) {
                Some(file) => file.members.push(unit),
                None => {
                    files.push(File { start: axles[unit], run: floor.run(own, axles[unit], &[]), members: vec![unit] })
                }
            }
        }
        files
    }
}

struct File {
    start: Frame,
    /// How far it can drive straight astern and ahead. `None` if it stands in something.
    run: Option<(f64, f64)>,
    members: Vec<usize>,
}
