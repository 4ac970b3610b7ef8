//! The way between a unit's place and the quay, as a driver could take it.
//!
//! [`Ways`] is the door to all of it. A `call` picks the ramps, a `roadmap` finds the drive across each deck by growing
//! a `tree` of poses over a `floor`, and `blocked` turns the units with no way into findings.

mod blocked;
mod call;
mod crossing;
mod fleet;
mod floor;
mod gate;
mod guide;
mod memo;
mod motion;
mod order;
mod raster;
mod regroup;
mod roadmap;
mod route;
mod seeds;
mod slab;
mod stop;
mod track;
mod tree;
mod vehicle;

pub use blocked::{Moving, blocked, moves, way_out};
pub use call::{Call, Way, Ways, calls_of};
pub use gate::{Door, Doors, RampLimit};
pub use guide::Tolls;
pub use order::{Job, Operation, Work};
pub use raster::Raster;
pub use route::{Drive, Route, Sweep};
pub use stop::{Blockage, Stop};
