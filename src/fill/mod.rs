//! Proposes placements. Nothing here changes a plan that it is given, or has rules of its own.

mod access;
mod clear;
mod drive_lanes;
mod flow;
mod lanes;
mod no_fit;
mod pattern;
mod revise;
mod room;
mod stow_all;

pub use access::{Access, fill_lot};
pub use clear::{CLEAR_REACH, Cleared, move_clear};
use drive_lanes::DriveLanes;
pub use flow::{Flowing, Places, from_the_open_end, swap, tidy};
pub use revise::{Answer, enquire, mend, replan, surplus};
pub use room::{End, FillOptions, NoRoom, Room};
pub use stow_all::{Aim, LeftBehind, StowOptions, Stowage, stow_all, without_strays};
