//! Places in a plan's lists. Each list has its own type of index, so that a lot cannot be taken for a deck.

use typed_index_collections::TiVec;

macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            fn from(index: $name) -> Self {
                index.0
            }
        }
    };
}

index!(
    /// A deck, by its place in the ship's list.
    DeckIndex
);
index!(
    /// A lot, by its place in the plan's list.
    LotIndex
);
index!(
    /// A port, by its place in the calling order.
    PortIndex
);
index!(
    /// A stretch of the voyage. Leg 0 is the way to the first port, and leg n + 1 leaves port n.
    Leg
);

index!(
    /// One set of like lots; see [`super::LikeCargo`].
    CargoGroup
);

/// One value for each deck.
pub type PerDeck<T> = TiVec<DeckIndex, T>;
/// One value for each lot.
pub type PerLot<T> = TiVec<LotIndex, T>;
/// One value for each port.
pub type PerPort<T> = TiVec<PortIndex, T>;
/// One value for each leg.
pub type PerLeg<T> = TiVec<Leg, T>;

/// A liftable panel, by its deck and its place in that deck's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PanelIndex {
    pub deck: DeckIndex,
    pub index: usize,
}

impl Leg {
    pub const FIRST: Self = Self(0);

    pub fn arriving_at(port: PortIndex) -> Self {
        Self(port.0)
    }

    pub fn leaving(port: PortIndex) -> Self {
        Self(port.0 + 1)
    }

    /// The port that it leaves. The first leg has none.
    pub fn origin(self) -> Option<PortIndex> {
        self.0.checked_sub(1).map(PortIndex)
    }
}

/// The legs on which a lot is aboard, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Legs {
    pub first: Leg,
    pub last: Leg,
}

impl Legs {
    pub fn iter(self) -> impl Iterator<Item = Leg> + Clone {
        (self.first.0..=self.last.0).map(Leg)
    }

    pub fn includes(self, leg: Leg) -> bool {
        self.first <= leg && leg <= self.last
    }

    /// `None` shows every leg at once.
    pub fn show_on(self, leg: Option<Leg>) -> bool {
        leg.is_none_or(|leg| self.includes(leg))
    }

    pub fn meet(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    pub fn load_port(self) -> Option<PortIndex> {
        self.first.origin()
    }

    /// Of a voyage with so many ports.
    pub fn discharge_port(self, count: usize) -> Option<PortIndex> {
        (self.last.0 < count).then_some(PortIndex(self.last.0))
    }

    /// Where it is loaded and discharged, of a voyage with so many ports.
    pub fn ports(self, count: usize) -> impl Iterator<Item = PortIndex> + Clone {
        self.load_port().into_iter().chain(self.discharge_port(count))
    }

    /// Aboard both on arrival and on departure.
    pub fn stay_through(self, port: PortIndex) -> bool {
        self.includes(Leg::arriving_at(port)) && self.includes(Leg::leaving(port))
    }
}
