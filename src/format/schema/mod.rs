//! The files, field for field. These types are apart from the working ones, so that renaming code cannot change the
//! format. Each version only adds optional fields, so these read every one; `migrate` then makes up for what an
//! older file could not say.

mod lists;
mod ship;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::style::indented_ship;
pub use ship::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub enum Version {
    One = 1,
    Two = 2,
}

impl Version {
    pub const CURRENT: Self = Self::Two;
}

#[derive(Debug, thiserror::Error)]
pub enum UnknownVersion {
    #[error("version 0 does not exist; the first is version 1")]
    Zero,
    #[error("version {0} is newer than this deckplan, which reads up to version 2; update deckplan to open it")]
    Newer(u64),
}

/// Refusing here, at the first field, keeps a newer file from being reported for some field that is new in it.
impl TryFrom<u64> for Version {
    type Error = UnknownVersion;

    fn try_from(number: u64) -> Result<Self, UnknownVersion> {
        match number {
            0 => Err(UnknownVersion::Zero),
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            newer => Err(UnknownVersion::Newer(newer)),
        }
    }
}

impl From<Version> for u64 {
    fn from(version: Version) -> Self {
        version as Self
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ring(#[serde(deserialize_with = "lists::points")] pub Vec<(f64, f64)>);

/// Two points. It is a list in the file, where an array would be a tuple.
pub type Line = Vec<(f64, f64)>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan<'a> {
    pub version: Version,
    #[serde(default, skip_serializing_if = "absent")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub revision: Option<String>,
    #[serde(serialize_with = "indented_ship")]
    pub ship: Ship,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<Port>,
    #[serde(default, skip_serializing_if = "absent")]
    pub sailed: Option<String>,
    #[serde(default)]
    pub clearances: Clearances,
    #[serde(default, deserialize_with = "lists::lots")]
    pub lots: Vec<Lot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::directions")]
    pub directions: Vec<Direction>,
    #[serde(default)]
    pub next_id: u64,
    #[serde(default, borrow, deserialize_with = "lists::units")]
    pub stow: Vec<Unit<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waivers: Vec<Waiver>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Port {
    pub id: String,
    #[serde(default, skip_serializing_if = "absent")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub stores: Option<Mass>,
    #[serde(default, skip_serializing_if = "absent")]
    pub free_surface: Option<f64>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Clearances {
    #[serde(skip_serializing_if = "absent")]
    pub cargo: Option<Gaps>,
    #[serde(skip_serializing_if = "absent")]
    pub structure: Option<Gaps>,
    #[serde(skip_serializing_if = "absent")]
    pub overhead: Option<f64>,
    /// Only a plan has it.
    #[serde(skip_serializing_if = "absent")]
    pub heavy: Option<Heavy>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heavy {
    pub over: f64,
    pub cargo: Gaps,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gaps {
    pub front: f64,
    pub rear: f64,
    pub left: f64,
    pub right: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lot {
    pub id: String,
    #[serde(default, skip_serializing_if = "absent")]
    pub name: Option<String>,
    pub length: f64,
    pub width: f64,
    #[serde(default, skip_serializing_if = "absent")]
    pub height: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub weight: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub axle_load: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub count: Option<u32>,
    #[serde(default, skip_serializing_if = "absent")]
    pub loaded: Option<u32>,
    #[serde(default, skip_serializing_if = "absent")]
    pub load: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub discharge: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub power: Option<Power>,
    #[serde(default, skip_serializing_if = "absent")]
    pub turning_radius: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub vcg: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub shipper: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub kind: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub imdg: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub un: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub remarks: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub clearances: Clearances,
    #[serde(default, skip_serializing_if = "absent")]
    pub footprint: Option<Ring>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Power {
    Combustion,
    Hybrid,
    Electric,
    Gas,
    Unpowered,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Direction {
    #[serde(default)]
    pub cargo: Selector,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::places")]
    pub only: Vec<Place>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::places")]
    pub never: Vec<Place>,
    #[serde(default, skip_serializing_if = "absent")]
    pub apart_from: Option<Selector>,
    #[serde(default, skip_serializing_if = "absent")]
    pub by: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub reason: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selector {
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub lot: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub load: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub discharge: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub power: Vec<Power>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub shipper: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub kind: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "lists::choices")]
    pub imdg: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub deck: String,
    #[serde(default, skip_serializing_if = "absent")]
    pub hold: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub outline: Option<Ring>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit<'a> {
    pub id: u64,
    #[serde(borrow)]
    pub lot: Cow<'a, str>,
    #[serde(borrow)]
    pub deck: Cow<'a, str>,
    pub x: f64,
    pub y: f64,
    #[serde(default)]
    pub heading: f64,
    #[serde(default, skip_serializing_if = "absent")]
    pub locked: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: String,
    #[serde(default, skip_serializing_if = "absent")]
    pub deck: Option<String>,
    pub units: Vec<WaivedUnit>,
    #[serde(default, skip_serializing_if = "absent")]
    pub with: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub lot: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub port: Option<String>,
    pub excess: f64,
    #[serde(default, skip_serializing_if = "absent")]
    pub blockers: Option<Vec<u64>>,
    #[serde(default, skip_serializing_if = "absent")]
    pub no_way: bool,
    pub reason: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaivedUnit {
    pub id: u64,
    pub x: f64,
    pub y: f64,
    pub heading: f64,
}

/// Lots and units without a ship: the catalogue, and what is copied to the clipboard.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cargo<'a> {
    /// Version 1 did not say.
    #[serde(default)]
    pub version: Option<Version>,
    #[serde(deserialize_with = "lists::lots")]
    pub lots: Vec<Lot>,
    #[serde(default, borrow, deserialize_with = "lists::units")]
    pub stow: Vec<Unit<'a>>,
}

fn absent<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
