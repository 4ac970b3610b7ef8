//! Deck outlines from DXF drawings.

mod chain;
mod curve;
mod flatten;
mod outlines;
mod source;

pub use flatten::{Path, Tracing};
pub use outlines::{OpenEnd, Outlines};
pub use source::Drawing;

use crate::model::Fault;
use crate::progress::Cancelled;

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
    #[error("an outline is {0:.0} m long, and coordinates must be within ±10,000 m; are the units right?")]
    TooLong(f64),
    #[error(transparent)]
    Invalid(#[from] Fault),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
