//! The ship, in a file of her own or in a plan.

use serde::{Deserialize, Serialize};

use super::{Line, Ring, Version, absent, lists};
use crate::format::style::{each_on_one_line, one_line};

/// A ship file has a version; the ship in a plan needs none.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ship {
    #[serde(default, skip_serializing_if = "absent")]
    pub version: Option<Version>,
    pub name: String,
    #[serde(deserialize_with = "lists::decks")]
    pub decks: Vec<Deck>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ramps: Vec<Ramp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "one_line")]
    pub holds: Vec<Hold>,
    #[serde(default, skip_serializing_if = "absent", serialize_with = "one_line")]
    pub frames: Option<Frames>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stability: Option<Stability>,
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
pub struct Stability {
    #[serde(serialize_with = "one_line")]
    pub lightship: Mass,
    #[serde(deserialize_with = "lists::hydrostatics", serialize_with = "each_on_one_line")]
    pub hydrostatics: Vec<Hydrostatic>,
    #[serde(default, deserialize_with = "lists::tanks", serialize_with = "each_on_one_line")]
    pub tanks: Vec<Tank>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mass {
    pub weight: f64,
    pub x: f64,
    #[serde(default)]
    pub y: f64,
    pub z: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hydrostatic {
    pub displacement: f64,
    pub draught: f64,
    pub km: f64,
    pub least_gm: f64,
    #[serde(default, skip_serializing_if = "absent")]
    pub lcb: Option<f64>,
    #[serde(default, skip_serializing_if = "absent")]
    pub mct: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tank {
    pub id: String,
    pub capacity: f64,
    pub z: f64,
}
