//! The tools, and the gestures that can be under way.

use super::{Carry, Drawn, FillSettings, Pointer, Spot, Stretch};
use crate::geometry::Point;
use crate::model::{DeckIndex, Lot, Placement, PortIndex};

#[derive(Clone, Debug, PartialEq)]
pub enum Tool {
    Select,
    /// A lot that the plan lacks is added with its first unit.
    Place {
        lot: Box<Lot>,
        heading: f64,
    },
    Fill {
        lot: Box<Lot>,
        settings: FillSettings,
    },
    Measure,
    /// A line that is drawn across a block takes its smaller part in hand.
    Split,
    /// Steps through the order of work at a port. The pointer changes nothing.
    Work {
        port: PortIndex,
        done: usize,
    },
    /// A drag marks an area, and a click a hold, to say what goes there.
    Area,
    /// Edits the ship's parts, or draws a new one of some kind.
    Ship {
        draws: Option<Drawn>,
    },
    /// A click sets a liftable panel to the position of this name, or else to its next.
    Panels {
        position: Option<String>,
    },
}

impl Tool {
    /// The lot that it stows.
    pub fn lot(&self) -> Option<&Lot> {
        match self {
            Self::Place { lot, .. } | Self::Fill { lot, .. } => Some(lot),
            _ => None,
        }
    }
}

pub enum Gesture {
    Idle,
    /// It may yet be a click or a drag.
    Pressed {
        pointer: Pointer,
        on: Option<Placement>,
    },
    Box {
        from: Point,
        to: Point,
    },
    Carry(Box<Carry>),
    /// A block's edge, in hand.
    Stretch(Box<Stretch>),
    /// A polygon, click by click, for a fill or for the ship.
    Polygon {
        deck: DeckIndex,
        points: Vec<Point>,
    },
    /// A ring of the ship in hand: by one `corner`, or whole.
    Reshape {
        from: Spot,
        start: Vec<Point>,
        corner: Option<usize>,
        points: Vec<Point>,
    },
    /// It stays on show once the button is up.
    Tape {
        from: Spot,
        to: Point,
        held: bool,
    },
}

impl Gesture {
    pub fn is_dragging(&self) -> bool {
        match self {
            Self::Idle => false,
            Self::Carry(carry) => !carry.is_ghost(),
            Self::Tape { held, .. } => *held,
            Self::Pressed { .. }
            | Self::Box { .. }
            | Self::Polygon { .. }
            | Self::Reshape { .. }
            | Self::Stretch(_) => true,
        }
    }
}
