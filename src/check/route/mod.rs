//! The way between a unit's place and the quay, and the `blocked` rule.
//!
//! A vehicle on its way is a disc as wide as the route that it needs, since turning room is not judged. The verdict
//! is exact: it asks which pieces of the deck that disc's centre can reach. A grid only picks a path within those
//! pieces, to draw, to keep open, or to find blockers along.

use crate::model::{LotIndex, PortIndex};

mod blocked;
mod field;
mod network;
mod space;
mod trace;

pub use blocked::{Blockage, blocked, blocked_units};
pub use field::{Field, Raster, Step};
pub use network::{Exit, Mover, Network, Roads, Traffic};
pub use trace::{Route, Stop, route};

/// A route is this much wider than the vehicle.
pub const ROUTE_MARGIN: f64 = 0.5;

/// Whether the plan has ramps, and a lot with ports to use them at.
pub fn is_judged(inspection: &super::Inspection) -> bool {
    inspection.profiles().keys().any(|lot| ports_of(inspection, lot).next().is_some())
}

/// The ports at which a lot needs a route.
pub fn ports_of(inspection: &super::Inspection, lot: LotIndex) -> impl Iterator<Item = PortIndex> + Clone + use<> {
    let (plan, legs) = (inspection.plan(), inspection.profiles()[lot].legs);
    legs.ports(plan.ports.len()).take(if plan.ship.ramps.is_empty() { 0 } else { 2 })
}
