//! Poses, shapes, regions and the spatial index. Lengths are metres and angles degrees.

mod bounds;
mod grid;
mod ground;
mod plain;
mod pose;
mod region;
mod ring;
mod segment;
mod shape;
mod sweep;

pub use bounds::Bounds;
pub use glam::{DVec2 as Point, dvec2 as point};
pub use grid::Grid;
pub use ground::{Ground, Outside, Solid};
pub use plain::PlainMap;
pub use pose::{Frame, Pose, direction, heading_of, round_to_mm, turn_between};
pub use region::{Region, convex_hull};
pub use ring::{Ring, RingFault};
pub use segment::Segment;
pub use shape::{Gaps, Placed, Shape, Side};
pub use sweep::Contact;

/// The deepest intrusion that is no finding: 2 mm, and the micrometre that Clipper's rounding may add.
pub const TOLERANCE: f64 = 0.002_001;

/// No coordinate lies further from the origin. Clipper aborts on numbers far beyond it.
pub const MAX_COORDINATE: f64 = 10_000.0;
