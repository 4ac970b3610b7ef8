use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};

use super::{
    Clearances, DeckIndex, Direction, HeavyGaps, Leg, Legs, Lot, LotIndex, PerDeck, PerLot, PerPort, Port, PortIndex,
    Ship, Waiver,
};
use crate::geometry::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitId(pub u64);

impl UnitId {
    /// Spreadsheets and JSON readers keep 15 digits.
    pub const MAX: Self = Self(999_999_999_999_999);
}

impl std::fmt::Display for UnitId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

pub type UnitSet = rustc_hash::FxHashSet<UnitId>;

/// One vehicle or piece of cargo that has been given a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub id: UnitId,
    pub lot: LotIndex,
    pub pose: Pose,
    pub locked: bool,
}

/// A unit and the deck that it stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub deck: DeckIndex,
    pub unit: Unit,
}

impl Placement {
    /// With no id yet; see [`Plan::number`].
    pub fn new(deck: DeckIndex, lot: LotIndex, pose: Pose) -> Self {
        Self { deck, unit: Unit { id: UnitId(0), lot, pose, locked: false } }
    }

    pub fn at(self, pose: Pose) -> Self {
        Self { unit: Unit { pose, ..self.unit }, ..self }
    }
}

/// One voyage of one ship: the ports, the cargo that is booked, and where each unit stands.
///
/// The large parts are shared, so a draft costs little and an unchanged part is known by its address.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub name: Option<String>,
    pub revision: Option<String>,
    pub ship: Arc<Ship>,
    pub ports: Arc<PerPort<Port>>,
    /// The last port that the ship has left.
    pub sailed: Option<PortIndex>,
    pub clearances: Clearances,
    pub heavy_gaps: Option<HeavyGaps>,
    pub lots: Arc<PerLot<Lot>>,
    pub directions: Arc<Vec<Direction>>,
    pub next_id: u64,
    /// For each of the ship's decks, its units in order of id.
    pub stow: PerDeck<Arc<Vec<Unit>>>,
    pub waivers: Arc<Vec<Waiver>>,
}

impl Plan {
    pub fn new(ship: Ship) -> Self {
        Self {
            name: None,
            revision: None,
            stow: ship.per_deck(Arc::default()),
            ship: Arc::new(ship),
            ports: Arc::default(),
            sailed: None,
            clearances: Clearances::default(),
            heavy_gaps: Some(HeavyGaps::default()),
            lots: Arc::default(),
            directions: Arc::default(),
            next_id: 1,
            waivers: Arc::default(),
        }
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.ship.name)
    }

    pub fn units(&self) -> impl Iterator<Item = Placement> + '_ {
        self.stow.iter_enumerated().flat_map(|(deck, units)| units.iter().map(move |&unit| Placement { deck, unit }))
    }

    pub fn units_in<'a>(&'a self, ids: &'a UnitSet) -> impl Iterator<Item = Placement> + 'a {
        self.units().take_while(|_| !ids.is_empty()).filter(|placement| ids.contains(&placement.unit.id))
    }

    pub fn unit_count(&self) -> usize {
        self.stow.iter().map(|units| units.len()).sum()
    }

    pub fn unit(&self, id: UnitId) -> Option<Placement> {
        self.stow.keys().find_map(|deck| Some(Placement { deck, unit: *self.unit_on(deck, id)? }))
    }

    pub fn unit_on(&self, deck: DeckIndex, id: UnitId) -> Option<&Unit> {
        let units = self.stow.get(deck)?;
        units.binary_search_by_key(&id, |unit| unit.id).ok().map(|index| &units[index])
    }

    pub fn lot_index(&self, id: &str) -> Option<LotIndex> {
        self.lots.position(|lot| lot.id == id)
    }

    pub fn port_index(&self, id: &str) -> Option<PortIndex> {
        self.ports.position(|port| port.id == id)
    }

    /// From the arrival at the first port to the departure from the last.
    pub fn all_legs(&self) -> Legs {
        Legs { first: Leg::FIRST, last: Leg(self.ports.len()) }
    }

    pub fn legs(&self, lot: &Lot) -> Legs {
        let index = |port: &Option<String>| self.port_index(port.as_deref()?);
        let all = self.all_legs();
        Legs {
            first: index(&lot.load).map_or(all.first, Leg::leaving),
            last: index(&lot.discharge).map_or(all.last, Leg::arriving_at),
        }
    }

    /// Whether cargo that is aboard on these legs was loaded at a port that the ship has left, and so is a record.
    pub fn has_sailed(&self, legs: Legs) -> bool {
        self.sailed.is_some_and(|port| legs.first <= Leg::leaving(port))
    }

    pub fn is_record(&self, lot: &Lot) -> bool {
        self.sailed.is_some() && self.has_sailed(self.legs(lot))
    }

    /// The plan's gaps for a unit of some weight, before a lot's own replace them.
    pub fn clearances_at(&self, weight: Option<f64>) -> Clearances {
        match self.heavy_gaps.filter(|heavy| weight.is_some_and(|weight| weight > heavy.over)) {
            Some(heavy) => Clearances { cargo: heavy.cargo, ..self.clearances },
            None => self.clearances,
        }
    }

    /// The gaps that a lot's units keep.
    pub fn clearances_of(&self, lot: &Lot) -> Clearances {
        lot.clearances.over(self.clearances_at(lot.weight))
    }

    /// "Leaving DEBRV".
    pub fn leg_name(&self, leg: Leg) -> String {
        match (leg.origin(), self.ports.first()) {
            (Some(port), _) => format!("Leaving {}", self.ports[port].id),
            (None, Some(_)) => self.arrival_name(PortIndex(0)),
            (None, None) => "Whole voyage".into(),
        }
    }

    pub fn arrival_name(&self, port: PortIndex) -> String {
        format!("Arriving at {}", self.ports[port].id)
    }

    /// How many units of each lot are placed.
    pub fn placed(&self) -> PerLot<usize> {
        let mut placed = PerLot::from(vec![0; self.lots.len()]);
        let runs = self.stow.iter().flat_map(|units| units.chunk_by(|a, b| a.lot == b.lot));
        runs.for_each(|run| placed[run[0].lot] += run.len());
        placed
    }

    /// Whether lots, ports, directions and gaps are the very same, which is quicker to tell than whether they are equal.
    pub fn shares_cargo_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lots, &other.lots)
            && Arc::ptr_eq(&self.ports, &other.ports)
            && Arc::ptr_eq(&self.directions, &other.directions)
            && self.sailed == other.sailed
            && self.clearances == other.clearances
            && self.heavy_gaps == other.heavy_gaps
    }
}

/// The units that differ between two states of a deck, each as it was and as it is.
pub fn changed_units<'a>(before: &'a [Unit], after: &'a [Unit]) -> impl Iterator<Item = EitherOrBoth<&'a Unit>> {
    let pairs = before.iter().merge_join_by(after, |old, new| old.id.cmp(&new.id));
    pairs.filter(|pair| !matches!(pair, EitherOrBoth::Both(old, new) if old == new))
}
