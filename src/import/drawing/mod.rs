//! Deck outlines from DXF drawings.

mod chain;
mod curve;
mod decks;
mod entities;
mod flatten;
mod junctions;
mod outlines;
mod records;
mod source;

pub use flatten::{Path, Tracing};
pub use outlines::{OpenEnd, Outlines};
pub use source::Drawing;

use crate::geometry::Point;
use crate::model::Fault;
use crate::progress::Cancelled;
use crate::wording::metres;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DrawingError {
    #[error("it cannot be read as DXF: {0}")]
    Unreadable(String),
    #[error("too large; the limit is {0}")]
    TooLarge(&'static str),
    #[error("the drawing does not state its units")]
    NoUnits,
    #[error("block \"{0}\" contains itself")]
    BlockInItself(String),
    #[error("there is no layer \"{name}\"; the layers are {}", .layers.join(", "))]
    NoSuchLayer { name: String, layers: Vec<String> },
    #[error("outlines on different layers nest three deep, as with a sheet frame; choose among the layers {}", .0.join(", "))]
    Nested(Vec<String>),
    #[error("it holds no closed outline")]
    NoOutline,
    #[error("the hull does not close: it has a gap of {} at ({:.3}, {:.3}) m", metres(*.gap), .at.x, .at.y)]
    OpenHull { at: Point, gap: f64 },
    #[error("in the units that it states, its largest outline is {:.2} × {:.2} m, which is no ship's deck; say which they are", .0.x, .0.y)]
    OddSize(Point),
    #[error(
        "one obstacle takes over a third of its deck, which may be a frame round the true deck; choose the layers, or name the units to take it as it is"
    )]
    MostlyObstacle,
    #[error("an outline is {0:.0} m long, and coordinates must be within ±10,000 m; are the units right?")]
    TooLong(f64),
    #[error(transparent)]
    Invalid(#[from] Fault),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
