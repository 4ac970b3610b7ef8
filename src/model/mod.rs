//! Ship, cargo, voyage and stow, and the edits that can be made to them.

mod cargo;
mod direction;
mod edit;
mod fault;
mod index;
mod likeness;
mod panel;
mod part;
mod patch;
mod plan;
mod port;
mod ramp;
mod selector;
mod ship;
mod stability;
mod validate;
mod voyage;
mod waiver;

pub use cargo::{ClearanceOverrides, Clearances, HeavyGaps, Lot, Power};
pub use direction::{Apart, Direction, Place};
pub use fault::{Cause, Dimension, Fault, Limit, Named, Number, Quantity};
pub use index::{CargoGroup, DeckIndex, Leg, Legs, LotIndex, PanelIndex, PerDeck, PerLeg, PerLot, PerPort, PortIndex};
pub use likeness::LikeCargo;
pub use panel::{Panel, PanelPosition};
pub use part::{Part, PartKind, PillarRow};
pub use patch::Patch;
pub use plan::{Placement, Plan, Unit, UnitId, UnitSet, changed_units};
pub use port::Port;
pub use ramp::{Mouth, Ramp, RampEnd};
pub use selector::{Facet, Selector};
pub use ship::{Deck, Frames, Hold, Limits, Obstacle, Ship, Zone};
pub use stability::{Hydrostatic, Mass, Stability, Tank};
pub use waiver::{Subject, Waiver};

/// The first of `stem`1, `stem`2 and so on that is not taken.
pub fn unused_id<'a>(stem: &str, taken: impl IntoIterator<Item = &'a String>) -> String {
    let taken: std::collections::HashSet<_> = taken.into_iter().collect();
    (1..=taken.len() + 1).map(|number| format!("{stem}{number}")).find(|id| !taken.contains(id)).unwrap_or_default()
}
