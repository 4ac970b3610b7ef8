//! Which parts of which decks a vehicle can reach from the quay.

use std::collections::{HashMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock};

use super::ROUTE_MARGIN;
use super::space::{Disc, Space};
use crate::check::limit_map::exceeds;
use crate::check::{Body, DeckView, Inspection};
use crate::geometry::{Contact, Ground, Point, Region, Ring, Segment, point};
use crate::model::{DeckIndex, LotIndex, PerDeck, PortIndex, Ramp, Ship, UnitSet};

/// What a route asks of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    /// Of its route.
    pub width: f64,
    pub headroom: Option<f64>,
    pub weight: Option<f64>,
    pub heeds_ramps: bool,
    /// Taken for a little wider than it is, so that the work is shared with others. What passes so, passes.
    pub is_rough: bool,
}

impl Mover {
    pub fn of(inspection: &Inspection, lot: LotIndex) -> Self {
        let (own, headroom) = (&inspection.plan().lots[lot], inspection.profiles()[lot].headroom);
        Self { width: own.width + ROUTE_MARGIN, headroom, weight: own.weight, heeds_ramps: true, is_rough: false }
    }

    /// One whose routes serve both.
    pub fn covering(self, other: Self) -> Self {
        let most = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(f64::max);
        let (headroom, weight) = (most(self.headroom, other.headroom), most(self.weight, other.weight));
        Self { width: self.width.max(other.width), headroom, weight, ..self }
    }

    pub fn rough(self) -> Self {
        Self { is_rough: true, ..self }
    }

    /// An exact disc is a little small, so that exactly the required width leaves a sliver to pass along.
    pub(super) fn disc(self) -> Disc {
        match self.is_rough {
            true => Disc { radius: (self.width / 0.2).ceil() * 0.1 + 0.02, error: 0.01 },
            false => Disc { radius: self.width / 2.0 - 0.0008, error: 0.0003 },
        }
    }

    pub fn radius(self) -> f64 {
        self.disc().radius
    }

    /// What a ramp is short of, if anything: "narrow", "low" or "weak".
    pub fn refused_by(self, ramp: &Ramp) -> Option<&'static str> {
        let limits = [
            ("narrow", Some(self.width), ramp.width),
            ("low", self.headroom, ramp.clear_height),
            ("weak", self.weight, ramp.max_weight),
        ];
        limits
            .into_iter()
            .find(|&(_, need, limit)| need.zip(limit).is_some_and(|(need, limit)| exceeds(need, limit)))
            .map(|limit| limit.0)
    }

    /// For each deck, the deck that it is reached from by the fewest ramps, and how many those are.
    pub fn ramp_tree(self, ship: &Ship) -> PerDeck<Option<(Option<DeckIndex>, usize)>> {
        let (mut tree, mut queue) = (ship.per_deck(None), VecDeque::from([(None, 0)]));
        let ends = |ramp: &Ramp| [Some(&ramp.from), ramp.to.as_ref()].map(|end| ship.deck_index(&end?.deck));
        let ramps: Vec<_> = ship.ramps.iter().filter(|ramp| self.refused_by(ramp).is_none()).map(ends).collect();
        while let Some((from, depth)) = queue.pop_front() {
            for deck in ramps.iter().filter(|ends| ends.contains(&from)).flatten().flatten() {
                if tree[*deck].is_none() {
                    tree[*deck] = Some((from, depth + 1));
                    queue.push_back((Some(*deck), depth + 1));
                }
            }
        }
        tree
    }
}

/// The cargo that stands in the way.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// What stays aboard through this port; with `None`, nothing.
    pub port: Option<PortIndex>,
    /// Taken out of the way.
    pub shifted: UnitSet,
}

impl Traffic {
    pub fn at(port: PortIndex) -> Self {
        Self { port: Some(port), shifted: UnitSet::default() }
    }

    pub fn stands(&self, deck: DeckView, unit: usize) -> bool {
        let unit = &deck.units[unit];
        self.port.is_some_and(|port| deck.profiles[unit.lot].legs.stay_through(port))
            && !self.shifted.contains(&unit.id)
    }
}

/// The deck, the disc, the rank of the headroom, and a digest of the cargo that stands.
type SpaceKey = (DeckIndex, [u64; 2], usize, Option<u64>);

/// Remembers the free space of decks from one question to the next. It serves one ship with one setting of its panels.
#[derive(Default)]
pub struct Roads(Mutex<HashMap<SpaceKey, Arc<OnceLock<Arc<Space>>>>>);

impl Roads {
    fn space(&self, deck: DeckView, mover: Mover, traffic: &Traffic) -> Arc<Space> {
        let standing: Vec<_> = (0..deck.units.len()).filter(|&unit| traffic.stands(deck, unit)).collect();
        let mut digest = std::hash::DefaultHasher::new();
        for unit in standing.iter().map(|&unit| &deck.units[unit]) {
            (unit.lot, [unit.pose.at.x, unit.pose.at.y, unit.pose.heading].map(f64::to_bits)).hash(&mut digest);
        }
        let (disc, cargo) = (mover.disc(), (!standing.is_empty()).then(|| digest.finish()));
        let key =
            (deck.deck, [disc.radius, disc.error].map(f64::to_bits), deck.site().height_rank(mover.headroom), cargo);
        let slot = self.0.lock().expect("nothing fails while the map is locked").entry(key).or_default().clone();
        let make = || match cargo {
            None => Space::empty(deck.site(), mover.headroom, disc),
            Some(_) => self.space(deck, mover, &Traffic::default()).among(deck, &standing, disc),
        };
        slot.get_or_init(|| Arc::new(make())).clone()
    }

    /// Over every deck.
    pub fn network(&self, inspection: &Inspection, mover: Mover, traffic: Traffic) -> Network {
        self.network_over(inspection, mover, traffic, &inspection.plan().ship.per_deck(true))
    }

    /// Over only the decks that lie on the plainest way to `goals`. What it reaches, the whole network does.
    pub fn network_to(
        &self,
        inspection: &Inspection,
        mover: Mover,
        traffic: Traffic,
        goals: impl IntoIterator<Item = DeckIndex>,
    ) -> Network {
        let tree = mover.ramp_tree(&inspection.plan().ship);
        let mut decks = inspection.plan().ship.per_deck(false);
        goals
            .into_iter()
            .flat_map(|goal| std::iter::successors(Some(goal), |&deck| tree[deck]?.0))
            .for_each(|deck| decks[deck] = true);
        self.network_over(inspection, mover, traffic, &decks)
    }

    fn network_over(&self, inspection: &Inspection, mover: Mover, traffic: Traffic, decks: &PerDeck<bool>) -> Network {
        let ship = &inspection.plan().ship;
        let mut spaces: PerDeck<Option<Arc<Space>>> = ship.per_deck(None);
        let mut arrivals = HashMap::new();
        let is_open = |ramp: &Ramp| !mover.heeds_ramps || mover.refused_by(ramp).is_none();
        let landings = |ramp: &Ramp| -> Vec<_> {
            ramp.ends()
                .filter_map(|end| Some((ship.deck_index(&end.deck)?, Arc::new(landing(&end.landing, mover)))))
                .collect()
        };
        let mut waiting: Vec<_> = ship
            .ramps
            .iter()
            .enumerate()
            .filter(|(_, ramp)| is_open(ramp))
            .map(|(index, ramp)| (index, landings(ramp)))
            .collect();
        waiting.retain(|(_, ends)| ends.iter().all(|&(deck, _)| decks[deck]));

        // Breadth first, so that each piece is reached by the fewest ramps.
        let mut queue: VecDeque<Option<Piece>> = VecDeque::from([None]);
        while let Some(from) = queue.pop_front() {
            let leaves_by = |ends: &[(DeckIndex, Arc<Ground>)], spaces: &PerDeck<Option<Arc<Space>>>| match from {
                None => (ends.len() == 1).then_some(None),
                Some((deck, piece)) => {
                    let own = &spaces[deck].as_ref()?.pieces[piece];
                    ends.iter()
                        .find(|(on, landing)| *on == deck && own.meets(landing))
                        .map(|(_, landing)| Some(landing.clone()))
                }
            };
            waiting.retain(|(ramp, ends)| {
                let Some(left_by) = leaves_by(ends, &spaces) else { return true };
                for (deck, landing) in ends {
                    let space =
                        spaces[*deck].get_or_insert_with(|| self.space(inspection.deck(*deck), mover, &traffic));
                    for piece in space.pieces_in(landing) {
                        arrivals.entry((*deck, piece)).or_insert_with(|| {
                            queue.push_back(Some((*deck, piece)));
                            Arrival { ramp: *ramp, landing: landing.clone(), from: from.zip(left_by.clone()) }
                        });
                    }
                }
                false
            });
        }
        Network { mover, traffic, spaces, arrivals }
    }
}

/// A landing too shallow for the disc's centre to be on it, as against a wall, is reached from that much further off.
fn landing(ring: &Ring, mover: Mover) -> Ground {
    let (region, short) = (Region::within(ring.points()), mover.width / 2.0 - ring.bounds().size().min_element());
    Ground::new(if short > 0.0 { region.offset(short + 0.01, 0.01) } else { region })
}

/// A deck, and a piece of its free space.
pub type Piece = (DeckIndex, usize);

/// How a piece is reached.
pub struct Arrival {
    pub ramp: usize,
    pub landing: Arc<Ground>,
    /// The piece before, and the landing that it is left by. `None` is the quay.
    pub from: Option<(Piece, Arc<Ground>)>,
}

pub struct Network {
    pub mover: Mover,
    pub traffic: Traffic,
    spaces: PerDeck<Option<Arc<Space>>>,
    arrivals: HashMap<Piece, Arrival>,
}

/// How a unit gets out of its place.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub piece: Piece,
    /// What it covers of its own axis, driving straight astern and ahead.
    pub axis: Segment,
    /// How far to either side of that the middle of its route may be.
    pub aside: Point,
}

impl Network {
    pub fn ground(&self, (deck, piece): Piece) -> &Ground {
        &self.spaces[deck].as_ref().expect("a piece that was reached has its space").pieces[piece]
    }

    /// The landing by which a piece is reached.
    pub fn landing(&self, piece: Piece) -> &Ground {
        &self.arrivals[&piece].landing
    }

    /// The pieces from `piece` back to the quay, each with how it is reached.
    pub fn way_back(&self, piece: Piece) -> impl Iterator<Item = (Piece, &Arrival)> {
        std::iter::successors(Some(piece), |piece| Some(self.arrivals[piece].from.as_ref()?.0))
            .map(|piece| (piece, &self.arrivals[&piece]))
    }

    /// The pieces of a deck that are reached, the largest first.
    pub fn reached_on(&self, deck: DeckIndex) -> Vec<Piece> {
        let mut pieces: Vec<_> = self.arrivals.keys().copied().filter(|piece| piece.0 == deck).collect();
        pieces.sort_by_cached_key(|&piece| (std::cmp::Reverse(self.ground(piece).region().area() as u64), piece));
        pieces
    }

    pub fn lets_out(&self, deck: DeckView, body: Body) -> bool {
        self.exit_along(deck.deck, axis(body, [0.0; 2])).is_some() || self.exit(deck, body).is_some()
    }

    pub fn exit(&self, deck: DeckView, body: Body) -> Option<Exit> {
        let (space, footprint) = (self.spaces[deck.deck].as_ref()?, body.footprint());
        let travel = [-1.0, 1.0].map(|way| {
            // By stages, since a sweep the length of the deck would ask every unit in the lane.
            let longest = deck.site().plating.bounds().join(footprint.bounds()).size().length();
            let mut stages = std::iter::successors(Some(2.0), |&reach| (reach < longest).then_some(reach * 4.0));
            let stopped = stages.find_map(|reach| {
                let motion = body.frame.forward * way * reach;
                let mut first = footprint.sweep(motion, &space.drivable);
                deck.index().each(footprint.bounds().join(footprint.bounds().shifted(motion)), |unit| {
                    if self.traffic.stands(deck, unit) {
                        first = Contact::earlier(first, footprint.sweep(motion, &deck.body(unit).footprint()));
                    }
                });
                first.map(|contact| contact.share * reach)
            });
            stopped.unwrap_or(longest)
        });
        self.exit_along(deck.deck, axis(body, travel))
    }

    fn exit_along(&self, deck: DeckIndex, axis: Segment) -> Option<Exit> {
        // The route has to hold the vehicle, not be centred on it: a car along the hull has all its margin on one side.
        let aside = axis.vector().normalize_or_zero().perp()
            * (self.mover.radius() - (self.mover.width - ROUTE_MARGIN) / 2.0 + 0.001);
        let (space, strip) =
            (self.spaces[deck].as_ref()?, [axis.from - aside, axis.to - aside, axis.to + aside, axis.from + aside]);
        let mut pieces = Segment::around(&strip).flat_map(|side| space.pieces_on(side)).map(|piece| (deck, piece));
        pieces.find(|piece| self.arrivals.contains_key(piece)).map(|piece| Exit { piece, axis, aside })
    }
}

/// From tail to nose, and on by the `travel` astern and ahead.
fn axis(body: Body, [astern, ahead]: [f64; 2]) -> Segment {
    let own = body.profile.footprint.bounds();
    let along = |x: f64| -> Point { body.frame.to_deck(point(x, own.centre().y)) };
    Segment::new(along(own.min.x - astern), along(own.max.x + ahead))
}
