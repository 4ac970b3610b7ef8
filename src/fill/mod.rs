//! Proposes placements. Nothing here changes a plan that it is given, or has rules of its own.

mod access;
mod clear;
mod drive_lanes;
mod lanes;
mod no_fit;
mod pattern;
mod room;
mod stow_all;

pub use access::{Access, fill_lot, room_for};
pub use clear::{CLEAR_REACH, Cleared, move_clear};
use drive_lanes::DriveLanes;
pub use room::{End, FillOptions, NoRoom, Room};
pub use stow_all::{Aim, LeftBehind, StowOptions, Stowage, stow_all, without_strays};
