use std::fmt::Display;

use crate::geometry::{MAX_COORDINATE, RingFault};

/// Why a plan or ship is refused, whether it was read or would result from an edit.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    pub place: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("{value} is out of range; it must be from {} to {} {}", .quantity.least, .quantity.most, .quantity.unit.symbol())]
    OutOfRange { value: Number, quantity: Quantity },
    #[error("{0} is not a finite number")]
    NotFinite(f64),
    #[error("{0}")]
    TooMany(Limit),
    #[error("duplicate id; it is used twice")]
    DuplicateId,
    #[error("the id is empty")]
    EmptyId,
    #[error("the id is too large; the limit is {}", super::UnitId::MAX)]
    IdTooLarge,
    #[error("there is no {kind} \"{id}\"")]
    Unknown { kind: Named, id: String },
    #[error("the ring {0}")]
    Ring(#[from] RingFault),
    #[error("the discharge port {discharge} is not after the load port {load}")]
    PortOrder { load: String, discharge: String },
    #[error("it reaches outside length × width")]
    FootprintTooLarge,
    #[error("a ship needs at least one deck")]
    NoDecks,
    #[error("its holes leave nothing of it")]
    NothingLeft,
    #[error("it must end forward of where it starts")]
    HoldBackwards,
    #[error("its mouth must lie along a side of its landing")]
    MouthOffLanding,
    #[error("its mouth must be two points")]
    MouthNotALine,
    #[error("only the plan has gaps for heavy cargo; give the lot its own under `cargo`")]
    HeavyOnLot,
    #[error("a ramp must lead to another deck")]
    RampToItself,
    #[error("every deck needs a floor height on a ship with liftable panels")]
    FloorNeeded,
    #[error("it would pass through panel {panel} of deck {deck}")]
    PanelsCollide { deck: String, panel: String },
    #[error("it carries {}; move that cargo first", crate::wording::counted(*.0, "unit"))]
    Loaded(usize),
    #[error("{0} of its units are placed; return them to the quay first")]
    LotPlaced(usize),
    #[error("lot {0} is loaded or discharged there")]
    PortInUse(String),
    #[error("the ship has sailed from it")]
    PortSailed,
    #[error("{0} is not a port that is still to come between its own two")]
    NotALaterPort(String),
    #[error("it cannot be raised far enough")]
    PanelTooLow,
    #[error("a waiver needs a reason")]
    NoReason,
    #[error("its port half must reach the centreline in one stretch")]
    HalvesApart,
    #[error("it needs `only`, `never` or `apart_from`")]
    DirectionSaysNothing,
    #[error("`apart_from` and `by` go together")]
    ApartByHowMuch,
    #[error("the table needs at least two rows")]
    TableTooShort,
    #[error("displacement and draught must both be greater than in the row before")]
    TableNotRising,
    #[error("KM must be more than half the draught, and more than the least GM; are the columns in the right order?")]
    MetacentreTooLow,
    #[error("its weight must be more than 0, and less than the table's last displacement")]
    LightshipOffTable,
}

/// What an id can name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Deck,
    Hold,
    Lot,
    Port,
    Position,
    Rule,
    Unit,
}

impl Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Deck => "deck",
            Self::Hold => "hold",
            Self::Lot => "lot",
            Self::Port => "port",
            Self::Position => "position",
            Self::Rule => "rule",
            Self::Unit => "unit",
        })
    }
}

impl Cause {
    pub fn at(self, place: impl Display) -> Fault {
        Fault { place: place.to_string(), cause: self }
    }
}

/// Prints 1e300 as that, and not with 300 zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

impl Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if (1e-9..1e12).contains(&self.0.abs()) || self.0 == 0.0 { self.0.fmt(f) } else { write!(f, "{:e}", self.0) }
    }
}

/// A kind of figure and the values that make sense for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub least: f64,
    pub most: f64,
    pub unit: Dimension,
}

/// What a figure is measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    Metres,
    Tonnes,
    TonnesASquareMetre,
    TonneMetres,
    Degrees,
    None,
}

impl Dimension {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::Tonnes => "t",
            Self::TonnesASquareMetre => "t/m²",
            Self::TonneMetres => "t·m",
            Self::Degrees => "°",
            Self::None => "",
        }
    }
}

impl Quantity {
    pub const COORDINATE: Self = Self { least: -MAX_COORDINATE, most: MAX_COORDINATE, unit: Dimension::Metres };
    pub const VEHICLE_SIZE: Self = Self { least: 0.01, most: 500.0, unit: Dimension::Metres };
    pub const TURNING_RADIUS: Self = Self { least: 0.0, most: 200.0, unit: Dimension::Metres };
    pub const WEIGHT: Self = Self { least: 0.0, most: 10_000.0, unit: Dimension::Tonnes };
    pub const GAP: Self = Self { least: 0.0, most: 20.0, unit: Dimension::Metres };
    pub const CLEAR_SIZE: Self = Self { least: 0.0, most: 100.0, unit: Dimension::Metres };
    pub const FLOOR: Self = Self { least: 0.0, most: 200.0, unit: Dimension::Metres };
    pub const DECK_LOAD: Self = Self { least: 0.0, most: 100.0, unit: Dimension::TonnesASquareMetre };
    pub const AXLE_LOAD: Self = Self { least: 0.0, most: 1_000.0, unit: Dimension::Tonnes };
    pub const FRAME_SPACING: Self = Self { least: 0.1, most: 10.0, unit: Dimension::Metres };
    pub const DISTANCE: Self = Self { least: 0.0, most: 500.0, unit: Dimension::Metres };
    pub const DRAUGHT: Self = Self { least: 0.1, most: 30.0, unit: Dimension::Metres };
    pub const SHIP_WEIGHT: Self = Self { least: 0.0, most: 300_000.0, unit: Dimension::Tonnes };
    pub const DISPLACEMENT: Self = Self { least: 100.0, ..Self::SHIP_WEIGHT };
    pub const MCT: Self = Self { least: 1.0, most: 10_000.0, unit: Dimension::TonneMetres };
    pub const FREE_SURFACE: Self = Self { least: 0.0, most: 1e6, unit: Dimension::TonneMetres };
    pub const HEADING: Self = Self { least: f64::MIN, most: f64::MAX, unit: Dimension::Degrees };
    pub const EXCESS: Self = Self { least: 0.0, most: 1e12, unit: Dimension::None };

    pub fn admit(self, value: f64) -> Result<f64, Cause> {
        match value {
            _ if !value.is_finite() => Err(Cause::NotFinite(value)),
            _ if value < self.least || value > self.most => {
                Err(Cause::OutOfRange { value: Number(value), quantity: self })
            }
            _ => Ok(value),
        }
    }
}

/// The most of something that a plan may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub most: usize,
    pub name: &'static str,
}

impl Limit {
    pub const UNITS: Self = Self { most: 250_000, name: "250,000 units" };
    pub const LOTS: Self = Self { most: 50_000, name: "50,000 lots" };
    pub const DECKS: Self = Self { most: 500, name: "500 decks" };
    pub const RING_POINTS: Self = Self { most: crate::geometry::Ring::MAX_POINTS, name: "100,000 points a ring" };
    pub const DIRECTIONS: Self = Self { most: 200, name: "200 directions" };
    pub const PLACES: Self = Self { most: 500, name: "500 places a list" };
    pub const CHOICES: Self = Self { most: 50_000, name: "50,000 values a list" };
    pub const HYDROSTATICS: Self = Self { most: 2_000, name: "2,000 rows of hydrostatics" };
    pub const TANKS: Self = Self { most: 200, name: "200 tanks" };
    pub const PORTS: Self = Self { most: 200, name: "200 ports" };

    pub fn admit(self, count: usize) -> Result<(), Cause> {
        if count > self.most { Err(Cause::TooMany(self)) } else { Ok(()) }
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "too many; the limit is {}", self.name)
    }
}
