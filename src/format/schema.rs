//! The files, field for field. These types are apart from the working ones, so that renaming code cannot change the
//! format. Each version only adds optional fields, so these read every one; `migrate` then makes up for what an
//! older file could not say.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::style::{indented_ship, one_line};
use crate::model::Limit;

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
pub struct Ring(#[serde(deserialize_with = "points")] pub Vec<(f64, f64)>);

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
    #[serde(default)]
    pub clearances: Clearances,
    #[serde(default, deserialize_with = "lots")]
    pub lots: Vec<Lot>,
    #[serde(default)]
    pub next_id: u64,
    #[serde(default, borrow, deserialize_with = "units")]
    pub stow: Vec<Unit<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waivers: Vec<Waiver>,
}

/// A ship file has a version; the ship in a plan needs none.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ship {
    #[serde(default, skip_serializing_if = "absent")]
    pub version: Option<Version>,
    pub name: String,
    #[serde(deserialize_with = "decks")]
    pub decks: Vec<Deck>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ramps: Vec<Ramp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_line")]
    pub holds: Vec<Hold>,
    #[serde(default, skip_serializing_if = "absent", serialize_with = "one_line")]
    pub frames: Option<Frames>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deck {
    pub id: String,
    #[serde(default, skip_serializing_if = "absent")]
    pub floor: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub clear_height: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub max_load: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub max_axle_load: Option<f64>,
    #[serde(serialize_with = "one_line")]
    pub outline: Ring,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Ring>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<Zone>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub panels: Vec<Panel>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub id: String,
    pub outline: Ring,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub id: String,
    pub outline: Ring,
    #[serde(default, skip_serializing_if = "absent")]
    pub keep_clear: bool,
    #[serde(default, skip_serializing_if = "absent")]
    pub clear_height: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub max_load: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub max_axle_load: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Panel {
    pub id: String,
    pub outline: Ring,
    pub depth: f64,
    pub positions: Vec<Position>,
    pub setting: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    pub id: String,
    pub lift: f64,
    #[serde(default, skip_serializing_if = "absent")]
    pub stowed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ramp {
    pub id: String,
    pub deck: String,
    #[serde(serialize_with = "one_line")]
    pub landing: Ring,
    #[serde(default, skip_serializing_if = "absent", serialize_with = "one_line")]
    pub mouth: Option<Line>,
    #[serde(serialize_with = "one_line")]
    pub to: Destination,
    #[serde(default, skip_serializing_if = "absent")]
    pub max_weight: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub clear_height: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub width: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Destination {
    Quay,
    Deck {
        id: String,
        landing: Ring,
        #[serde(default, skip_serializing_if = "absent")]
        mouth: Option<Line>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hold {
    pub id: String,
    pub from: f64,
    pub to: f64,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frames {
    #[serde(default)]
    pub origin: f64,
    pub spacing: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Port {
    pub id: String,
    #[serde(default, skip_serializing_if = "absent")]
    pub name: Option<String>,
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
    pub load: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub discharge: Option<String>,
    #[serde(default, skip_serializing_if = "absent")]
    pub power: Option<Power>,
    #[serde(default, skip_serializing_if = "absent")]
    pub turning_radius: Option<f64>,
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
    #[serde(deserialize_with = "lots")]
    pub lots: Vec<Lot>,
    #[serde(default, borrow, deserialize_with = "units")]
    pub stow: Vec<Unit<'a>>,
}

fn absent<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn decks<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Deck>, D::Error> {
    deserializer.deserialize_seq(AtMost(Limit::DECKS, PhantomData))
}

fn points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(f64, f64)>, D::Error> {
    deserializer.deserialize_seq(AtMost(Limit::RING_POINTS, PhantomData))
}

fn lots<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Lot>, D::Error> {
    deserializer.deserialize_seq(AtMost(Limit::LOTS, PhantomData))
}

fn units<'de: 'a, 'a, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Unit<'a>>, D::Error> {
    deserializer.deserialize_seq(AtMost(Limit::UNITS, PhantomData))
}

/// A list that is refused as soon as it passes its limit, without reading the rest.
struct AtMost<T>(Limit, PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for AtMost<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
            self.0.admit(items.len()).map_err(de::Error::custom)?;
        }
        Ok(items)
    }
}
